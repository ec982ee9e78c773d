package cases

import (
	"context"
	"maps"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// At most one case is in charge of an order, and only that case can have a question, a hold or an
// escalation on it. This file is how charge is taken and given up.

// takeCharge takes orders over from whichever cases have them. Open questions close; holds, and
// doubts about what the customer wants, come along. The owner's override of an earlier shortage does not.
func (t tx) takeCharge(ctx context.Context, id engine.CaseID, orders []engine.OrderID) error {
	if err := t.DropWaivers(ctx, id, db.Texts(orders...)); err != nil {
		return err
	}
	if err := t.closeAttempts(ctx, db.EndSuperseded, orders); err != nil {
		return err
	}
	taken, err := t.Supersede(ctx, db.Texts(orders...), id)
	if err != nil {
		return err
	}
	charge, from := db.TakeChargeParams{CaseID: id, Orders: db.Texts(orders...), Held: []string{}, Disputed: []string{}}, map[engine.CaseID][]engine.OrderID{}
	for _, row := range taken {
		from[row.CaseID] = append(from[row.CaseID], row.OrderID)
		if row.Held {
			charge.Held = append(charge.Held, string(row.OrderID))
		}
		if row.Disputed {
			charge.Disputed = append(charge.Disputed, string(row.OrderID))
		}
	}
	for _, other := range slices.Sorted(maps.Keys(from)) {
		if err := t.auditOrders(ctx, other, entry{db.EventSuperseded, byRules, string(id)}, from[other]...); err != nil {
			return err
		}
		if err := t.ringCase(ctx, other); err != nil {
			return err
		}
	}
	return t.TakeCharge(ctx, charge)
}

// closeAttempts ends the orders' attempts that have not been spent, and frees their reservations.
func (t tx) closeAttempts(ctx context.Context, ending db.Ending, orders []engine.OrderID) error {
	closed, err := t.CloseAttempts(ctx, ending, db.Texts(orders...))
	if err != nil || len(closed) == 0 {
		return err
	}
	rings, freed := make([]db.RingParams, len(closed)), make([]engine.OrderID, len(closed))
	for i, a := range closed {
		rings[i], freed[i] = db.RingParams{CaseID: a.CaseID, AttemptID: a.AttemptID, Batch: a.Batch}, a.OrderID
	}
	if _, err := t.Ring(ctx, rings); err != nil {
		return err
	}
	return kitchen.Unreserve(ctx, t.Queries, freed...)
}

// disputes are the endings after which no later plan may release an order without the owner.
var disputes = []db.Ending{
	db.EndDeclined, db.EndUnclear, db.EndConcern, db.EndRetracted, db.EndMisheard, db.EndReferred, db.EndUnsuitable, db.EndChanged, db.EndLandedLate, db.EndRestored,
}

// escalate hands orders to the owner and holds their scheduled work. With no ending, the reason is
// the one in each order's proposal.
func (t tx) escalate(ctx context.Context, id engine.CaseID, why db.Ending, orders ...engine.OrderID) error {
	if len(orders) == 0 {
		return nil
	}
	// An order that is cancelled at this very moment must either be seen here, or see this escalation.
	if err := t.TakeTurnOnOrders(ctx, db.Texts(orders...)); err != nil {
		return err
	}
	if err := t.noteNeed(ctx, id, why, orders); err != nil {
		return err
	}
	if err := t.takeCharge(ctx, id, orders); err != nil {
		return err
	}
	if err := t.Escalate(ctx, db.EscalateParams{CaseID: id, Orders: db.Texts(orders...), Escalation: why, Disputed: slices.Contains(disputes, why)}); err != nil {
		return err
	}
	return t.auditOrders(ctx, id, entry{db.EventEscalated, byRules, string(why)}, orders...)
}

// handBack escalates an order in a case that may have finished with it, and wakes that case.
func (t tx) handBack(ctx context.Context, id engine.CaseID, why db.Ending, order engine.OrderID) error {
	if err := t.escalate(ctx, id, why, order); err != nil {
		return err
	}
	return t.ringCase(ctx, id)
}

// closeOut clears an order that is cancelled or fulfilled, and remembers why in case it is opened again.
func (t tx) closeOut(ctx context.Context, id engine.CaseID, order engine.OrderID) error {
	row, err := t.CaseOrder(ctx, id, order)
	if err != nil {
		return err
	}
	if row.Resolution != nil && row.Resolution.Action == db.ActCancel {
		err = t.markResolved(ctx, id, order)
	} else {
		err = t.clear(ctx, id, order)
	}
	if err != nil {
		return err
	}
	return t.CloseOut(ctx, id, order)
}

// markResolved lets go of orders once the owner's decision has taken effect.
func (t tx) markResolved(ctx context.Context, id engine.CaseID, orders ...engine.OrderID) error {
	if err := t.release(ctx, id, db.OrderResolved, orders...); err != nil {
		return err
	}
	return t.auditOrders(ctx, id, entry{db.EventResolved, byRules, ""}, orders...)
}

// clear lets go of orders that are closed or no longer threatened.
func (t tx) clear(ctx context.Context, id engine.CaseID, orders ...engine.OrderID) error {
	if err := t.release(ctx, id, db.OrderCleared, orders...); err != nil {
		return err
	}
	return t.auditOrders(ctx, id, entry{db.EventCleared, byRules, ""}, orders...)
}

// release gives up charge of orders, and with it their holds.
func (t tx) release(ctx context.Context, id engine.CaseID, as db.OrderState, orders ...engine.OrderID) error {
	return t.Release(ctx, db.ReleaseParams{State: as, CaseID: id, Orders: db.Texts(orders...)})
}
