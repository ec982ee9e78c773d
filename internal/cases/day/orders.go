package day

import (
	"context"
	"time"

	"github.com/promisepatch/promisepatch/internal/cases/view"
	"github.com/promisepatch/promisepatch/internal/kitchen"
)

// OrderSystem is how the order system is keeping up.
type OrderSystem struct {
	ReadAt   *time.Time `json:"read_at"` // when the last whole poll began
	IsBehind bool       `json:"behind"`  // which is so long ago that orders may be missing or out of date
	// Stalled counts the orders that are waiting for it, and Orders has the first few to go to the owner.
	Stalled int                 `json:"stalled"`
	Orders  []view.StalledOrder `json:"orders"`
}

// Till is what staff have yet to change in the shop's own till.
type Till struct {
	Total   int                  `json:"total"`
	Changes []kitchen.TillChange `json:"changes"` // the first that are due
}

const (
	behindAfter     = 2 * time.Minute
	mostStalled     = 5
	mostTillChanges = 20
)

func (b *Board) orderSystem(ctx context.Context) (OrderSystem, error) {
	readAt, err := b.store.OrdersReadAt(ctx)
	if err != nil {
		return OrderSystem{}, err
	}
	stalled, err := b.views.StalledOrders(ctx)
	return OrderSystem{
		ReadAt: readAt, IsBehind: readAt == nil || b.store.Now().Sub(*readAt) > behindAfter,
		Stalled: len(stalled), Orders: stalled,
	}, err
}
