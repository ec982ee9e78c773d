package cases

import (
	"cmp"
	"context"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// Withdraw stops what has not happened. It reverses nothing, not even the facts, and sends nothing. An
// order whose customer's wishes are in doubt stays with the owner.
func (d *Service) Withdraw(ctx context.Context, by staff.Actor, id engine.CaseID) error {
	if err := by.May(staff.Work); err != nil {
		return err
	}
	return d.onCase(ctx, id, func(t *caseTx) error {
		if t.c.Phase == db.PhaseWithdrawn {
			return nil
		}
		if standing, err := t.standing(ctx, t.c); err != nil {
			return err
		} else if standing.Closed {
			return problem.New(problem.Conflict, "case_closed", "This case is over: there is nothing left to withdraw.")
		}
		t.c.Phase, t.c.Question, t.c.Choices, t.c.Advice = db.PhaseWithdrawn, "", nil, engine.Advice{}
		if err := t.endOffer(ctx, db.PlanSuperseded); err != nil {
			return err
		}
		if err := t.withdrawOrders(ctx, by); err != nil {
			return err
		}
		if err := cmp.Or(t.CancelNotices(ctx, id), t.keepWishes(ctx)); err != nil {
			return err
		}
		if err := t.auditCase(ctx, id, entry{db.EventWithdrawn, by.Name(), ""}); err != nil {
			return err
		}
		if err := t.RingPlanningCases(ctx); err != nil {
			return err
		}
		return t.ringCase(ctx, id)
	})
}

func (t *caseTx) withdrawOrders(ctx context.Context, by staff.Actor) error {
	id := t.c.CaseID
	unspent, err := t.OrdersBeingTried(ctx, id)
	if err != nil {
		return err
	}
	if err := t.closeAttempts(ctx, db.EndWithdrawn, unspent); err != nil {
		return err
	}
	// What a customer said in an earlier case is not this one's to dismiss.
	inherited, err := t.InheritedDisputes(ctx, db.Texts(disputes...), id)
	if err != nil {
		return err
	}
	rows, err := t.OrdersToWithdraw(ctx, id)
	if err != nil {
		return err
	}
	var all, ours, disputed []engine.OrderID
	for _, row := range rows {
		isInherited := slices.ContainsFunc(inherited, func(origin db.InheritedDisputesRow) bool { return origin.OrderID == row.OrderID })
		if row.InCharge && row.Disputed && !isInherited {
			disputed = append(disputed, row.OrderID)
		} else if all = append(all, row.OrderID); row.InCharge { // an unconfirmed plan leaves no mark on an order
			ours = append(ours, row.OrderID)
		}
	}
	if err := t.release(ctx, id, db.OrderWithdrawn, all...); err != nil {
		return err
	}
	if err := t.KeepWithOwner(ctx, id, db.Texts(disputed...)); err != nil {
		return err
	}
	if err := t.UnholdWrites(ctx, id); err != nil { // they stay ours until it is known whether they landed
		return err
	}
	if err := t.auditOrders(ctx, id, entry{db.EventWithdrawn, by.Name(), ""}, ours...); err != nil {
		return err
	}
	for _, origin := range inherited {
		if err := t.handBack(ctx, origin.CaseID, origin.Escalation, origin.OrderID); err != nil {
			return err
		}
	}
	return nil
}
