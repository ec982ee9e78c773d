package cases

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/intake"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

// A Summary is a case without its orders.
type Summary struct {
	ID         engine.CaseID          `json:"id"`
	State      step.CaseState         `json:"state"`
	OpenedAt   time.Time              `json:"opened_at"`
	ReportedBy string                 `json:"reported_by"`
	Via        string                 `json:"reported_via,omitempty"` // the service that carried the report
	Report     string                 `json:"report,omitempty"`
	Question   *string                `json:"question"`
	Facts      []engine.Fact          `json:"facts"`                    // those that stand
	Reported   []engine.Fact          `json:"first_reported,omitempty"` // set once any of them has been corrected
	ConfirmBy  time.Time              `json:"confirm_by,omitzero"`
	Counts     map[db.OrderState]int  `json:"counts"`
	Verdicts   map[engine.Verdict]int `json:"verdicts"`          // of the orders that are planned
	Joining    int                    `json:"joining,omitempty"` // how many of those came after the first plan
	// Disputed counts the orders that stay with the owner whatever becomes of the case, since what their customers want is in doubt.
	Disputed  int `json:"disputed,omitempty"`
	Untouched int `json:"untouched"`
	Uncertain int `json:"uncertain,omitempty"` // how many of the counted orders have a write whose outcome cannot be proved
}

// A View is a case as staff see it.
type View struct {
	Summary
	Choices    []intake.Choice `json:"choices,omitempty"`    // the question's likeliest answers
	OfferForm  bool            `json:"offer_form,omitempty"` // words are not getting through, so send facts
	Ledger     []Entry         `json:"ledger"`
	Receipts   int             `json:"receipts,omitempty"` // how many it has
	Plan       *engine.PlanID  `json:"plan"`               // the latest
	Rules      engine.Digest   `json:"rules,omitempty"`    // the hash of the recipes, swaps and settings that it was last planned with
	ApprovedBy string          `json:"approved_by,omitempty"`
	// Changes says how the plan on offer differs from the one that was approved before it, or else from the first.
	Changes []db.PlanChange `json:"changes,omitempty"`
	Pins    []Pin           `json:"pins,omitempty"` // while a plan is on offer, the first few pinned orders that it leaves untouched
	Doubts  []engine.Doubt  `json:"doubts,omitempty"`
	engine.Advice
	Orders []OrderView `json:"orders"`
	Next   *int        `json:"next"` // the next page of orders
}

// A Pin is an order that is served ahead of its turn.
type Pin struct {
	Order    engine.OrderID `json:"order"`
	Customer string         `json:"customer"`
}

// Planned returns those of the view's orders that the plan on offer is about.
func (v View) Planned() []OrderView {
	return slices.DeleteFunc(slices.Clone(v.Orders), func(o OrderView) bool { return o.State != db.OrderPlanned })
}

// A Window is the part of a long list that is wanted.
type Window struct {
	Search string // for a customer, an order or an item
	Page   int32  // the first is 1
	Size   int32
}

// FirstPage is as much of a case as the API gives at once.
var FirstPage = Window{Page: 1, Size: 1000}

// mostChanges keeps a plan that has changed throughout from being listed twice over.
const mostChanges = 100

// View returns a case, with some of its orders.
func (d *Service) View(ctx context.Context, by staff.Actor, id engine.CaseID, w Window) (View, error) {
	return transact(ctx, d, func(t tx) (v View, err error) {
		c, err := t.CaseByID(ctx, id)
		if err != nil {
			return v, orNoSuchCase(err, id)
		}
		if v.Summary, err = t.summary(ctx, c); err != nil {
			return v, err
		}
		if v.Ledger, _, err = t.ledger(ctx, id); err != nil {
			return v, err
		}
		if v.Receipts, err = t.CountReceipts(ctx, id); err != nil {
			return v, err
		}
		approval, err := t.Approval(ctx, c.PlanID)
		if err != nil && !store.IsMissing(err) {
			return v, err
		}
		if v.Rules, err = t.rulesOf(ctx, id, ""); err != nil {
			return v, err
		}
		v.Plan, v.ApprovedBy, v.Choices, v.Doubts = orNull(c.PlanID), approval.ApprovedBy, c.Choices, c.Doubts
		v.Purchases, v.StopSelling = c.Advice.Purchases, slices.DeleteFunc(c.Advice.StopSelling, func(s engine.Stop) bool { return !s.Until.IsZero() && s.Until.Before(t.now) })
		v.OfferForm = c.OfferForm && c.Phase == db.PhaseClarifying
		if c.ConfirmBy != nil {
			if err := t.describeOffer(ctx, c, &v); err != nil {
				return v, err
			}
		}
		rows, err := t.CaseOrders(ctx, db.CaseOrdersParams{CaseID: id, Wanted: strings.Fields(w.Search), Most: w.Size + 1, Skip: (w.Page - 1) * w.Size})
		if err != nil {
			return v, err
		}
		if len(rows) > int(w.Size) {
			rows, v.Next = rows[:w.Size], new(int(w.Page+1))
		}
		v.Orders, err = t.orderViews(ctx, by, id, rows)
		return v, err
	})
}

