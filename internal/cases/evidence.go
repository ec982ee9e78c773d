package cases

import (
	"cmp"
	"context"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
	"github.com/promisepatch/promisepatch/internal/web/paging"
)

// Evidence is all that one case knows about one order.
type Evidence struct {
	Case Summary `json:"case"`
	OrderView
	Contact  *Contact      `json:"contact,omitempty"`
	Ledger   []Entry       `json:"ledger"`
	Approval *ApprovalView `json:"approval"`        // of the plan that took the order in hand
	Rules    engine.Digest `json:"rules,omitempty"` // the hash of those that made that plan, or else the latest
	Attempts []AttemptView `json:"attempts"`
	History  []HistoryView `json:"history"`
	Workflow string        `json:"workflow"` // its id in Temporal
	Next     *int          `json:"next"`     // the page before this one of its history, and of each attempt's checks
}

// An ApprovalView is a person's approval of one plan.
type ApprovalView struct {
	Plan engine.PlanID `json:"plan"`
	By   string        `json:"by"`
	At   time.Time     `json:"at"`
}

// An AttemptView is one try at fixing the order, from its approval to its write.
type AttemptView struct {
	Approval ApprovalView    `json:"approval"`
	Verdict  engine.Verdict  `json:"verdict"`
	Why      string          `json:"why"`
	Fixes    []engine.Fix    `json:"fixes"`
	Messages []Message       `json:"messages"`
	Replies  []ReplyView     `json:"replies"`
	Checks   []ChecksView    `json:"checks"`
	Write    *WriteView      `json:"write"`
	State    db.AttemptState `json:"state"`
	Ending   db.Ending       `json:"ending,omitempty"`
}

// A ChecksView is one run of the ten checks.
type ChecksView struct {
	At time.Time `json:"at"`
	engine.Checklist
}

// A WriteView is what was sent to the order system.
type WriteView struct {
	Key     string `json:"idempotency_key"`
	Version int64  `json:"version"` // that it was conditional on
	Tries   int    `json:"tries"`
}

// Evidence returns why an order is in a case, and everything that has been done about it.
func (d *Service) Evidence(ctx context.Context, by staff.Actor, id engine.CaseID, orderID engine.OrderID, page int32) (Evidence, error) {
	return transact(ctx, d, func(t tx) (e Evidence, err error) {
		c, err := t.CaseByID(ctx, id)
		if err != nil {
			return e, orNoSuchCase(err, id)
		}
		row, err := t.caseOrder(ctx, id, orderID)
		if err != nil {
			return e, err
		}
		views, err := t.orderViews(ctx, by, id, []db.CaseOrder{row})
		if err != nil {
			return e, err
		}
		e.OrderView, e.Workflow = views[0], step.Batch{Case: id}.WorkflowID()
		if e.Case, err = t.summary(ctx, c); err != nil {
			return e, err
		}
		if e.Ledger, _, err = t.ledger(ctx, id); err != nil {
			return e, err
		}
		if e.Contact, err = t.contact(ctx, by, orderID); err != nil {
			return e, err
		}
		past := paging.Of(page, historyAPage)
		if e.History, err = t.history(ctx, orderID, past); err != nil {
			return e, err
		}
		if e.Approval, err = t.firstApproval(ctx, id, orderID); err != nil {
			return e, err
		}
		if e.Rules, err = t.rulesOf(ctx, id, cmp.Or(e.Approval, &ApprovalView{}).Plan); err != nil {
			return e, err
		}
		e.Attempts, err = t.attemptViews(ctx, by, id, orderID)
		for i, a := range e.Attempts {
			e.Attempts[i].Checks = paging.CutFromEnd(past, a.Checks)
		}
		e.Next = past.Next
		return e, err
	})
}

func (t tx) contact(ctx context.Context, by staff.Actor, id engine.OrderID) (*Contact, error) {
	order, err := kitchen.Order(ctx, t.Queries, id)
	if err != nil {
		return nil, err
	}
	customer, err := kitchen.Match(ctx, t.Queries, order.Customer)
	if err != nil {
		return nil, err
	}
	return contactOf(by, customer, order), nil
}

func (t tx) firstApproval(ctx context.Context, id engine.CaseID, order engine.OrderID) (*ApprovalView, error) {
	a, err := t.ApprovalThatTook(ctx, id, order)
	if store.IsMissing(err) {
		return nil, nil
	}
	return &ApprovalView{a.PlanID, a.ApprovedBy, a.ApprovedAt.UTC()}, err
}

func (t tx) attemptViews(ctx context.Context, by staff.Actor, id engine.CaseID, order engine.OrderID) ([]AttemptView, error) {
	attempts, err := t.AttemptsOn(ctx, order)
	views := []AttemptView{}
	for i := 0; err == nil && i < len(attempts); i++ {
		if attempts[i].CaseID == id {
			var view AttemptView
			view, err = t.attemptView(ctx, by, attempts[i])
			views = append(views, view)
		}
	}
	return views, err
}

func (t tx) attemptView(ctx context.Context, by staff.Actor, a db.Attempt) (AttemptView, error) {
	v := AttemptView{Verdict: a.Proposal.Verdict, Why: a.Proposal.Why, Fixes: a.Proposal.Fixes, State: a.State, Ending: a.Ending}
	if a.Writes > 0 {
		v.Write = &WriteView{writeKey(a), a.Proposal.Basis.Version, a.Writes}
	}
	approval, err := t.Approval(ctx, a.PlanID)
	if err != nil {
		return v, err
	}
	v.Approval = ApprovalView{a.PlanID, approval.ApprovedBy, approval.ApprovedAt.UTC()}
	messages, err := t.Messages(ctx, a.AttemptID)
	if err != nil {
		return v, err
	}
	for _, m := range messages {
		v.Messages = append(v.Messages, Message{m.At.UTC(), m.Channel, m.Words})
	}
	replies, err := t.Replies(ctx, a.AttemptID)
	if err != nil {
		return v, err
	}
	for _, r := range replies {
		v.Replies = append(v.Replies, replyView(by, r))
	}
	checklists, err := t.Checklists(ctx, a.AttemptID)
	for _, c := range checklists {
		v.Checks = append(v.Checks, ChecksView{c.At.UTC(), c.Checklist})
	}
	return v, err
}
