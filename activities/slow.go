package activities

import (
	"context"
	"sync"
	"time"

	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

// slowAfter is how long an order system may take before staff are shown that an order is waiting for it.
const slowAfter = 3 * time.Second

// watched makes calls to the order system. While they drag on, their order waits visibly, and goes to
// the owner on time. They are not cut short for that: a write may still land, and must be heard of.
func (c Config) watched(ctx context.Context, id step.AttemptID, calls func() error) error {
	done, tick := make(chan struct{}), time.NewTicker(slowAfter)
	defer tick.Stop()
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-tick.C:
				_, _ = c.Cases.Stalled(ctx, id) // the next tick tries again
			}
		}
	})
	defer watcher.Wait()
	defer close(done)
	return calls()
}

// stalled returns the order system's failure, for Temporal to try again, unless the order can wait no longer.
func (c Config) stalled(ctx context.Context, id step.AttemptID, failure error) (step.Progress, error) {
	at, err := c.Cases.Stalled(ctx, id)
	if err == nil && at.Needs != step.Checks && at.Needs != step.Write {
		return at, nil
	}
	return at, failure
}
