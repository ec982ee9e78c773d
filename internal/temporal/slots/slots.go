// Package slots lets a worker begin only a few activities at a time, so that a long queue leaves
// the processors some room. One that takes long is waiting for the network, and no longer counts: a
// fixed number of slots would let a silent order system hold up every message behind it.
package slots

import (
	"context"
	"sync"
	"time"

	"go.temporal.io/sdk/worker"
)

// Tuner returns a worker's tuner that begins atOnce activities, each of which counts for at most longest.
func Tuner(atOnce int, longest time.Duration) (worker.WorkerTuner, error) {
	fixed, err := worker.NewFixedSizeSlotSupplier(atOnce)
	if err != nil {
		return nil, err
	}
	return worker.NewCompositeTuner(worker.CompositeTunerOptions{
		ActivitySlotSupplier: turnstile{make(chan struct{}, atOnce), longest},
		WorkflowSlotSupplier: fixed, LocalActivitySlotSupplier: fixed, NexusSlotSupplier: fixed, SessionActivitySlotSupplier: fixed,
	})
}

type turnstile struct {
	inside  chan struct{}
	longest time.Duration
}

// A leave gives a place up. Only its first call does anything.
type leave func()

func (t turnstile) permit() *worker.SlotPermit {
	return &worker.SlotPermit{UserData: leave(sync.OnceFunc(func() { <-t.inside }))}
}

func (t turnstile) ReserveSlot(ctx context.Context, _ worker.SlotReservationInfo) (*worker.SlotPermit, error) {
	select {
	case t.inside <- struct{}{}:
		return t.permit(), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// TryReserveSlot is for activities that skip the queue, which none of these may.
func (turnstile) TryReserveSlot(worker.SlotReservationInfo) *worker.SlotPermit { return nil }

func (t turnstile) MarkSlotUsed(info worker.SlotMarkUsedInfo) {
	time.AfterFunc(t.longest, info.Permit().UserData.(leave))
}

func (turnstile) ReleaseSlot(info worker.SlotReleaseInfo) { info.Permit().UserData.(leave)() }

// MaxSlots says that there is no limit.
func (turnstile) MaxSlots() int { return 0 }
