package mirror

import (
	"context"
	"maps"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/orders/storefront"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// A Ledger is a [storefront.Ledger] in our database.
type Ledger struct{ Store *store.Store }

// Refs implements [storefront.Ledger].
func (l Ledger) Refs(ctx context.Context, ids []engine.OrderID) (storefront.Refs, error) {
	rows, err := l.Store.ShopRefs(ctx, db.Texts(ids...))
	refs := make(storefront.Refs, len(rows))
	for _, row := range rows {
		refs[row.OrderID] = storefront.Ref(row.Ref)
	}
	return refs, err
}

// Add implements [storefront.Ledger].
func (l Ledger) Add(ctx context.Context, refs storefront.Refs) error {
	var ids, keys []string
	for _, id := range slices.Sorted(maps.Keys(refs)) { // so that two processes cannot deadlock
		ids, keys = append(ids, string(id)), append(keys, string(refs[id]))
	}
	return l.Store.AddShopRefs(ctx, ids, keys)
}

// Alone implements [storefront.Ledger].
func (l Ledger) Alone(ctx context.Context, id engine.OrderID, write func(context.Context) error) error {
	return l.Store.RunExclusive(ctx, store.Job("the write to order "+id), write)
}
