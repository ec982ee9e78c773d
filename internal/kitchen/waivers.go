package kitchen

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// Waive adds to what the owner has waived for a line, for as long as it is made as it is now.
func Waive(ctx context.Context, q *db.Queries, order engine.OrderID, line *engine.Line, more engine.Waiver) error {
	if line.Waiver != nil {
		more = engine.Waiver{Goods: slices.Concat(line.Waiver.Goods, more.Goods), Machines: slices.Concat(line.Waiver.Machines, more.Machines)}
	}
	line.Waiver = &more
	return q.SaveWaiver(ctx, db.SaveWaiverParams{OrderID: order, LineID: line.ID, MadeAs: waiverKey(*line), Waiver: more})
}

func addWaivers(ctx context.Context, q *db.Queries, ids []string, byID map[engine.OrderID]*engine.Order) error {
	waivers, err := q.Waivers(ctx, ids)
	for _, w := range waivers {
		if line := Line(byID[w.OrderID], w.LineID); line != nil && waiverKey(*line) == w.MadeAs {
			line.Waiver = &w.Waiver
		}
	}
	return err
}

// waiverKey identifies a line's quantity and recipe, so that its waiver lapses when either changes.
func waiverKey(line engine.Line) string {
	return fmt.Sprint(line.Quantity, " ", engine.Fold(cmp.Or(string(line.Recipe), line.Item)))
}
