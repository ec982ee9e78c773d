package cases

import (
	"context"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

// Lapse hands every order of a plan that nobody confirmed in time to the owner.
func (d *Service) Lapse(ctx context.Context, id engine.CaseID) (step.Standing, error) {
	return d.thenReview(ctx, id, func(t *caseTx) error {
		if t.c.ConfirmBy == nil || t.now.Before(*t.c.ConfirmBy) {
			return nil
		}
		offer, err := t.refresh(ctx)
		if err != nil || len(offer.Orders) == 0 {
			return err
		}
		if err := t.endOffer(ctx, db.PlanLapsed); err != nil {
			return err
		}
		covered, uncovered, err := t.coveredElsewhere(ctx, offer.Orders)
		if err != nil {
			return err
		}
		if err := t.release(ctx, id, db.OrderSuperseded, covered...); err != nil {
			return err
		}
		if err := t.escalate(ctx, id, db.EndUnconfirmed, uncovered...); err != nil {
			return err
		}
		return t.RingPlanningCases(ctx)
	})
}

// coveredElsewhere picks out the orders that another case already has for the very same trouble, so
// that a duplicate report which is left lying does not close a question that staff did approve.
func (t *caseTx) coveredElsewhere(ctx context.Context, proposals []engine.Proposal) (covered, uncovered []engine.OrderID, err error) {
	rows, err := t.ProposalsInCharge(ctx, db.Texts(ordersOf(proposals)...), t.c.CaseID)
	known := map[engine.OrderID][]trouble{}
	for _, row := range rows {
		known[row.OrderID] = troublesOf(row.Proposal)
	}
	for _, p := range proposals {
		if slices.ContainsFunc(troublesOf(p), func(t trouble) bool { return !slices.Contains(known[p.Order], t) }) {
			uncovered = append(uncovered, p.Order)
		} else {
			covered = append(covered, p.Order)
		}
	}
	return covered, uncovered, err
}

type trouble struct {
	line    engine.LineID
	short   engine.Name
	machine engine.MachineName
}

func troublesOf(p engine.Proposal) (all []trouble) {
	for _, threat := range p.Evidence {
		all = append(all, trouble{line: threat.Line}, trouble{line: threat.Line, machine: threat.Out})
		for _, s := range threat.Short {
			all = append(all, trouble{line: threat.Line, short: s.Ingredient})
		}
	}
	return all
}
