package cases

import (
	"context"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// A TillTick is the word of staff that the till now has a line as this recipe.
type TillTick struct {
	Recipe engine.Name `json:"recipe"`
}

// TickTill ticks off a change in the till, provided that it is still the one that staff were shown.
func (d *Service) TickTill(ctx context.Context, by staff.Actor, id engine.OrderID, lineID engine.LineID, tick TillTick) error {
	if err := by.May(staff.Work); err != nil {
		return err
	}
	return d.do(ctx, func(t tx) error {
		order, line, err := t.takeLine(ctx, id, lineID)
		if err != nil {
			return err
		}
		if line.Recipe != tick.Recipe {
			return problem.New(problem.Conflict, "order_moved", "That line is now made as something else. Look again before you change the till.")
		}
		catalog, err := kitchen.Catalog(ctx, t.Queries)
		if err != nil {
			return err
		}
		changes, err := kitchen.TillChanges(ctx, t.Queries, catalog, order)
		if err != nil || !slices.ContainsFunc(changes, func(c kitchen.TillChange) bool { return c.Line == lineID }) {
			return err
		}
		if err := t.SaveTillLine(ctx, db.SaveTillLineParams{OrderID: id, LineID: lineID, Recipe: line.Recipe}); err != nil {
			return err
		}
		return t.auditOrders(ctx, "", entry{db.EventTillChanged, by.Name(), string(lineID)}, id)
	})
}