func (t tx) describeOffer(ctx context.Context, c db.Case, v *View) error {
	plan, err := t.Plan(ctx, c.PlanID)
	if err != nil {
		return err
	}
	if v.ApprovedBy == "" {
		v.Changes = plan.Changes[:min(len(plan.Changes), mostChanges)]
	}
	pins, err := t.PinnedOutside(ctx, c.CaseID)
	for _, pin := range pins {
		v.Pins = append(v.Pins, Pin{pin.OrderID, pin.Contact.Name})
	}
	return err
}

// A List is one page of the cases, the newest first.
type List struct {
	Cases []Summary `json:"cases"`
	Next  *int      `json:"next"`
}

const casesAPage = 50

// Latest returns one page of the cases.
func (d *Service) Latest(ctx context.Context, page int32) (List, error) {
	return d.list(ctx, page, (*db.Queries).LatestCases)
}

// Open returns one page of the cases in which somebody has something left to do or to decide.
func (d *Service) Open(ctx context.Context, page int32) (List, error) {
	return d.list(ctx, page, (*db.Queries).OpenCases)
}

func (d *Service) list(ctx context.Context, page int32, find func(q *db.Queries, ctx context.Context, most, skip int32) ([]db.Case, error)) (List, error) {
	return transact(ctx, d, func(t tx) (list List, err error) {
		rows, err := find(t.Queries, ctx, casesAPage+1, (page-1)*casesAPage)
		if err != nil {
			return list, err
		}
		if len(rows) > casesAPage {
			rows, list.Next = rows[:casesAPage], new(int(page+1))
		}
		list.Cases, err = t.summaries(ctx, rows)
		return list, err
	})
}

func (t tx) summaries(ctx context.Context, rows []db.Case) (all []Summary, err error) {
	all = make([]Summary, len(rows))
	for i := 0; err == nil && i < len(rows); i++ {
		all[i], err = t.summary(ctx, rows[i])
	}
	return all, err
}

// AwaitReading returns a case once its report has been read and planned, or as it stands when patience runs out.
func (d *Service) AwaitReading(ctx context.Context, by staff.Actor, id engine.CaseID, patience time.Duration) (View, error) {
	news, stop := d.store.Watch(store.Topic(id))
	defer stop()
	for timeout := time.After(patience); ; {
		// Not the whole view each time, which would slow the worker that is being waited for.
		if c, err := d.store.CaseByID(ctx, id); err != nil || stateOf(c, nil) != step.Reading {
			return d.View(ctx, by, id, FirstPage)
		}
		select {
		case <-news:
		case <-timeout:
			return d.View(ctx, by, id, FirstPage)
		case <-ctx.Done():
			return View{}, ctx.Err()
		}
	}
}

func (t tx) summary(ctx context.Context, c db.Case) (Summary, error) {
	counts, err := t.tally(ctx, c.CaseID)
	if err != nil {
		return Summary{}, err
	}
	s := Summary{
		ID: c.CaseID, State: stateOf(c, counts), OpenedAt: c.OpenedAt.UTC(), ReportedBy: c.ReportedBy, Via: strings.TrimPrefix(c.ReportedVia, "service:"), Report: c.ReportText,
		Question: orNull(c.Question), Untouched: c.Untouched, Counts: tally{}, Verdicts: map[engine.Verdict]int{},
	}
	for state, n := range counts {
		s.Counts[shown(state)] += n
	}
	if c.ConfirmBy != nil {
		s.ConfirmBy = c.ConfirmBy.UTC()
		if s.Joining, err = t.CountJoining(ctx, c.CaseID); err != nil {
			return s, err
		}
	}
	uncertain, err := t.UncertainOrders(ctx, c.CaseID)
	if err != nil {
		return s, err
	}
	s.Uncertain = len(uncertain)
	if s.Disputed, err = t.CountDisputed(ctx, c.CaseID); err != nil {
		return s, err
	}
	verdicts, err := t.CountPlannedVerdicts(ctx, c.CaseID)
	if err != nil {
		return s, err
	}
	for _, row := range verdicts {
		s.Verdicts[engine.Verdict(row.Verdict)] = int(row.Count)
	}
	all, standing, err := t.ledger(ctx, c.CaseID)
	if first := slices.IndexFunc(all, func(e Entry) bool { return e.Corrects != nil }); first >= 0 {
		s.Reported = factsOf(all[:first])
	}
	s.Facts = factsOf(standing)
	return s, err
}

func shown(state db.OrderState) db.OrderState {
	if state == db.OrderStale {
		return db.OrderWaiting
	}
	return state
}
