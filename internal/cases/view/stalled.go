package view

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases/state"
)

// A Stall is an order's wait for an order system that is down or slow.
type Stall struct {
	Since time.Time `json:"since"`
	Until time.Time `json:"until"` // when it goes to the owner
}

// A StalledOrder is one that is waiting for the order system.
type StalledOrder struct {
	Case     engine.CaseID  `json:"case"`
	Order    engine.OrderID `json:"order"`
	Customer string         `json:"customer"`
	Stall
}

// StalledOrders returns the orders that are waiting for the order system, the most urgent first.
func (r *Reader) StalledOrders(ctx context.Context) ([]StalledOrder, error) {
	return read(ctx, r, func(t tx) ([]StalledOrder, error) { return t.stalledOrders(ctx) })
}

func (t tx) stalledOrders(ctx context.Context) ([]StalledOrder, error) {
	attempts, err := t.StalledAttempts(ctx)
	all := make([]StalledOrder, len(attempts))
	for i, a := range attempts {
		all[i] = StalledOrder{a.CaseID, a.OrderID, a.Proposal.Customer, Stall{a.StalledAt.UTC(), state.WaitsUntil(a.Proposal, a.OpenedAt).UTC()}}
	}
	slices.SortFunc(all, func(a, b StalledOrder) int { return cmp.Or(a.Until.Compare(b.Until), cmp.Compare(a.Order, b.Order)) })
	return all, err
}
