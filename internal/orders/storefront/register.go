package storefront

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/promisepatch/promisepatch/engine"
)

// A Ref is a shop's own key for an order. Staff and customers know the order by its number instead.
type Ref string

// A register remembers the Ref behind each number, since a shop's search lags behind its orders.
type register struct {
	mu    sync.Mutex
	refs  map[engine.OrderID]Ref
	turns map[engine.OrderID]*sync.Mutex // of the orders that have been written to
}

// enter returns an order's id. Plug-ins and imports can give two orders one number, and the second
// must neither hide the first nor be lost.
func (r *register) enter(o Order) engine.OrderID {
	r.mu.Lock()
	defer r.mu.Unlock()
	id := engine.OrderID(cmp.Or(storable(o.Number), string(o.Ref)))
	if first, isTaken := r.refs[id]; isTaken && first != o.Ref {
		id = engine.OrderID(fmt.Sprintf("%s (%s)", id, o.Ref))
	}
	r.refs[id] = o.Ref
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
