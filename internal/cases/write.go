package cases

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/orders"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

// checksLast is how long passed checks allow a write. After that they are run again.
const checksLast = 5 * time.Second

// BeginWrite returns the amendment if the checks have just passed, and nil otherwise. One passing
// allows one write, which is counted before it is sent: from then on it may have landed.
func (d *Service) BeginWrite(ctx context.Context, id step.AttemptID) (amendment *orders.Amendment, err error) {
	_, err = d.onAttempt(ctx, id, func(t *attemptTx) error {
		amendment = nil
		if t.a.State != db.AttemptWriting || t.a.CheckedAt == nil || t.now.Sub(*t.a.CheckedAt) > checksLast {
			return nil
		}
		t.a.CheckedAt, t.a.SentAt = nil, &t.now
		t.a.Writes++
		amendment = &orders.Amendment{Order: t.a.OrderID, ETag: t.a.ETag, Key: writeKey(t.a)}
		for _, fix := range t.a.Proposal.Fixes {
			if fix.Recipe != "" {
				amendment.Lines = append(amendment.Lines, orders.Change{Line: fix.Line, Recipe: fix.Recipe})
			}
		}
		return t.audit(ctx, entry{db.EventWriteSent, byRules, ""})
	})
	return amendment, err
}

func writeKey(a db.Attempt) string {
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", a.CaseID, a.OrderID, a.PlanID))
	return fmt.Sprintf("promisepatch-%x", key[:16])
}

// EndWrite settles a write by the order as it has been read back, whatever the order system answered.
// If that still cannot be told, the attempt goes on needing its write.
func (d *Service) EndWrite(ctx context.Context, id step.AttemptID, answer error) (step.Progress, error) {
	return d.onAttempt(ctx, id, func(t *attemptTx) error {
		refused := errors.Is(answer, orders.ErrRefused) || errors.Is(answer, orders.ErrNotFound)
		moved := errors.Is(answer, orders.ErrMoved)
		if t.a.Writes == 1 && (refused || moved) {
			t.a.SentAt = nil
		}
		switch {
		case t.a.State != db.AttemptWriting:
			return nil
		case t.hasLanded():
			return t.recover(ctx)
		case !t.couldStillLand():
			_, list, err := t.check(ctx)
			if err != nil {
				return err
			}
			return t.fail(ctx, list)
		case moved && !t.isOnItsWay():
			return t.end(ctx, db.EndStale)
		case refused && t.a.Writes == 1:
			return t.end(ctx, db.EndOrderSystem)
		case refused, moved: // this one did not land, but an earlier one may yet
			return t.abandon(ctx)
		}
		return t.stall(ctx)
	})
}

func (t *attemptTx) hasLanded() bool { return t.a.Writes > 0 && t.isShown() }

// mayHaveLanded holds unless the order system refused the only write. That the order has moved on
// without the change proves nothing: an edit may have come on top of it.
func (t *attemptTx) mayHaveLanded() bool { return t.a.SentAt != nil }

// isShown reports whether the order is made as the attempt proposes, by whoever's doing.
func (t *attemptTx) isShown() bool {
	return !slices.ContainsFunc(t.a.Proposal.Fixes, func(f engine.Fix) bool {
		return f.Recipe != "" && !shows(kitchen.Line(&t.order, f.Line), f)
	})
}

// couldStillLand holds while the order is at the version that the write is conditional on, or the write is not.
func (t *attemptTx) couldStillLand() bool {
	return t.order.State == engine.Open && (t.order.Version == t.a.Proposal.Basis.Version || t.isOnItsWay())
}

// landsWithin is how long a request may still be in a shop's queue.
const landsWithin = 2 * time.Minute

// isOnItsWay reports whether a write that no change to the order would stop may yet arrive.
func (t *attemptTx) isOnItsWay() bool {
	return orders.IsWeak(t.a.ETag) && t.a.SentAt != nil && t.now.Sub(*t.a.SentAt) < landsWithin
}

