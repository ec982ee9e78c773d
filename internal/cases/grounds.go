package cases

import (
	"context"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/gate"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// planAndKeepGrounds records which rules a plan was made with and, in the first round, what the gate
// needs to make it again. A look that comes to the same plan by the same rules writes nothing.
func (t *caseTx) planAndKeepGrounds(ctx context.Context, k engine.Kitchen, only []engine.OrderID) (engine.Plan, error) {
	request := t.request(t.c, only)
	if t.c.Round == 0 {
		request.Excerpt = gate.MostOrders
	}
	plan, err := k.Plan(request)
	if err != nil {
		return plan, err
	}
	row := db.SaveGroundsParams{CaseID: t.c.CaseID, Round: t.c.Round, PlanID: plan.ID, Rules: gate.Digest(k.Catalog)}
	if kept, err := t.RulesOfPlan(ctx, row.CaseID, row.PlanID); !store.IsMissing(err) && (err != nil || kept.PlanID == row.PlanID && kept.Rules == row.Rules) {
		return plan, err
	}
	if t.c.Round == 0 {
		row.Grounds = new(gate.GroundsOf(request, plan.Excerpt))
	}
	return plan, t.SaveGrounds(ctx, row)
}

// rulesOf returns the hash of the rules that a plan was made with, or nothing if the case has no plan yet.
func (t tx) rulesOf(ctx context.Context, id engine.CaseID, plan engine.PlanID) (engine.Digest, error) {
	row, err := t.RulesOfPlan(ctx, id, plan)
	if store.IsMissing(err) {
		return "", nil
	}
	return row.Rules, err
}
