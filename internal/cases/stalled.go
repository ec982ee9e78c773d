package cases

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

// The owner gets an order that the order system holds up half-way to its start, but within these
// bounds before it. The least is more than the longest pause between two tries.
const leastWarning, mostWarning = 30 * time.Second, 15 * time.Minute

// A Stall is an order's wait for an order system that is down or slow.
type Stall struct {
	Since time.Time `json:"since"`
	Until time.Time `json:"until"` // when it goes to the owner
}

// waitsUntil is when an attempt stops waiting for the order system.
func waitsUntil(a db.Attempt) time.Time {
	neededBy := a.Proposal.NeededBy
	if isOwners(a) { // she has it already, and its work is held
		return neededBy
	}
	return neededBy.Add(-min(max(neededBy.Sub(a.OpenedAt)/2, leastWarning), mostWarning))
}

// Stalled records that the order system has failed an attempt, or is keeping it waiting. In the end
// the order goes to the owner, while she can still decide before its work starts.
func (d *Service) Stalled(ctx context.Context, id step.AttemptID) (step.Progress, error) {
	return d.onAttempt(ctx, id, func(t *attemptTx) error { return t.stall(ctx) })
}

func (t *attemptTx) stall(ctx context.Context) error {
	switch isLive, hasTime := t.a.State == db.AttemptOpen || t.a.State == db.AttemptWriting, t.now.Before(waitsUntil(t.a)); {
	case !isLive, t.a.Abandoned, hasTime && t.a.StalledAt != nil:
		return nil
	case hasTime:
		t.a.StalledAt = &t.now
		return t.audit(ctx, entry{db.EventStalled, byRules, ""})
	case t.a.Writes == 0:
		return t.end(ctx, db.EndOrderSystem)
	}
	return t.abandon(ctx)
}

// A StalledOrder is one that is waiting for the order system.
type StalledOrder struct {
	Case     engine.CaseID  `json:"case"`
	Order    engine.OrderID `json:"order"`
	Customer string         `json:"customer"`
	Stall
}

// StalledOrders returns the orders that are waiting for the order system, the most urgent first.
func (d *Service) StalledOrders(ctx context.Context) ([]StalledOrder, error) {
	return transact(ctx, d, func(t tx) ([]StalledOrder, error) { return t.stalledOrders(ctx) })
}

func (t tx) stalledOrders(ctx context.Context) ([]StalledOrder, error) {
	attempts, err := t.StalledAttempts(ctx)
	all := make([]StalledOrder, len(attempts))
	for i, a := range attempts {
		all[i] = StalledOrder{a.CaseID, a.OrderID, a.Proposal.Customer, Stall{a.StalledAt.UTC(), waitsUntil(a).UTC()}}
	}
	slices.SortFunc(all, func(a, b StalledOrder) int { return cmp.Or(a.Until.Compare(b.Until), cmp.Compare(a.Order, b.Order)) })
	return all, err
}
