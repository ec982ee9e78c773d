package kitchen

import (
	"context"
	"slices"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// Uncovered returns the orders that cannot be made and that no case has or is planning for. While a case awaits
// its first plan it is not known which orders it will take, so none is returned. The kitchen needs its open
// orders, but no customers.
func Uncovered(ctx context.Context, q *db.Queries, k engine.Kitchen, now time.Time) ([]engine.Trouble, error) {
	if planning, err := q.IsAnyCaseUnplanned(ctx); planning || err != nil {
		return nil, err
	}
	rows, err := q.OrdersInCases(ctx)
	if err != nil {
		return nil, err
	}
	covered := make(map[engine.OrderID]bool, len(rows))
	for _, row := range rows {
		covered[row.OrderID] = true
	}
	troubles, err := k.Troubles(now)
	return slices.DeleteFunc(troubles, func(t engine.Trouble) bool { return covered[t.Order] }), err
}
