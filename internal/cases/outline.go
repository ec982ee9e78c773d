package cases

import (
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

func outlineOf(plan engine.Plan) db.Outline {
	outline := make(db.Outline, len(plan.Orders))
	for i, p := range plan.Orders {
		var fixes []string
		for _, fix := range p.Fixes {
			if fix.Recipe != "" {
				fixes = append(fixes, string(fix.Recipe))
			}
			if fix.Machine != "" {
				fixes = append(fixes, "the "+string(fix.Machine))
			}
		}
		outline[i] = db.Proposed{Order: p.Order, Customer: p.Customer, Version: p.Basis.Version, Verdict: p.Verdict, Reason: p.Reason, Fix: strings.Join(fixes, ", ")}
	}
	return outline
}

func changesBetween(was, now db.Outline) (changes []db.PlanChange) {
	gone := make(map[engine.OrderID]*db.Proposed, len(was))
	for i := range was {
		gone[was[i].Order] = &was[i]
	}
	for i := range now {
		if before := gone[now[i].Order]; before == nil || *before != now[i] {
			changes = append(changes, db.PlanChange{Was: before, Now: &now[i]})
		}
		delete(gone, now[i].Order)
	}
	for _, p := range was {
		if before := gone[p.Order]; before != nil {
			changes = append(changes, db.PlanChange{Was: before})
		}
	}
	return changes
}
