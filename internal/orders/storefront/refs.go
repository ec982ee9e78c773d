package storefront

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/store/pgtext"
)

// A Ref is a shop's own key for an order. Staff and customers know the order by its number instead.
type Ref string

// Refs are the keys behind some ids.
type Refs map[engine.OrderID]Ref

// A Ledger is what the processes that reach one shop have in common.
type Ledger interface {
	// Add gives each id its Ref, unless it has one.
	Add(ctx context.Context, refs Refs) error
	Refs(ctx context.Context, ids []engine.OrderID) (Refs, error)
	// Alone runs a write while no other to that order is under way.
	Alone(ctx context.Context, id engine.OrderID, write func(context.Context) error) error
}

// A refCache caches the Ref behind each order id, since a shop's search lags behind its orders. The ledger decides
// each Ref and never changes it, so the cache cannot go stale.
type refCache struct {
	ledger Ledger
	known  memoryLedger
}

// assignIDs returns the ids of orders. Plug-ins and imports can give two orders one number, and the second
// must neither hide the first nor be lost.
func (r *refCache) assignIDs(ctx context.Context, all ...Order) ([]engine.OrderID, error) {
	ids := make([]engine.OrderID, len(all))
	for i, o := range all {
		ids[i] = engine.OrderID(cmp.Or(pgtext.WithoutNULs(o.Number), string(o.Ref)))
	}
	if err := r.claim(ctx, ids, all); err != nil {
		return nil, err
	}
	for i, o := range all {
		if r.known.ref(ids[i]) != o.Ref {
			ids[i] = engine.OrderID(fmt.Sprintf("%s (%s)", ids[i], o.Ref))
		}
	}
	return ids, r.claim(ctx, ids, all)
}

func (r *refCache) claim(ctx context.Context, ids []engine.OrderID, all []Order) error {
	claims := Refs{}
	for i, id := range ids {
		if r.known.ref(id) == "" {
			claims[id] = cmp.Or(claims[id], all[i].Ref)
		}
	}
	if len(claims) == 0 {
		return nil
	}
	if err := r.ledger.Add(ctx, claims); err != nil {
		return err
	}
	return r.loadRefs(ctx, slices.Collect(maps.Keys(claims))...)
}

func (r *refCache) loadRefs(ctx context.Context, ids ...engine.OrderID) error {
	refs, err := r.ledger.Refs(ctx, ids)
	if err != nil {
		return err
	}
	return r.known.Add(ctx, refs)
}

// find returns nothing for an id that no process has entered.
func (r *refCache) find(ctx context.Context, id engine.OrderID) (_ Ref, err error) {
	if r.known.ref(id) == "" {
		err = r.loadRefs(ctx, id)
	}
	return r.known.ref(id), err
}

// A memoryLedger is a [Ledger] in memory, for a single process that stores nothing.
type memoryLedger struct {
	mu, writing sync.Mutex
	refs        Refs
}

func (m *memoryLedger) ref(id engine.OrderID) Ref {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.refs[id]
}

func (m *memoryLedger) Add(_ context.Context, refs Refs) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.refs == nil {
		m.refs = Refs{}
	}
	for id, ref := range refs {
		m.refs[id] = cmp.Or(m.refs[id], ref)
	}
	return nil
}

func (m *memoryLedger) Refs(_ context.Context, ids []engine.OrderID) (Refs, error) {
	refs := Refs{}
	for _, id := range ids {
		refs[id] = m.ref(id)
	}
	return refs, nil
}

func (m *memoryLedger) Alone(ctx context.Context, _ engine.OrderID, write func(context.Context) error) error {
	m.writing.Lock()
	defer m.writing.Unlock()
	return write(ctx)
}
