package cases

import (
	"context"
	"slices"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/link"
	"github.com/promisepatch/promisepatch/internal/step"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// A Summary is a case without its orders.
type Summary struct {
	ID       engine.CaseID         `json:"id"`
	State    step.CaseState        `json:"state"`
	OpenedAt time.Time             `json:"opened_at"`
	Report   string                `json:"report,omitempty"`
	Counts   map[db.OrderState]int `json:"counts"`
}

// Findings are what came of a report. They are also what the plan command prints.
type Findings struct {
	Question  *string        `json:"question"`
	Facts     []engine.Fact  `json:"facts"`
	Untouched int            `json:"untouched"`
	Doubts    []engine.Doubt `json:"doubts,omitempty"`
	Orders    []OrderView    `json:"orders"`
}

// A View is a case as staff see it.
type View struct {
	Summary
	Plan       *engine.PlanID `json:"plan"` // the latest
	ApprovedBy string         `json:"approved_by,omitempty"`
	ConfirmBy  time.Time      `json:"confirm_by,omitzero"`
	Findings
	Next *int `json:"next"` // the next page of orders
}

// An OrderView is one threatened order.
type OrderView struct {
	Order    engine.OrderID  `json:"order"`
	Customer string          `json:"customer"`
	Due      time.Time       `json:"due,omitzero"`
	State    db.OrderState   `json:"state"`
	Verdict  engine.Verdict  `json:"verdict"`
	Reason   engine.Reason   `json:"reason"`
	Why      string          `json:"why"`
	Fixes    []engine.Fix    `json:"fixes"`
	Evidence []engine.Threat `json:"evidence"`
	Deadline time.Time       `json:"deadline,omitzero"` // while the customer is being waited for
	// Happened lists what has been done in the outside world, which no withdrawal takes back.
	Happened []db.Event        `json:"happened,omitempty"`
	Replies  []ReplyView       `json:"replies,omitempty"`
	Checks   *engine.Checklist `json:"checks,omitempty"` // the latest
}

// A ReplyView is a customer's own words.
type ReplyView struct {
	At    time.Time `json:"at"`
	Words string    `json:"words"`
}

// Proposed returns the view of an order that is only planned.
func Proposed(p engine.Proposal) OrderView {
	return OrderView{
		Order: p.Order, Customer: p.Customer, Due: p.Due, State: db.OrderPlanned,
		Verdict: p.Verdict, Reason: p.Reason, Why: p.Why, Fixes: p.Fixes, Evidence: p.Evidence,
	}
}

var escalations = map[db.Ending]string{
	db.EndUnconfirmed:   "Nobody confirmed the plan in time.",
	db.EndDeclined:      "The customer said no.",
	db.EndExpired:       "The customer did not answer by the deadline.",
	db.EndUnreachable:   "The customer could not be reached.",
	db.EndUnclear:       "The customer replied twice without a plain yes or no.",
	db.EndConcern:       "The customer's reply mentions an allergy or a diet.",
	db.EndRetracted:     "The customer said yes, and then no.",
	db.EndStale:         "Something that the fix rested on changed before it could be applied.",
	db.EndUnauthorized:  "The answer did not come from this customer.",
	db.EndInvalidAnswer: "The recorded answer is not a yes to this plan.",
	db.EndOrderSystem:   "The order system did not take the change.",
	db.EndUncertain:     "The order system has not shown whether it took the change. It is still being watched.",
	db.EndLandedLate:    "The change reached the order system after it had been given up on.",
	db.EndReopened:      "The order was closed while this case had it, and is open again.",
	db.EndChanged:       "The order has changed since its swap was agreed.",
}

// pageSize is the most orders in one view of a case.
const pageSize = 1000

// View returns a case, with one page of its orders. The first page is 1.
func (d *Desk) View(ctx context.Context, id engine.CaseID, page int32) (View, error) {
	return transact(ctx, d, func(t tx) (v View, err error) {
		c, err := t.CaseByID(ctx, id)
		if err != nil {
			return v, orNoSuchCase(err, id)
		}
		if v.Summary, err = t.summary(ctx, c); err != nil {
			return v, err
		}
		v.Plan, v.Question, v.Untouched, v.Doubts = orNull(c.PlanID), orNull(c.Question), c.Untouched, c.Doubts
		if c.ConfirmBy != nil {
			v.ConfirmBy = c.ConfirmBy.UTC()
		}
		approval, err := t.Approval(ctx, c.PlanID)
		if err != nil && !store.IsMissing(err) {
			return v, err
		}
		facts, err := t.Facts(ctx, id)
		if err != nil {
			return v, err
		}
		v.ApprovedBy, v.Facts = approval.ApprovedBy, append([]engine.Fact{}, facts...)

		rows, err := t.CaseOrders(ctx, db.CaseOrdersParams{CaseID: id, Limit: pageSize + 1, Offset: (page - 1) * pageSize})
		if err != nil {
			return v, err
		}
		if len(rows) > pageSize {
			rows, v.Next = rows[:pageSize], new(int(page+1))
		}
		v.Orders, err = t.orderViews(ctx, id, rows)
		return v, err
	})
}

// A List is one page of the cases, the newest first.
type List struct {
	Cases []Summary `json:"cases"`
	Next  *int      `json:"next"`
}

// Latest returns one page of the cases.
func (d *Desk) Latest(ctx context.Context, page int32) (List, error) {
	const size = 50
	return transact(ctx, d, func(t tx) (list List, err error) {
		rows, err := t.LatestCases(ctx, size+1, (page-1)*size)
		if len(rows) > size {
			rows, list.Next = rows[:size], new(int(page+1))
		}
		list.Cases = make([]Summary, len(rows))
		for i := 0; err == nil && i < len(rows); i++ {
			list.Cases[i], err = t.summary(ctx, rows[i])
		}
		return list, err
	})
}

// AwaitReading returns a case once its report has been read and planned, or as it stands when patience runs out.
func (d *Desk) AwaitReading(ctx context.Context, id engine.CaseID, patience time.Duration) (View, error) {
	news, stop := d.store.Watch(store.Topic(id))
	defer stop()
	for timeout := time.After(patience); ; {
		view, err := d.View(ctx, id, 1)
		if err != nil || view.State != step.Reading {
			return view, err
		}
		select {
		case <-news:
		case <-timeout:
			return view, nil
		case <-ctx.Done():
			return view, nil
		}
	}
}

func (t tx) summary(ctx context.Context, c db.Case) (Summary, error) {
	counts, err := t.tally(ctx, c.CaseID)
	s := Summary{ID: c.CaseID, State: stateOf(c, counts), OpenedAt: c.OpenedAt.UTC(), Report: c.ReportText, Counts: tally{}}
	for state, n := range counts {
		s.Counts[shown(state)] += n
	}
	return s, err
}

func shown(state db.OrderState) db.OrderState {
	if state == db.OrderStale {
		return db.OrderWaiting
	}
	return state
}

func (t tx) orderViews(ctx context.Context, id engine.CaseID, rows []db.CaseOrder) ([]OrderView, error) {
	views, byID, ids := make([]OrderView, len(rows)), map[engine.OrderID]*OrderView{}, make([]string, len(rows))
	for i, row := range rows {
		v := Proposed(row.Proposal)
		if v.State = shown(row.State); v.State == db.OrderWaiting {
			v.Deadline = row.Proposal.Deadline
		}
		if row.State == db.OrderEscalated && row.Escalation != "" {
			v.Verdict, v.Reason, v.Why = engine.Owner, engine.Reason(row.Escalation), escalations[row.Escalation]
		}
		views[i], byID[row.OrderID], ids[i] = v, &views[i], string(row.OrderID)
	}

	outward := db.Texts(db.EventAsked, db.EventPrompted, db.EventNotified, db.EventWriteSent, db.EventAmended, db.EventMoved, db.EventLandedLate)
	events, err := t.CaseEvents(ctx, db.CaseEventsParams{CaseID: id, Events: outward, Orders: ids})
	if err != nil {
		return nil, err
	}
	for _, e := range events {
		byID[e.OrderID].Happened = slices.Compact(append(byID[e.OrderID].Happened, e.Event))
	}
	replies, err := t.OrderReplies(ctx, ids) // from every case: an allergy must not be left behind in an earlier one
	if err != nil {
		return nil, err
	}
	for _, r := range replies {
		byID[r.OrderID].Replies = append(byID[r.OrderID].Replies, ReplyView{r.At.UTC(), link.Hide(r.Words)})
	}
	checklists, err := t.LatestChecklists(ctx, id, ids)
	for _, c := range checklists {
		byID[c.OrderID].Checks = &c.Checklist
	}
	return views, err
}
