package cases

import (
	"context"
	"errors"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// An offer is a plan, and the kitchen that it was made on.
type offer struct {
	engine.Plan
	kitchen engine.Kitchen
}

// refresh is replan, unless the case has nothing that awaits a plan or a confirmation.
func (t *caseTx) refresh(ctx context.Context) (offer, error) {
	if t.c.Phase != db.PhaseRecorded {
		return offer{}, nil
	}
	if t.c.Planned && t.c.ConfirmBy == nil {
		if again, err := t.OrdersToPlan(ctx, t.c.CaseID); err != nil || len(again) == 0 {
			return offer{}, err
		}
	}
	return t.replan(ctx)
}

// replan plans on the kitchen as it is now, and makes that the plan on offer. The first round is
// about every order; a later one only about those that have joined since, or that a stale yes or a
// correction has reopened.
func (t *caseTx) replan(ctx context.Context) (offer, error) {
	k, err := kitchen.Whole(ctx, t.Queries)
	if err != nil {
		return offer{}, err
	}
	var plan engine.Plan
	if t.c.Round == 0 {
		plan, err = t.planAll(ctx, k)
	} else if plan, err = t.planAgain(ctx, k); err == nil {
		t.c.Untouched, err = t.CountUntouched(ctx, t.c.CaseID)
	}
	if err != nil {
		return offer{}, err
	}
	t.c.Planned, t.c.Doubts = true, plan.Doubts
	return offer{plan, k}, t.putOnOffer(ctx, plan, k.Settings)
}

func (t tx) request(c db.Case, only []engine.OrderID) engine.Request {
	return engine.Request{Case: c.CaseID, Impact: c.Impact, Now: t.now, Round: c.Round, Only: only, ForOwner: c.HandedOver, ClearedNotes: c.ClearedNotes}
}

func (t *caseTx) planAll(ctx context.Context, k engine.Kitchen) (engine.Plan, error) {
	plan, err := t.planAndKeepGrounds(ctx, k, t.c.OnlyOrders)
	if err != nil {
		return plan, err
	}
	if !t.c.Planned && len(plan.Orders) == 0 {
		if err := t.checkOrdersAreCurrent(ctx); err != nil {
			return plan, err
		}
	}
	t.c.Untouched, t.c.Advice = plan.Untouched, plan.Advice
	if err := t.watchFirstPlan(k, plan); err != nil {
		return plan, err
	}
	if plan.ID == t.c.PlanID {
		return plan, nil
	}
	rows := make([]db.AddProposalsParams, len(plan.Orders))
	for i, p := range plan.Orders {
		rows[i] = db.AddProposalsParams{CaseID: t.c.CaseID, OrderID: p.Order, Position: i, State: db.OrderPlanned, Proposal: p}
	}
	if err := t.DropProposals(ctx, t.c.CaseID); err != nil {
		return plan, err
	}
	_, err = t.AddProposals(ctx, rows)
	return plan, err
}

// checkOrdersAreCurrent keeps a case from settling for good as "threatens nobody" on orders that have
// not been read, or not lately. A plan that does threaten somebody stays open to what is read later.
func (t tx) checkOrdersAreCurrent(ctx context.Context) error {
	k, err := t.Kitchen(ctx)
	if err == nil && (k.OrdersReadAt == nil || t.now.Sub(*k.OrdersReadAt) > 2*time.Minute) {
		return errors.New("waiting for the orders to be read")
	}
	return err
}

// planAgain clears the orders that are no longer threatened, hands those with no fix to the owner at
// once, and returns a plan for the rest. To an order that the case has not yet taken charge of,
// nothing happens until that plan is confirmed.
func (t *caseTx) planAgain(ctx context.Context, k engine.Kitchen) (engine.Plan, error) {
	id := t.c.CaseID
	rows, err := t.OrdersToPlan(ctx, id)
	if err != nil || len(rows) == 0 {
		return engine.Plan{}, err
	}
	orders := make([]engine.OrderID, len(rows))
	for i, row := range rows {
		orders[i] = row.OrderID
	}
	plan, err := t.planAndKeepGrounds(ctx, k, orders)
	if err != nil {
		return plan, err
	}
	if err := t.saveProposals(ctx, plan.Orders); err != nil {
		return plan, err
	}
	verdicts := map[engine.OrderID]engine.Verdict{}
	for _, p := range plan.Orders {
		verdicts[p.Order] = p.Verdict
	}
	var cleared, dropped, forOwner []engine.OrderID
	for _, row := range rows {
		switch verdict, threatened := verdicts[row.OrderID]; {
		case !threatened && row.InCharge:
			cleared = append(cleared, row.OrderID)
		case !threatened:
			dropped = append(dropped, row.OrderID)
		case verdict == engine.Owner && row.InCharge:
			forOwner = append(forOwner, row.OrderID)
		}
	}
	if err := t.clear(ctx, id, cleared...); err != nil {
		return plan, err
	}
	if err := t.ForgetUntouched(ctx, id, db.Texts(dropped...)); err != nil {
		return plan, err
	}
	if err := t.release(ctx, id, db.OrderCleared, dropped...); err != nil || len(forOwner) == 0 {
		return plan, err
	}
	if err := t.escalate(ctx, id, "", forOwner...); err != nil {
		return plan, err
	}
	return t.planAgain(ctx, k) // the same fixes, under the id that they have alone
}

func (t *caseTx) saveProposals(ctx context.Context, proposals []engine.Proposal) error {
	rows := make([]db.ProposeAgainParams, len(proposals))
	for i, p := range proposals {
		rows[i] = db.ProposeAgainParams{CaseID: t.c.CaseID, OrderID: p.Order, Proposal: p}
	}
	return store.Run(t.ProposeAgain(ctx, rows))
}

// putOnOffer keeps the time by which an earlier offer had to be confirmed, so that a plan which keeps
// changing still reaches the owner.
func (t *caseTx) putOnOffer(ctx context.Context, plan engine.Plan, settings engine.Settings) error {
	if t.c.ConfirmBy != nil && plan.ID == t.c.PlanID {
		return nil
	}
	if err := t.EndOffer(ctx, t.c.CaseID, db.PlanSuperseded); err != nil {
		return err
	}
	if len(plan.Orders) == 0 {
		t.c.ConfirmBy = nil
		if t.c.Round == 0 {
			t.c.PlanID = ""
		}
		return nil
	}
	if t.c.PlanID = plan.ID; t.c.ConfirmBy == nil {
		t.c.ConfirmBy = new(t.now.Add(settings.ConfirmWindow))
		if err := t.OwePlanAlert(ctx, t.c.CaseID, t.c.Round); err != nil {
			return err
		}
	}
	seen, err := t.OutlineLastSeen(ctx, t.c.CaseID)
	if err != nil {
		return err
	}
	row := db.OfferPlanParams{PlanID: plan.ID, CaseID: t.c.CaseID, ConfirmBy: *t.c.ConfirmBy, Outline: outlineOf(plan)}
	if len(seen) > 0 {
		row.Changes = changesBetween(seen[0], row.Outline)
	}
	if err := t.OfferPlan(ctx, row); err != nil {
		return err
	}
	return t.auditCase(ctx, t.c.CaseID, entry{db.EventOffered, byRules, string(plan.ID)})
}

func (t *caseTx) endOffer(ctx context.Context, as db.PlanState) error {
	t.c.ConfirmBy, t.c.Doubts = nil, nil
	t.c.Round++
	if err := t.ForgetOutlines(ctx, t.c.CaseID); err != nil {
		return err
	}
	return t.EndOffer(ctx, t.c.CaseID, as)
}

func split(proposals []engine.Proposal) (forOwner, fixable []engine.Proposal) {
	for _, p := range proposals {
		if p.Verdict == engine.Owner {
			forOwner = append(forOwner, p)
		} else {
			fixable = append(fixable, p)
		}
	}
	return forOwner, fixable
}

func ordersOf(proposals []engine.Proposal) []engine.OrderID {
	ids := make([]engine.OrderID, len(proposals))
	for i, p := range proposals {
		ids[i] = p.Order
	}
	return ids
}
