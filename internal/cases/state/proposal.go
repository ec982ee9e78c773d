package state

import (
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/promisepatch/promisepatch/engine"
)

// What follows from an attempt's proposal, and never changes while it lasts.

// IsOwners reports whether a proposal is the owner's own decision, not a plan's.
func IsOwners(p engine.Proposal) bool { return p.Reason == engine.ReasonOwnersSwap || IsUndo(p) }

// IsUndo reports whether a proposal takes a swap back.
func IsUndo(p engine.Proposal) bool { return p.Reason == engine.ReasonAsOrdered }

// The owner gets an order that the order system holds up half-way to its start, but within these
// bounds before it. The least is more than the longest pause between two tries.
const leastWarning, mostWarning = 30 * time.Second, 15 * time.Minute

// WaitsUntil returns when an attempt stops waiting for the order system.
func WaitsUntil(p engine.Proposal, openedAt time.Time) time.Time {
	if IsOwners(p) { // she has the order already, and its work is held
		return p.NeededBy
	}
	return p.NeededBy.Add(-min(max(p.NeededBy.Sub(openedAt)/2, leastWarning), mostWarning))
}

// WriteKey returns the idempotency key of every write that one plan allows on one order.
func WriteKey(id engine.CaseID, order engine.OrderID, plan engine.PlanID) string {
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", id, order, plan))
	return fmt.Sprintf("promisepatch-%x", key[:16])
}
