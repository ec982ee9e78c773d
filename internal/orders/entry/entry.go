// Package entry is what staff do that reaches into the order system as well as the cases.
package entry

import (
	"context"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/cases/state"
	"github.com/promisepatch/promisepatch/internal/orders"
	"github.com/promisepatch/promisepatch/internal/orders/mirror"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// A Service joins a kitchen's cases to its order system.
type Service struct {
	Store  *store.Store
	Cases  *cases.Service
	Mirror *mirror.Mirror
	Book   *orders.Client // the bundled order book; nil if the orders are in an outside system
}

// Resolve carries out the owner's decision. A cancellation is hers to make in an outside system; the
// bundled book can be reached only through us, so there it is made for her.
func (s Service) Resolve(ctx context.Context, by cases.Caller, id engine.CaseID, order engine.OrderID, d cases.Decision) error {
	if d.Undo && s.Book != nil && by.Has(staff.Decide) { // it may be on its way to the book at this moment
		return problem.New(problem.Conflict, "being_cancelled", "In the order book a cancellation is made at once. Open the order again there instead.")
	}
	if err := s.Cases.Owner.Resolve(ctx, by, id, order, d); err != nil || d.Action != state.ActCancel || d.Undo {
		return err
	}
	if s.Book != nil {
		// A repeated request must not cancel an order that has been opened again since.
		if row, err := s.Store.CaseOrder(ctx, id, order); err != nil || row.State != state.Escalated || row.Resolution == nil {
			return err
		}
		if err := s.Book.Put(ctx, []engine.Order{{ID: order, State: engine.Cancelled}}); err != nil {
			return problem.New(problem.Unavailable, "book_unreachable", "The order book did not take the cancellation. The order is still held; try again.")
		}
	}
	_, _ = s.Mirror.Read(ctx, order) // only to be quick: a notice or the next poll reads it too
	return nil
}