// abandon stops sending a write whose fate is unknown. It keeps its reservation and goes on being read back.
func (t *attemptTx) abandon(ctx context.Context) error {
	if t.a.Abandoned {
		return nil
	}
	t.a.Abandoned, t.a.CheckedAt = true, nil
	if c, err := t.charge(ctx); err != nil || !c.isWaiting() {
		return err
	}
	return t.handBack(ctx, t.a.CaseID, cmp.Or(t.a.SecondWord, db.EndUncertain), t.a.OrderID)
}

// watch stops reading back an abandoned write once it cannot land, or a day after the order was due. It stays uncertain.
func (t *attemptTx) watch(ctx context.Context) error {
	if t.couldStillLand() && t.now.Before(cmp.Or(t.order.Due, t.a.Proposal.NeededBy).Add(24*time.Hour)) {
		return nil
	}
	return t.end(ctx, db.EndUncertain)
}

// recover books the fixes and gives their receipt, and lets the order go unless something has come up meanwhile.
func (t *attemptTx) recover(ctx context.Context) error {
	passing := t.lastPassing()
	t.a.State, t.a.CheckedAt = db.AttemptRecovered, nil
	if err := t.letGo(ctx); err != nil {
		return err
	}
	if err := t.takeEffect(ctx, passing); err != nil {
		return err
	}
	c, err := t.charge(ctx)
	if err != nil {
		return err
	}
	if t.a.Abandoned {
		if err := t.audit(ctx, entry{db.EventLandedLate, byRules, ""}); err != nil {
			return err
		}
	}
	changes, err := t.changesSince(ctx, t.a, t.order)
	if err != nil {
		return err
	}
	why := t.a.SecondWord
	if t.a.Writes > 0 && orders.HasRaced(t.a.ETag, t.order) {
		why, changes = cmp.Or(why, db.EndChanged), append(changes, "It was edited in the shop just as the swap was written.")
	}
	switch {
	case t.a.Proposal.Reason == engine.ReasonAsOrdered: // nothing is swapped any more, so there are no terms to keep
		if t.a.Terms = nil; t.a.Abandoned {
			why = db.EndLandedLate
		}
		if err := t.EndAgreementsOn(ctx, t.a.OrderID); err != nil {
			return err
		}
	case len(changes) > 0:
		why, t.a.Terms = cmp.Or(why, db.EndChanged), nil
	case t.a.Abandoned && (c.State == db.OrderEscalated && !c.Disputed || c.State == db.OrderResolved):
		why = cmp.Or(why, db.EndLandedLate)
	}
	switch {
	case why != "" && t.order.State == engine.Open:
		if err := t.escalate(ctx, t.a.CaseID, why, t.a.OrderID); err != nil {
			return err
		}
		return t.sayWhatChanged(ctx, t.a, changes)
	case c.State == db.OrderApplying && t.isOwners():
		return t.markResolved(ctx, t.a.CaseID, t.a.OrderID)
	case c.State == db.OrderWaiting || c.State == db.OrderApplying:
		return cmp.Or(t.oweAnnouncement(ctx), t.release(ctx, t.a.CaseID, db.OrderRecovered, t.a.OrderID))
	}
	return nil
}

// reschedule stores the machines and times of fixes that have taken effect.
func (t tx) reschedule(ctx context.Context, book *engine.Cookbook, order *engine.Order, fixes []engine.Fix) error {
	for _, fix := range fixes {
		if line := kitchen.Line(order, fix.Line); line != nil && (fix.Machine != "" || !fix.Start.IsZero()) {
			line.Task = line.Task.With(fix)
			if err := kitchen.SaveTask(ctx, t.Queries, order.ID, line.ID, line.Task); err != nil {
				return err
			}
		}
	}
	return kitchen.SaveClaims(ctx, t.Queries, book, *order)
}
