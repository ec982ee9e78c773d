package cases

import (
	"context"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/problem"
	"github.com/promisepatch/promisepatch/internal/sheets/names"
	"github.com/promisepatch/promisepatch/internal/staff"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// The everyday changes that open no case, but that plans on offer must follow.

// A Movement is stock that came in or went out in the ordinary way.
type Movement struct {
	Ingredient string           `json:"ingredient"`
	Change     *engine.Quantity `json:"change"` // in the ingredient's own unit
}

// A StockView is what is on hand of one thing.
type StockView struct {
	Ingredient engine.Name      `json:"ingredient"`
	Level      engine.Level     `json:"level"`
	OnHand     *engine.Quantity `json:"on_hand"` // null unless it is counted
}

// Move records a stock movement.
func (d *Desk) Move(ctx context.Context, by Caller, m Movement) (StockView, error) {
	if err := by.May(staff.Work); err != nil {
		return StockView{}, err
	}
	if m.Change == nil {
		return StockView{}, problem.New(problem.Invalid, "change_missing", `Say by how much, as "change": "-2" takes 2 out.`).In("change")
	}
	return transact(ctx, d, func(t tx) (StockView, error) {
		k, err := kitchen.Supply(ctx, t.Queries)
		if err != nil {
			return StockView{}, err
		}
		name, err := names.Goods(k.Catalog).Find(m.Ingredient)
		if err != nil {
			return StockView{}, problem.New(problem.Invalid, "no_such_ingredient", "%s", err).In("ingredient")
		}
		stock := k.Stock[name]
		_, err = once(ctx, t, by, m, func() (_ string, err error) {
			if stock, err = kitchen.Move(ctx, t.Queries, stock, kitchen.Movement{Name: name, Change: *m.Change, Cause: "movement", Actor: by.Name()}); err != nil {
				return "", err
			}
			return "", t.RingPlanningCases(ctx)
		})
		view := StockView{Ingredient: name, Level: stock.Level}
		if stock.Level == engine.Counted {
			view.OnHand = &stock.OnHand
		}
		return view, err
	})
}

// Receive ticks off whatever is still expected of a delivery as having come in full. It opens no case.
func (d *Desk) Receive(ctx context.Context, by staff.Actor, id engine.DeliveryID) error {
	if err := by.May(staff.Work); err != nil {
		return err
	}
	return d.do(ctx, func(t tx) error {
		k, err := kitchen.Supply(ctx, t.Queries)
		if err != nil {
			return err
		}
		fact, exists := engine.Fact{Kind: engine.FactDelivery, Delivery: id, Received: map[engine.Name]engine.Quantity{}}, false
		for _, line := range k.Deliveries {
			if exists = exists || line.Delivery == id; line.Delivery == id && line.Received == nil {
				fact.Received[line.Ingredient] = line.Quantity
			}
		}
		switch {
		case !exists:
			return problem.New(problem.NotFound, "no_such_delivery", "There is no delivery %q.", id)
		case len(fact.Received) == 0:
			return nil
		}
		_, err = t.record(ctx, "", by.Name(), k, []engine.Fact{fact}, t.now)
		return err
	})
}

// Work records that a line's work has started or is done. Done uses up its stock.
func (d *Desk) Work(ctx context.Context, by staff.Actor, id engine.OrderID, lineID engine.LineID, state engine.TaskState) error {
	if err := by.May(staff.Work); err != nil {
		return err
	}
	if state != engine.Started && state != engine.Done {
		return problem.New(problem.Invalid, "bad_state", `"state" must be "started" or "done".`)
	}
	return d.do(ctx, func(t tx) error {
		if err := t.TakeTurnOnOrders(ctx, db.Texts(id)); err != nil {
			return err
		}
		order, err := kitchen.Order(ctx, t.Queries, id)
		if err != nil {
			return err
		}
		held, err := t.isHeld(ctx, id)
		line := kitchen.Line(&order, lineID)
		switch {
		case err != nil:
			return err
		case line == nil:
			return problem.New(problem.NotFound, "no_such_line", "Order %s has no line %q.", id, lineID)
		case line.Task.State == state:
			return nil
		case line.Task.State == engine.Done:
			return problem.New(problem.Conflict, "already_done", "That work is already done.")
		case held && line.Task.State != engine.Started:
			return problem.New(problem.Conflict, "held", "That work is held for the owner.")
		}
		if err := t.advanceWork(ctx, by, order, line, state); err != nil {
			return err
		}
		if err := t.auditOrders(ctx, "", entry{db.EventWork, by.Name(), string(state)}, id); err != nil {
			return err
		}
		return t.RingPlanningCases(ctx)
	})
}

func (t tx) advanceWork(ctx context.Context, by staff.Actor, order engine.Order, line *engine.Line, state engine.TaskState) error {
	book, err := kitchen.Cookbook(ctx, t.Queries)
	if err != nil {
		return err
	}
	if state == engine.Done {
		err = kitchen.Finish(ctx, t.Queries, book, order, line, by.Name())
	} else {
		if planned := book.Schedule(order, *line); !planned.Start.IsZero() {
			line.Task.End = t.now.Add(planned.End.Sub(planned.Start))
		}
		line.Task.State, line.Task.Start = state, t.now
		err = kitchen.SaveTask(ctx, t.Queries, order.ID, line.ID, line.Task)
	}
	if err != nil {
		return err
	}
	return kitchen.SaveClaims(ctx, t.Queries, book, order)
}

func (t tx) isHeld(ctx context.Context, id engine.OrderID) (bool, error) {
	charges, err := t.Charges(ctx, db.Texts(id))
	return slices.ContainsFunc(charges, func(c db.ChargesRow) bool { return c.Held }), err
}
