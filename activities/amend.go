package activities

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

var errUncertain = errors.New("the order does not show the change yet")

// revalidate reads the order from the order system itself, and then runs the ten checks.
func (c Config) revalidate(ctx context.Context, id step.AttemptID) (step.Progress, error) {
	order, isWritten, err := c.Cases.Target(ctx, id)
	if err != nil {
		return step.Progress{}, err
	}
	var etag string
	if isWritten {
		if err := c.watched(ctx, id, func() (err error) {
			etag, err = c.Mirror.Read(ctx, order)
			return err
		}); err != nil {
			return c.stalled(ctx, id, fmt.Errorf("reading the order: %w", err))
		}
	}
	return c.Cases.Revalidate(ctx, id, etag)
}

// amend writes once and reads back. Whenever the outcome is uncertain it fails, and Temporal's next
// try finds the checks used up: so every retry begins by reading the order back and checking again.
func (c Config) amend(ctx context.Context, id step.AttemptID) (step.Progress, error) {
	amendment, err := c.Cases.BeginWrite(ctx, id)
	if err == nil && amendment == nil {
		if at, err := c.revalidate(ctx, id); err != nil || at.Needs != step.Write {
			return at, err
		}
		amendment, err = c.Cases.BeginWrite(ctx, id)
	}
	if err != nil || amendment == nil {
		return step.Progress{}, cmp.Or(err, errUncertain)
	}

	var answer error
	if err := c.watched(ctx, id, func() error {
		answer = c.Orders.Amend(ctx, *amendment)
		_, err := c.Mirror.Read(ctx, amendment.Order)
		return err
	}); err != nil {
		return c.stalled(ctx, id, fmt.Errorf("reading the order back: %w", err))
	}
	at, err := c.Cases.EndWrite(ctx, id, answer)
	if err == nil && at.Needs == step.Write {
		return at, errors.Join(errUncertain, answer)
	}
	return at, err
}
