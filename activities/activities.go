// Package activities holds the steps of a case that have effects. Each joins the database's
// transactions to one outside system, and may run twice without harm.
package activities

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"

	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/channel"
	"github.com/promisepatch/promisepatch/internal/imports"
	"github.com/promisepatch/promisepatch/internal/link"
	"github.com/promisepatch/promisepatch/internal/mirror"
	"github.com/promisepatch/promisepatch/internal/model"
	"github.com/promisepatch/promisepatch/internal/orders"
	"github.com/promisepatch/promisepatch/internal/problem"
	"github.com/promisepatch/promisepatch/internal/step"
)

// Config is what the activities reach.
type Config struct {
	Desk   *cases.Desk
	Dock   imports.Dock
	Orders orders.System
	Mirror *mirror.Mirror
	Post   channel.Post
	Model  model.Model // nil unless one is configured
	Links  link.Signer
}

// Register adds the case's activities to a worker.
func Register(w worker.ActivityRegistry, c Config) {
	register(w, step.ReviewCase, c.Desk.Review)
	register(w, step.ReadReport, c.read)
	register(w, step.MakePlan, c.Desk.Plan)
	register(w, step.LapsePlan, c.Desk.Lapse)
	register(w, step.ReviewBatch, c.Desk.ReviewBatch)
	register(w, step.AlertOwners, c.alertOwners)

	register(w, step.AskCustomer, c.sender(step.Question))
	register(w, step.HearAnswer, c.Desk.Hear)
	register(w, step.PromptCustomer, c.sender(step.Prompt))
	register(w, step.RemindCustomer, c.sender(step.Reminder))
	register(w, step.Revalidate, c.revalidate)
	register(w, step.AmendOrder, c.amend)
	register(w, step.NotifyCustomer, c.sender(step.Notice))

	register(w, step.AdvanceImport, c.Dock.Advance)
}

func register[In, Out any](w worker.ActivityRegistry, name step.Activity[In, Out], fn func(context.Context, In) (Out, error)) {
	w.RegisterActivityWithOptions(func(ctx context.Context, in In) (Out, error) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		go beat(ctx)
		out, err := fn(ctx, in)
		// Only a workflow that somebody else started can name a case that does not exist.
		if p, ok := errors.AsType[*problem.Error](err); ok && p.Kind == problem.NotFound {
			return out, temporal.NewNonRetryableApplicationError(p.Detail, string(p.Code), nil)
		}
		return out, err
	}, activity.RegisterOptions{Name: string(name)})
}

// beat lets a long activity run, while one whose worker was killed is soon tried again.
func beat(ctx context.Context) {
	tick := time.NewTicker(step.HeartbeatTimeout / 4)
	defer tick.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
			activity.RecordHeartbeat(ctx)
		}
	}
}
