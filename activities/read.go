package activities

import (
	"context"
	"time"

	"go.temporal.io/sdk/activity"

	"github.com/promisepatch/promisepatch/internal/step"
)

// read reads the report and, if a first plan is next, the orders that no notice has told us of. A
// slow order system does not hold the plan up: every fix is checked against it again.
func (c Config) read(ctx context.Context, id step.CaseID) (step.Standing, error) {
	standing, err := c.Desk.Read(ctx, id)
	if err == nil && standing.ToPlan && standing.State == step.Reading {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		if err := c.Mirror.ReadChanges(ctx); err != nil {
			activity.GetLogger(ctx).Warn("planning on the orders as they were last read", "error", err)
		}
	}
	return standing, err
}
