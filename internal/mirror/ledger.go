package mirror

import (
	"context"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/orders/storefront"
	"github.com/promisepatch/promisepatch/internal/store"
)

// A Ledger is a [storefront.Ledger] in our database.
type Ledger struct{ Store *store.Store }

// Refs implements [storefront.Ledger].
func (l Ledger) Refs(ctx context.Context) (map[engine.OrderID]storefront.Ref, error) {
	rows, err := l.Store.ShopRefs(ctx)
	refs := make(map[engine.OrderID]storefront.Ref, len(rows))
	for _, row := range rows {
		refs[row.OrderID] = storefront.Ref(row.Ref)
	}
	return refs, err
}

// Add implements [storefront.Ledger].
func (l Ledger) Add(ctx context.Context, refs map[engine.OrderID]storefront.Ref) error {
	var ids, keys []string
	for id, ref := range refs {
		ids, keys = append(ids, string(id)), append(keys, string(ref))
	}
	return l.Store.AddShopRefs(ctx, ids, keys)
}
