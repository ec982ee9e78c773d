package storefront

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"sync"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/pgtext"
)

// A Ref is a shop's own key for an order. Staff and customers know the order by its number instead.
type Ref string

// A Ledger keeps the Ref behind each id from one start to the next.
type Ledger interface {
	Refs(ctx context.Context) (map[engine.OrderID]Ref, error)
	Add(ctx context.Context, refs map[engine.OrderID]Ref) error
}

// A register remembers the Ref behind each number, since a shop's search lags behind its orders.
type register struct {
	ledger Ledger // nil if nothing is to be kept

	mu       sync.Mutex
	isLoaded bool
	refs     map[engine.OrderID]Ref
	unsaved  map[engine.OrderID]Ref
	turns    map[engine.OrderID]*sync.Mutex // of the orders that have been written to
}

// sync reads the ledger the first time, and adds what has been entered since. It comes before an id
// is given out, and again before that is stored anywhere.
func (r *register) sync(ctx context.Context) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.isLoaded {
		refs, err := r.ledger.Refs(ctx)
		if err != nil {
			return err
		}
		maps.Copy(r.refs, refs)
		r.isLoaded = true
	}
	if r.ledger != nil && len(r.unsaved) > 0 {
		if err := r.ledger.Add(ctx, r.unsaved); err != nil {
			return err
		}
	}
	clear(r.unsaved)
	return nil
}

// enter returns an order's id. Plug-ins and imports can give two orders one number, and the second
// must neither hide the first nor be lost. Until the ledger is read, there is no id.
func (r *register) enter(o Order) engine.OrderID {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.isLoaded {
		return ""
	}
	id := engine.OrderID(cmp.Or(pgtext.WithoutNULs(o.Number), string(o.Ref)))
	if first, isTaken := r.refs[id]; isTaken && first != o.Ref {
		id = engine.OrderID(fmt.Sprintf("%s (%s)", id, o.Ref))
	}
	if r.refs[id] != o.Ref {
		r.refs[id], r.unsaved[id] = o.Ref, o.Ref
	}
	return id
}

func (r *register) find(id engine.OrderID) (ref Ref, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	ref, ok = r.refs[id]
	return ref, ok
}

// takeTurn waits until no other write to this order is under way.
func (r *register) takeTurn(id engine.OrderID) (release func()) {
	r.mu.Lock()
	turn := cmp.Or(r.turns[id], new(sync.Mutex))
	r.turns[id] = turn
	r.mu.Unlock()
	turn.Lock()
	return turn.Unlock
}
