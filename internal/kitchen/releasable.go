package kitchen

import (
	"context"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// Held is an order that waits for the owner's decision.
type Held = db.UndecidedAmongRow

// Releasable returns the orders that wait for the owner and that can all be made as ordered now, the most urgent
// first. The kitchen needs its open orders, but no customers.
func Releasable(ctx context.Context, q *db.Queries, k engine.Kitchen, now time.Time) ([]Held, error) {
	if held, err := q.CountEscalations(ctx); held == 0 || err != nil {
		return nil, err
	}
	orders, err := k.Makeable(now)
	if err != nil {
		return nil, err
	}
	return q.UndecidedAmong(ctx, db.Texts(orders...))
}
