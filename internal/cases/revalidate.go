package cases

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

// Target returns an attempt's order, and whether its fixes are written there. A machine move is not.
func (d *Service) Target(ctx context.Context, id step.AttemptID) (order engine.OrderID, isWritten bool, err error) {
	a, err := d.store.Attempt(ctx, id)
	return a.OrderID, hasSwap(a.Proposal), err
}

func hasSwap(p engine.Proposal) bool {
	return slices.ContainsFunc(p.Fixes, func(f engine.Fix) bool { return f.Recipe != "" })
}

// Revalidate runs the ten checks and, if they pass, spends the consent in the same transaction. The
// order must just have been read and noted, and etag is that read's. If a write has been sent
// before, it first looks whether that one landed.
func (d *Service) Revalidate(ctx context.Context, id step.AttemptID, etag string) (step.Progress, error) {
	return d.onAttempt(ctx, id, func(t *attemptTx) error {
		overtaken := t.a.Ending == db.EndWithdrawn || t.a.Ending == db.EndSuperseded
		switch {
		case t.isUnanswered(), t.a.State == db.AttemptRecovered, t.a.State == db.AttemptClosed && !overtaken:
			return nil
		case t.a.State == db.AttemptWriting && t.hasLanded():
			return t.recover(ctx)
		case t.a.Abandoned:
			return t.watch(ctx)
		}
		k, list, err := t.check(ctx)
		switch {
		case err != nil || t.a.State == db.AttemptClosed:
			return err
		case t.a.Writes > 0 && t.couldStillLand() && (list.Outcome != engine.Proceed || !t.now.Before(waitsUntil(t.a))):
			return t.abandon(ctx)
		case list.Outcome != engine.Proceed:
			return t.fail(ctx, list)
		}
		if t.pass(list); !hasSwap(t.a.Proposal) {
			return t.recover(ctx)
		}
		if t.a.Terms = new(engine.TermsOf(t.order, k.Directory().Find(t.order.Customer), t.a.Proposal.Fixes)); t.isShown() { // the owner keeps a swap that is already there
			return t.recover(ctx)
		}
		t.a.State, t.a.ETag, t.a.CheckedAt = db.AttemptWriting, etag, &t.now
		return t.Advance(ctx, db.AdvanceParams{State: db.OrderApplying, CaseID: t.a.CaseID, Orders: db.Texts(t.a.OrderID)})
	})
}

// check evaluates the ten checks on the slice of the kitchen that they need, and stores them.
func (t *attemptTx) check(ctx context.Context) (engine.Kitchen, engine.Checklist, error) {
	attempt, err := t.authority(ctx)
	if err != nil {
		return engine.Kitchen{}, engine.Checklist{}, err
	}
	k, err := kitchen.Slice(ctx, t.Queries, t.order, t.a.Proposal.Fixes)
	if err != nil {
		return k, engine.Checklist{}, err
	}
	list, err := k.Check(attempt)
	if err != nil {
		return k, list, err
	}
	if err := t.AddChecklist(ctx, t.a.AttemptID, list); err != nil {
		return k, list, err
	}
	detail := string(list.Outcome)
	if list.Failed > 0 {
		detail += fmt.Sprintf(" at check %d", list.Failed)
	}
	return k, list, t.audit(ctx, entry{db.EventChecked, byRules, detail})
}

// authority gathers the records that claim to permit the fix. The engine judges them.
func (t *attemptTx) authority(ctx context.Context) (engine.Attempt, error) {
	c, err := t.charge(ctx)
	if err != nil {
		return engine.Attempt{}, err
	}
	approval, err := t.Approval(ctx, t.a.PlanID)
	if err != nil {
		return engine.Attempt{}, err
	}
	attempt := engine.Attempt{
		Now: t.now, Plan: t.a.PlanID, Proposal: t.a.Proposal,
		Waiting:  c.isWaiting() && t.a.State != db.AttemptClosed,
		Spent:    t.a.State != db.AttemptWriting && t.a.Writes > 0, // trying the one write again spends nothing
		Approval: engine.Approval{Plan: approval.PlanID, By: approval.ApprovedBy, At: approval.ApprovedAt, Deadline: approval.ConfirmBy},
	}
	if reply, decided := t.decision(); decided { // the schema allows no second decision
		attempt.Answer = engine.Answer{Plan: reply.PlanID, Words: reply.Words, At: reply.At, Link: reply.Link, HeardBy: reply.HeardBy, Decisions: 1}
	}
	charges, err := t.Charges(ctx, db.Texts(t.a.OrderID))
	for _, other := range charges {
		if other.Held && other.CaseID != t.a.CaseID {
			attempt.HeldBy = other.CaseID
		}
	}
	return attempt, err
}

// noticeWindow is how long we keep trying to tell a customer that their question is void.
const noticeWindow = 12 * time.Hour

func (t *attemptTx) fail(ctx context.Context, list engine.Checklist) error {
	// Checks 2 to 4 are about what the customer was asked; after the others, the owner makes contact.
	// So she does after a write that may have landed, since the notice says that no swap was made.
	if t.a.Asked && list.Failed >= 2 && list.Failed <= 4 && !t.mayHaveLanded() {
		t.a.NoticeBy = new(t.now.Add(noticeWindow))
	}
	byCheck := map[int]db.Ending{1: db.EndWithdrawn, 7: db.EndExpired, 8: db.EndUnauthorized, 9: db.EndInvalidAnswer, 10: db.EndInvalidAnswer}
	if t.a.Proposal.Verdict == engine.Auto { // it has no answer: its permission has lapsed, as when its customer has just written
		delete(byCheck, 9)
	}
	return t.end(ctx, cmp.Or(byCheck[list.Failed], db.EndStale))
}
