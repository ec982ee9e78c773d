// Package shop is what staff do that reaches into the order system as well as the cases.
package shop

import (
	"context"
	"errors"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/mirror"
	"github.com/promisepatch/promisepatch/internal/orders"
	"github.com/promisepatch/promisepatch/internal/pgtext"
	"github.com/promisepatch/promisepatch/internal/problem"
	"github.com/promisepatch/promisepatch/internal/sheets/cell"
	"github.com/promisepatch/promisepatch/internal/staff"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// A Shop joins a kitchen's cases to its order system.
type Shop struct {
	Store  *store.Store
	Desk   *cases.Desk
	Mirror *mirror.Mirror
	Book   *orders.Client // the bundled order book; nil if the orders are in an outside system
}

// Resolve carries out the owner's decision. A cancellation is hers to make in an outside system; the
// bundled book has no other front door, so there it is made for her.
func (s Shop) Resolve(ctx context.Context, by cases.Caller, id engine.CaseID, order engine.OrderID, d cases.Decision) error {
	if err := s.Desk.Resolve(ctx, by, id, order, d); err != nil || d.Action != db.ActCancel {
		return err
	}
	if s.Book != nil {
		// A repeated request must not cancel an order that has been opened again since.
		if e, err := s.Desk.Evidence(ctx, by.Actor, id, order); err != nil || e.State != db.OrderEscalated || e.Resolution == nil {
			return err
		}
		if err := s.Book.Put(ctx, []engine.Order{{ID: order, State: engine.Cancelled}}); err != nil {
			return problem.New(problem.Unavailable, "book_unreachable", "The order book did not take the cancellation. The order is still held; try again.")
		}
	}
	_, _ = s.Mirror.Read(ctx, order) // only to be quick: a notice or the next poll reads it too
	return nil
}

// A Listing is one window of the order book, the open orders first.
type Listing struct {
	Orders []engine.Order
	More   bool
}

// Orders returns the orders as they were last read.
func (s Shop) Orders(ctx context.Context, w cases.Window) (Listing, error) {
	return store.Tx(ctx, s.Store, func(q *db.Queries) (l Listing, err error) {
		ids, err := q.FindOrders(ctx, db.FindOrdersParams{Search: w.Search, Most: w.Size + 1, Skip: (w.Page - 1) * w.Size})
		if l.More = len(ids) > int(w.Size); l.More {
			ids = ids[:w.Size]
		}
		l.Orders = make([]engine.Order, len(ids))
		for i := 0; err == nil && i < len(ids); i++ {
			l.Orders[i], err = kitchen.Order(ctx, q, ids[i])
		}
		return l, err
	})
}

// An Edit changes an order in the bundled book, as its customer might ask the shop to.
type Edit struct {
	Version    int64                    `json:"version"` // that was edited
	Quantities map[engine.LineID]string `json:"quantities,omitempty"`
	Notes      *string                  `json:"notes,omitempty"`
	State      engine.OrderState        `json:"state,omitempty"`
}

// Edit changes an order in the bundled book, and reads it back.
func (s Shop) Edit(ctx context.Context, by staff.Actor, id engine.OrderID, e Edit) error {
	if err := by.May(staff.Vouch); err != nil {
		return err
	}
	snapshot, err := s.Book.Get(ctx, id)
	switch {
	case errors.Is(err, orders.ErrNotFound):
		return problem.New(problem.NotFound, "no_such_order", "There is no order %q.", id)
	case err != nil:
		return err
	case snapshot.Version != e.Version:
		return problem.New(problem.Conflict, "order_moved", "The order has changed since you opened it. Look at it, and save again.")
	}
	if err := e.apply(&snapshot.Order); err != nil {
		return err
	}
	if err := s.Book.Put(ctx, []engine.Order{snapshot.Order}); errors.Is(err, orders.ErrRefused) {
		return problem.New(problem.Invalid, "bad_order", "The order book refused that.")
	} else if err != nil {
		return err
	}
	_, err = s.Mirror.Read(ctx, id)
	return err
}

func (e Edit) apply(order *engine.Order) error {
	for id, text := range e.Quantities {
		line := kitchen.Line(order, id)
		quantity, err := cell.LikelyPoint.Number(strings.TrimSpace(text))
		if line == nil {
			return problem.New(problem.NotFound, "no_such_line", "Order %s has no line %q.", order.ID, id)
		} else if err != nil || quantity.Sign() <= 0 {
			return problem.New(problem.Invalid, "bad_order", "Give a number above 0.").In("quantities." + string(id))
		}
		line.Quantity = &quantity
	}
	if e.Notes != nil {
		if order.Notes = *e.Notes; !pgtext.Valid(order.Notes) {
			return problem.New(problem.Invalid, "unreadable_text", "The text has characters in it that cannot be stored.").In("notes")
		}
	}
	if e.State != "" {
		order.State = e.State
	}
	return nil
}
