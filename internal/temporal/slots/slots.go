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
		ActivitySlotSupplier: timedSlotSupplier{make(chan struct{}, atOnce), longest},
		WorkflowSlotSupplier: fixed, LocalActivitySlotSupplier: fixed, NexusSlotSupplier: fixed, SessionActivitySlotSupplier: fixed,
	})
}

// A timedSlotSupplier is a [worker.SlotSupplier] whose slots are freed when their activity ends or has run for
// longest, whichever is first.
type timedSlotSupplier struct {
	taken   chan struct{}
	longest time.Duration
}

// A releaseFunc frees a slot. Only its first call does anything.
type releaseFunc func()

func (s timedSlotSupplier) permit() *worker.SlotPermit {
	return &worker.SlotPermit{UserData: releaseFunc(sync.OnceFunc(func() { <-s.taken }))}
}

func (s timedSlotSupplier) ReserveSlot(ctx context.Context, _ worker.SlotReservationInfo) (*worker.SlotPermit, error) {
	select {
	case s.taken <- struct{}{}:
		return s.permit(), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// TryReserveSlot is for activities that skip the queue, which none of these may.
func (timedSlotSupplier) TryReserveSlot(worker.SlotReservationInfo) *worker.SlotPermit { return nil }

func (s timedSlotSupplier) MarkSlotUsed(info worker.SlotMarkUsedInfo) {
	time.AfterFunc(s.longest, info.Permit().UserData.(releaseFunc))
}

func (timedSlotSupplier) ReleaseSlot(info worker.SlotReleaseInfo) {
	info.Permit().UserData.(releaseFunc)()
}

// MaxSlots says that there is no limit.
func (timedSlotSupplier) MaxSlots() int { return 0 }
