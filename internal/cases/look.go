package cases

import (
	"context"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

// Plan looks at the kitchen as it is now. It closes the questions that are no longer needed, takes in
// orders that have run into the case's trouble, and offers a plan for whatever is unplanned.
func (d *Service) Plan(ctx context.Context, id engine.CaseID) (step.Standing, error) {
	// Before the transaction begins, so that it sees every change that counted on this look.
	if err := d.store.TakeLooksDue(ctx, id); err != nil {
		return step.Standing{}, err
	}
	return d.thenReview(ctx, id, func(t *caseTx) error {
		t.c.LookedAt = t.now
		if err := t.keepWishes(ctx); err != nil {
			return err
		}
		switch {
		case t.c.Phase != db.PhaseRecorded:
			return nil
		case !t.c.Planned:
			return t.planFirst(ctx)
		case isOnFirstOffer(t.c):
			_, err := t.replan(ctx)
			return err
		}
		return t.follow(ctx)
	})
}

func isOnFirstOffer(c db.Case) bool { return c.Round == 0 && c.ConfirmBy != nil }

// planFirst has the other cases look again, since they take in no order while one is unplanned.
func (t *caseTx) planFirst(ctx context.Context) error {
	if _, err := t.replan(ctx); err != nil {
		return err
	}
	return t.RingOtherCases(ctx, t.c.CaseID)
}

func (t *caseTx) follow(ctx context.Context) error {
	k, err := kitchen.Unnamed(ctx, t.Queries)
	if err != nil {
		return err
	}
	makeable, err := k.Makeable(t.now)
	if err != nil {
		return err
	}
	if err := t.closeUnneeded(ctx, k, makeable); err != nil {
		return err
	}
	if err := t.MarkMakeable(ctx, t.c.CaseID, db.Texts(makeable...)); err != nil {
		return err
	}
	if err := t.admit(ctx, k); err != nil {
		return err
	}
	if _, err := t.refresh(ctx); err != nil {
		return err
	}
	if t.c.Untouched, err = t.CountUntouched(ctx, t.c.CaseID); err != nil {
		return err
	}
	live, err := t.LiveOrders(ctx, t.c.CaseID)
	if err != nil {
		return err
	}
	t.c.Watching = len(live) > 0 || lasts(t.c.Lasting)
	live = slices.DeleteFunc(live, func(row db.LiveOrdersRow) bool { return row.State == db.OrderApplying })
	t.c.Advice, err = k.Advise(idsOf(live), t.c.Lasting.Of(t.c.Impact), t.now)
	return err
}

func idsOf(rows []db.LiveOrdersRow) []engine.OrderID {
	ids := make([]engine.OrderID, len(rows))
	for i, row := range rows {
		ids[i] = row.OrderID
	}
	return ids
}

// closeUnneeded closes the unanswered questions about orders that can be made as ordered after all. An
// answer competes with it on the attempt's row, so a YES is either seen here, and stands, or comes too late.
func (t *caseTx) closeUnneeded(ctx context.Context, k engine.Kitchen, makeable []engine.OrderID) error {
	id := t.c.CaseID
	if len(makeable) == 0 {
		return nil
	}
	questions, err := t.UnansweredAmong(ctx, id, db.Texts(makeable...))
	if err != nil {
		return err
	}
	orders := make(map[engine.OrderID]*engine.Order, len(k.Orders))
	for i := range k.Orders {
		orders[k.Orders[i].ID] = &k.Orders[i]
	}
	var free, held []engine.OrderID
	for _, q := range questions {
		switch {
		case isForOtherItems(orders[q.OrderID], q.Proposal): // nothing has turned up; check 2 deals with it
		case q.Held:
			held = append(held, q.OrderID)
		default:
			free = append(free, q.OrderID)
		}
	}
	if len(free)+len(held) == 0 {
		return nil
	}
	if err := t.letOff(ctx, db.EndUnneeded, free); err != nil {
		return err
	}
	// A hold that came with the order from an earlier case is the owner's to release.
	if err := t.voidQuestions(ctx, db.EndUnneeded, held); err != nil {
		return err
	}
	if err := t.escalate(ctx, id, db.EndUnneeded, held...); err != nil {
		return err
	}
	return t.RingPlanningCases(ctx) // their substitutes are free again
}

func isForOtherItems(order *engine.Order, asked engine.Proposal) bool {
	return slices.ContainsFunc(asked.Fixes, func(f engine.Fix) bool {
		line := kitchen.Line(order, f.Line)
		return line == nil || line.Item != f.Item
	})
}
