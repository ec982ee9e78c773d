package cases

import (
	"context"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/intake"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// Approve records a signed-in person's approval of the plan on offer. It starts nothing.
func (d *Service) Approve(ctx context.Context, by staff.Actor, id engine.CaseID, plan engine.PlanID) error {
	if err := by.May(staff.Vouch); err != nil {
		return err
	}
	return d.onCase(ctx, id, func(t *caseTx) error {
		if confirmed, err := t.checkOffer(ctx, plan); confirmed || err != nil {
			return err
		}
		added, err := t.Approve(ctx, db.ApproveParams{PlanID: plan, ApprovedBy: by.Name(), ApprovedAt: t.now})
		if added == 0 || err != nil {
			return err
		}
		return t.auditCase(ctx, id, entry{db.EventApproved, by.Name(), string(plan)})
	})
}

// A Confirmation spends the approval of a plan.
type Confirmation struct {
	Plan engine.PlanID `json:"plan"`
	Text *string       `json:"text,omitempty"` // the words, if it was made in words
}

// Confirm spends an approval, once. The plan is made again on fresh state; only if it is still the
// same plan are its substitutes reserved, its other orders held, and its fixes set going.
func (d *Service) Confirm(ctx context.Context, by staff.Actor, id engine.CaseID, c Confirmation) error {
	if err := by.May(staff.Work); err != nil {
		return err
	}
	if c.Text != nil && !intake.PlainYes(*c.Text) {
		return problem.New(problem.Invalid, "not_a_plain_yes", "That is not a plain yes, so nothing is confirmed.")
	}
	var outdated bool
	err := d.onCase(ctx, id, func(t *caseTx) error {
		outdated = false
		if confirmed, err := t.checkOffer(ctx, c.Plan); confirmed || err != nil {
			return err
		}
		if _, err := t.Approval(ctx, c.Plan); store.IsMissing(err) {
			return problem.New(problem.Forbidden, "not_approved", "Nobody has approved this plan. A signed-in person must approve it first.")
		} else if err != nil {
			return err
		}
		offer, err := t.refresh(ctx)
		if err != nil {
			return err
		}
		// The new offer is committed even though this confirmation is refused.
		if outdated = offer.ID != c.Plan; !outdated {
			if err := t.carryOut(ctx, by, offer); err != nil {
				return err
			}
		}
		return t.ringCase(ctx, id)
	})
	if err == nil && outdated {
		return errSuperseded
	}
	return err
}

var errSuperseded = problem.New(problem.Conflict, "plan_superseded", "Things have changed since that plan was made. Nothing was done: look at the plan as it is now.")

// checkOffer says by name why a plan cannot be acted on. One that is already confirmed is no error,
// since a repeated request is harmless.
func (t *caseTx) checkOffer(ctx context.Context, id engine.PlanID) (confirmed bool, err error) {
	if id == "" || strings.ContainsRune(string(id), 0) {
		return false, problem.New(problem.Invalid, "plan_missing", `Name the plan: send its id as "plan".`)
	}
	switch plan, err := t.Plan(ctx, id); {
	case store.IsMissing(err):
		return false, problem.New(problem.Conflict, "plan_unknown", "No plan with that id has been offered.")
	case err != nil:
		return false, err
	case plan.CaseID != t.c.CaseID:
		return false, problem.New(problem.Conflict, "plan_of_another_case", "That plan belongs to another case.")
	case t.c.Phase == db.PhaseWithdrawn:
		return false, problem.New(problem.Conflict, "case_withdrawn", "This case has been withdrawn.")
	case plan.State == db.PlanConfirmed:
		return true, nil
	case plan.State == db.PlanSuperseded:
		return false, errSuperseded
	case plan.State == db.PlanLapsed || t.now.After(plan.ConfirmBy):
		return false, problem.New(problem.Conflict, "plan_lapsed", "That plan was not confirmed in time, so its orders go to the owner.")
	}
	return false, nil
}

func (t *caseTx) carryOut(ctx context.Context, by staff.Actor, o offer) error {
	id := t.c.CaseID
	if err := t.SpendApproval(ctx, o.ID); err != nil {
		return err
	}
	if err := t.endOffer(ctx, db.PlanConfirmed); err != nil {
		return err
	}
	if err := t.saveProposals(ctx, o.Orders); err != nil { // their deadlines are fixed now
		return err
	}
	if err := t.auditCase(ctx, id, entry{db.EventConfirmed, by.Name(), string(o.ID)}); err != nil {
		return err
	}
	forOwner, fixable := split(o.Orders)
	fixable, err := t.leaveQuestionsStanding(ctx, o.kitchen, fixable)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(fixable, func(p engine.Proposal) bool { return p.Verdict == engine.Auto }) {
		t.c.Advice.Purchases = nil // until the next look, since these orders can no longer be kept as they were
	}
	if err := t.escalate(ctx, id, "", ordersOf(forOwner)...); err != nil {
		return err
	}
	if err := t.takeCharge(ctx, id, ordersOf(fixable)); err != nil {
		return err
	}
	if err := kitchen.Reserve(ctx, t.Queries, o.kitchen, fixable); err != nil {
		return err
	}
	if err := t.openAttempts(ctx, o.ID, fixable); err != nil {
		return err
	}
	if err := t.auditOrders(ctx, id, entry{db.EventReserved, by.Name(), string(o.ID)}, ordersOf(fixable)...); err != nil {
		return err
	}
	return t.RingPlanningCases(ctx)
}

func (t *caseTx) openAttempts(ctx context.Context, plan engine.PlanID, proposals []engine.Proposal) error {
	lastBatch, err := t.LastBatch(ctx, t.c.CaseID)
	if err != nil {
		return err
	}
	rows, states := make([]db.OpenAttemptsParams, len(proposals)), map[db.OrderState][]string{}
	for i, p := range proposals {
		rows[i] = db.OpenAttemptsParams{AttemptID: step.AttemptID(uuid.NewString()), CaseID: t.c.CaseID, OrderID: p.Order, PlanID: plan, Proposal: p}
		if len(proposals) > step.BatchSize {
			rows[i].Batch = lastBatch + 1 + i/step.BatchSize
		}
		state := db.OrderApplying
		if p.Verdict == engine.Ask {
			state = db.OrderWaiting
		}
		states[state] = append(states[state], string(p.Order))
	}
	for state, orders := range states {
		if err := t.Advance(ctx, db.AdvanceParams{State: state, CaseID: t.c.CaseID, Orders: orders}); err != nil {
			return err
		}
	}
	_, err = t.OpenAttempts(ctx, rows)
	return err
}
