package cases

import (
	"context"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// A Progress is news of a line's work: its new state, or that the last such news was a slip.
type Progress struct {
	State engine.TaskState `json:"state,omitempty"`
	Undo  bool             `json:"undo,omitempty"`
	// Seen, if it is sent, has the news refused unless it is the digest of the order's [Cautions], or the order has none.
	// So sending it empty asks to be warned first. A person who sends the digest has read the customer's words.
	Seen *engine.Digest `json:"seen,omitempty"`
}

// Work records that a line's work has started or is done. Done uses up its stock.
func (d *Service) Work(ctx context.Context, by staff.Actor, id engine.OrderID, lineID engine.LineID, p Progress) error {
	if err := by.May(staff.Work); err != nil {
		return err
	}
	if p.Undo && p.State != "" || !p.Undo && p.State != engine.Started && p.State != engine.Done {
		return problem.New(problem.Invalid, "bad_state", `Send a "state" of "started" or "done", or else "undo".`).In("state")
	}
	return d.do(ctx, func(t tx) error {
		order, line, err := t.takeLine(ctx, id, lineID)
		if err != nil {
			return err
		}
		book, err := kitchen.Cookbook(ctx, t.Queries)
		if err != nil {
			return err
		}
		was := line.Task.State
		if p.Undo {
			err = t.undoWork(ctx, by, order, line)
		} else if was != p.State {
			err = t.advanceWork(ctx, by, book, order, line, p)
		}
		if err != nil || line.Task.State == was {
			return err
		}
		if err := kitchen.SaveClaims(ctx, t.Queries, book, order); err != nil {
			return err
		}
		if err := t.auditOrders(ctx, "", entry{db.EventWork, by.Name(), string(line.Task.State)}, id); err != nil {
			return err
		}
		return t.RingPlanningCases(ctx)
	})
}

// takeLine takes its turn on an order, and returns it with one of its lines.
func (t tx) takeLine(ctx context.Context, id engine.OrderID, lineID engine.LineID) (order engine.Order, line *engine.Line, err error) {
	if err := t.TakeTurnOnOrders(ctx, db.Texts(id)); err != nil {
		return order, nil, err
	}
	if order, err = kitchen.Order(ctx, t.Queries, id); err != nil {
		return order, nil, err
	}
	if line = kitchen.Line(&order, lineID); line == nil {
		return order, nil, problem.New(problem.NotFound, "no_such_line", "Order %s has no line %q.", id, lineID)
	}
	return order, line, nil
}

func (t tx) advanceWork(ctx context.Context, by staff.Actor, book *engine.Cookbook, order engine.Order, line *engine.Line, p Progress) error {
	planned := book.Schedule(order, *line)
	tap := db.Tap{At: t.now, State: planned.State, Start: line.Task.Start, End: line.Task.End}
	held, err := t.isHeld(ctx, order.ID)
	switch {
	case err != nil:
		return err
	case planned.State == engine.Done:
		return problem.New(problem.Conflict, "already_done", "That work is already done.")
	case held && planned.State != engine.Started:
		return problem.New(problem.Conflict, "held", "That work is held for the owner.")
	}
	if err := t.warnFirst(ctx, by, order.ID, p.Seen); err != nil {
		return err
	}
	if p.State == engine.Done {
		tap.Used, err = kitchen.Finish(ctx, t.Queries, book, order, line, by.Name())
	} else {
		if !planned.Start.IsZero() {
			line.Task.End = t.now.Add(planned.End.Sub(planned.Start))
		}
		line.Task.State, line.Task.Start = p.State, t.now
		err = kitchen.SaveTask(ctx, t.Queries, order.ID, line.ID, line.Task)
	}
	if err != nil {
		return err
	}
	return t.SaveTap(ctx, db.SaveTapParams{OrderID: order.ID, LineID: line.ID, Tap: tap})
}

// undoWork goes one step back, once. An order that is fulfilled has used its stock, whoever tapped what.
func (t tx) undoWork(ctx context.Context, by staff.Actor, order engine.Order, line *engine.Line) error {
	if order.State != engine.Open {
		return problem.New(problem.Conflict, "order_closed", "Order %s is no longer open.", order.ID)
	}
	tap, err := t.TakeTap(ctx, order.ID, line.ID)
	if store.IsMissing(err) {
		return nil
	} else if err != nil {
		return err
	}
	if err := kitchen.Untap(ctx, t.Queries, order.ID, line, tap, by.Name()); err != nil {
		return err
	}
	// While it passed for done, nobody minded what became of the order.
	return t.holdBrokenAgreements(ctx, map[engine.OrderID]engine.Order{order.ID: order})
}

func (t tx) isHeld(ctx context.Context, id engine.OrderID) (bool, error) {
	charges, err := t.Charges(ctx, db.Texts(id))
	return slices.ContainsFunc(charges, func(c db.ChargesRow) bool { return c.Held }), err
}
