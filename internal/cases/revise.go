package cases

import (
	"cmp"
	"context"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// Revise changes the kitchen's records, and has the cases follow in the same transaction. An open
// question needs no telling, since the ten checks will find its yes stale; an agreed swap is past them.
// It returns what change returned when it first ran for the caller's key.
func Revise[Request any](ctx context.Context, d *Desk, by Caller, request Request, change func(q *db.Queries, now time.Time) (string, error)) (string, error) {
	return transact(ctx, d, func(t tx) (string, error) {
		if err := kitchen.BeginRevision(ctx, t.Queries, t.now); err != nil {
			return "", err
		}
		return once(ctx, t, by, request, func() (string, error) {
			result, err := change(t.Queries, t.now)
			if err != nil {
				return "", err
			}
			if err := t.reviewAgreements(ctx); err != nil {
				return "", err
			}
			return result, cmp.Or(t.RingHeldMessages(ctx), t.RingPlanningCases(ctx)) // the quiet hours may have changed
		})
	})
}

// Once runs a transaction that moves no case on, unless it has already run for the caller's key.
func Once[Request any](ctx context.Context, d *Desk, by Caller, request Request, write func(q *db.Queries, now time.Time) (string, error)) (string, error) {
	return transact(ctx, d, func(t tx) (string, error) {
		return once(ctx, t, by, request, func() (string, error) { return write(t.Queries, t.now) })
	})
}

func (t tx) reviewAgreements(ctx context.Context) error {
	ids, err := t.AgreedOrders(ctx)
	if err != nil {
		return err
	}
	orders, err := kitchen.Orders(ctx, t.Queries, ids...)
	if err != nil {
		return err
	}
	agreed := make(map[engine.OrderID]engine.Order, len(orders))
	for _, order := range orders {
		agreed[order.ID] = order
	}
	return t.holdBrokenAgreements(ctx, agreed)
}
