package cases

import (
	"context"
	"slices"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases/audit"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/text/names"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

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

// MoveStock records a stock movement.
func (s Kitchen) MoveStock(ctx context.Context, by Caller, m Movement) (StockView, error) {
	if err := by.May(staff.Work); err != nil {
		return StockView{}, err
	}
	if m.Change == nil {
		return StockView{}, problem.New(problem.Invalid, "change_missing", `Say by how much, as "change": "-2" takes 2 out.`).In("change")
	}
	return transact(ctx, s.database, func(t tx) (StockView, error) {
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
			stock, err = kitchen.Move(ctx, t.Queries, stock, kitchen.Movement{Name: name, Change: *m.Change, Cause: "movement", Actor: by.Name()})
			if err != nil {
				return "", err
			}
			return "", t.RequestRechecks(ctx)
		})
		result := StockView{Ingredient: name, Level: stock.Level}
		if stock.Level == engine.Counted {
			result.OnHand = &stock.OnHand
		}
		return result, err
	})
}

// ReceiveDelivery ticks off whatever is still expected of a delivery as having come in full. It opens no case.
func (s Kitchen) ReceiveDelivery(ctx context.Context, by staff.Actor, id engine.DeliveryID) error {
	if err := by.May(staff.Work); err != nil {
		return err
	}
	return s.inTx(ctx, func(t tx) error {
		k, err := kitchen.Supply(ctx, t.Queries)
		if err != nil {
			return err
		}
		fact, exists := engine.Fact{Kind: engine.FactDelivery, Delivery: id, Received: map[engine.Name]engine.Quantity{}}, false
		for _, line := range k.Deliveries {
			exists = exists || line.Delivery == id
			if line.Delivery == id && line.Received == nil {
				fact.Received[line.Ingredient] = line.Quantity
			}
		}
		switch {
		case !exists:
			return problem.New(problem.NotFound, "no_such_delivery", "There is no delivery %q.", id)
		case len(fact.Received) == 0:
			return nil
		}
		_, err = t.record(ctx, "", by.Witness(), k, []engine.Fact{fact}, t.now)
		return err
	})
}

// TickOffsStand is how long the ticking off of a delivery can be taken back.
const TickOffsStand = 12 * time.Hour

// UndoDelivery takes back the last ticking off of a delivery, so that its lines are expected again.
func (s Kitchen) UndoDelivery(ctx context.Context, by staff.Actor, id engine.DeliveryID) error {
	if err := by.May(staff.Work); err != nil {
		return err
	}
	return s.inTx(ctx, func(t tx) error {
		ticks, err := t.TickOffs(ctx, t.now.Add(-TickOffsStand))
		ticks = slices.DeleteFunc(ticks, func(f db.Fact) bool { return f.Fact.Delivery != id })
		if err != nil || len(ticks) == 0 {
			return err
		}
		mistake := ticks[len(ticks)-1]
		k, err := kitchen.Supply(ctx, t.Queries)
		if err != nil {
			return err
		}
		before, err := kitchen.Books(ctx, t.Queries, k)
		if err != nil {
			return err
		}
		before.Deliveries = slices.Clone(before.Deliveries)
		for i, line := range before.Deliveries {
			if _, ticked := mistake.Fact.Received[line.Ingredient]; ticked && line.Delivery == id {
				before.Deliveries[i].Received = nil
			}
		}
		if _, err := kitchen.Correct(ctx, t.Queries, k, kitchen.Correction{Before: before, At: mistake.At, Wrong: []engine.Fact{*mistake.Fact}}); err != nil {
			return err
		}
		if err := t.AddFact(ctx, db.AddFactParams{Corrects: &mistake.FactNo, AttestedBy: by.Witness()}); err != nil {
			return err
		}
		if err := t.auditCase(ctx, "", audit.Entry{Event: audit.Corrected, Actor: by.Name()}); err != nil {
			return err
		}
		return t.RequestRechecks(ctx)
	})
}
