package cases

import (
	"cmp"
	"context"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases/receipt"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// An attemptTx is a transaction that has its turn on an attempt, with what surrounds it.
type attemptTx struct {
	tx
	a       db.Attempt
	order   engine.Order
	replies []db.Reply
	signer  receipt.Signer
}

// onAttempt runs fn, stores what it made of the attempt's row, and says what the attempt needs next.
func (d *Service) onAttempt(ctx context.Context, id step.AttemptID, fn func(t *attemptTx) error) (step.Progress, error) {
	return transact(ctx, d, func(base tx) (step.Progress, error) {
		t, err := base.loadAttempt(ctx, id, base.TakeTurnOnAttempt)
		if err != nil {
			return step.Progress{}, err
		}
		t.signer = d.signer
		if err := fn(t); err != nil {
			return step.Progress{}, err
		}
		return t.progress(), t.save(ctx)
	})
}

var errNoSuchRequest = problem.New(problem.NotFound, "no_such_request", "There is no such request.")

func (t tx) loadAttempt(ctx context.Context, id step.AttemptID, read func(context.Context, step.AttemptID) (db.Attempt, error)) (*attemptTx, error) {
	a, err := read(ctx, id)
	if store.IsMissing(err) {
		return nil, errNoSuchRequest
	} else if err != nil {
		return nil, err
	}
	turn := &attemptTx{tx: t, a: a}
	if turn.order, err = kitchen.Order(ctx, t.Queries, a.OrderID); err != nil {
		return nil, err
	}
	turn.replies, err = t.Replies(ctx, id)
	return turn, err
}

func (t *attemptTx) save(ctx context.Context) error {
	a := t.a
	return t.SaveAttempt(ctx, db.SaveAttemptParams{
		AttemptID: a.AttemptID, State: a.State, Ending: a.Ending, Asked: a.Asked, PromptDue: a.PromptDue, NoticeBy: a.NoticeBy,
		SecondWord: a.SecondWord, ETag: a.ETag, CheckedAt: a.CheckedAt, Writes: a.Writes, Abandoned: a.Abandoned, Terms: a.Terms,
		Recipient: a.Recipient, Mailing: a.Mailing, RemindAt: a.RemindAt, Wish: a.Wish, StalledAt: a.StalledAt, SentAt: a.SentAt,
		Passing: a.Passing,
	})
}

func (t *attemptTx) audit(ctx context.Context, e entry) error {
	return t.auditOrders(ctx, t.a.CaseID, e, t.a.OrderID)
}

// decision returns the reply that decided the request, if one has.
func (t *attemptTx) decision() (db.Reply, bool) {
	for _, reply := range t.replies {
		if reply.Decides {
			return reply, true
		}
	}
	return db.Reply{}, false
}

// isOwners reports whether the attempt carries out the owner's own decision, not a plan's.
func (t *attemptTx) isOwners() bool { return isOwners(t.a) }

func isOwners(a db.Attempt) bool {
	return a.Proposal.Reason == engine.ReasonOwnersSwap || a.Proposal.Reason == engine.ReasonAsOrdered
}

// isUnanswered reports whether the attempt is a question that still awaits its decision.
func (t *attemptTx) isUnanswered() bool {
	_, decided := t.decision()
	return t.a.State == db.AttemptOpen && t.a.Proposal.Verdict == engine.Ask && !decided && t.order.State == engine.Open
}

func (t *attemptTx) progress() step.Progress {
	p := progressOf(t.a)
	switch {
	case p.Needs != step.Question:
	case !t.isUnanswered():
		p.Needs = step.Checks
	case t.a.Asked && t.a.PromptDue:
		p.Needs = step.Prompt
	case t.a.RemindAt != nil && !t.now.Before(*t.a.RemindAt):
		p.Needs = step.Reminder
	case t.a.Asked:
		p.Needs, p.Deadline = step.Answer, cmp.Or(t.a.RemindAt, &t.a.Proposal.Deadline).UTC()
	}
	return p
}

func progressOf(a db.Attempt) step.Progress {
	p := step.Progress{Attempt: a.AttemptID, Order: a.OrderID, Needs: step.Nothing, Result: string(a.Ending)}
	switch {
	case a.State == db.AttemptOpen && a.Proposal.Verdict == engine.Ask:
		p.Needs = step.Question
	case a.State == db.AttemptOpen:
		p.Needs = step.Checks
	case a.State == db.AttemptWriting:
		p.Needs = step.Write
	case a.NoticeBy != nil:
		p.Needs = step.Notice
	}
	if a.State == db.AttemptRecovered {
		p.Result = string(db.OrderRecovered)
	}
	return p
}

// A charge is whether an attempt's case still has its order.
type charge struct {
	db.CaseOrder
	withdrawn bool
}

func (t *attemptTx) charge(ctx context.Context) (charge, error) {
	c, err := t.CaseByID(ctx, t.a.CaseID)
	if err != nil {
		return charge{}, err
	}
	row, err := t.CaseOrder(ctx, t.a.CaseID, t.a.OrderID)
	return charge{row, c.Phase == db.PhaseWithdrawn && !t.isOwners()}, err
}

func (c charge) isWaiting() bool {
	return !c.withdrawn && (c.State == db.OrderWaiting || c.State == db.OrderApplying)
}

// end closes the attempt without its fix, frees its reservation, and decides what becomes of the order.
// Whatever else is why, a write that may have landed makes the ending uncertain.
func (t *attemptTx) end(ctx context.Context, why db.Ending) error {
	if t.mayHaveLanded() {
		why = db.EndUncertain
	}
	t.a.State, t.a.Ending, t.a.CheckedAt = db.AttemptClosed, why, nil
	if err := t.letGo(ctx); err != nil {
		return err
	}
	id := t.a.CaseID
	switch c, err := t.charge(ctx); {
	case err != nil || !c.InCharge:
		return err
	case c.State == db.OrderEscalated && (c.Disputed || why == db.EndUncertain && c.Escalation == why) && t.order.State == engine.Open:
		return nil // the owner already has this reason, or a better
	case c.withdrawn && !c.Disputed:
		return t.release(ctx, id, db.OrderWithdrawn, t.a.OrderID)
	case t.order.State != engine.Open:
		return t.closeOut(ctx, id, t.a.OrderID)
	case why != db.EndStale || t.a.Proposal.Verdict != engine.Ask || !c.isWaiting() || t.a.SecondWord != "" || t.isOwners():
		return t.escalate(ctx, id, cmp.Or(t.a.SecondWord, why), t.a.OrderID)
	}
	// A stale yes: the order is planned again, and the consent stays behind with this attempt.
	if err := t.Advance(ctx, db.AdvanceParams{State: db.OrderStale, CaseID: id, Orders: db.Texts(t.a.OrderID)}); err != nil {
		return err
	}
	return t.ringCase(ctx, id)
}

// letGo stores an attempt that has just finished, and frees its reservation.
func (t *attemptTx) letGo(ctx context.Context) error {
	t.a.Passing = nil
	if err := t.save(ctx); err != nil {
		return err
	}
	// A change to the order at this very moment must either be seen here, or see how this ended.
	if err := t.TakeTurnOnOrders(ctx, db.Texts(t.a.OrderID)); err != nil {
		return err
	}
	if err := kitchen.Unreserve(ctx, t.Queries, t.a.OrderID); err != nil {
		return err
	}
	return t.RingPlanningCases(ctx)
}
