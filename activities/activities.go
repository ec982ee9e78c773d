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

	"github.com/promisepatch/promisepatch/internal/app/metrics"
	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/intake/llm"
	"github.com/promisepatch/promisepatch/internal/kitchen/edit/imports"
	"github.com/promisepatch/promisepatch/internal/messaging"
	"github.com/promisepatch/promisepatch/internal/messaging/link"
	"github.com/promisepatch/promisepatch/internal/orders"
	"github.com/promisepatch/promisepatch/internal/orders/mirror"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// Config is what the activities reach.
type Config struct {
	Cases    *cases.Service
	Importer imports.Importer
	Orders   orders.System
	Mirror   *mirror.Mirror
	Sender   messaging.Sender
	Model    llm.Model // nil unless one is configured
	Links    link.Signer
	Metrics  *metrics.Metrics
	// AlertPause is how long new needs gather after an owner has been told of some.
	AlertPause time.Duration
}

// Register adds the case's activities to a worker.
func Register(w worker.ActivityRegistry, c Config) {
	r := registry{w, c.Metrics}
	register(r, step.ReviewCase, c.Cases.Review)
	register(r, step.ReadReport, c.read)
	register(r, step.MakePlan, c.Cases.Plan)
	register(r, step.LapsePlan, c.Cases.Lapse)
	register(r, step.ReviewBatch, c.Cases.ReviewBatch)
	register(r, step.AlertOwners, c.alertOwners)

	register(r, step.AskCustomer, c.sender(step.Question))
	register(r, step.HearAnswer, c.Cases.Hear)
	register(r, step.PromptCustomer, c.sender(step.Prompt))
	register(r, step.RemindCustomer, c.sender(step.Reminder))
	register(r, step.Revalidate, c.revalidate)
	register(r, step.AmendOrder, c.amend)
	register(r, step.NotifyCustomer, c.sender(step.Notice))

	register(r, step.AdvanceImport, c.Importer.Advance)
}

type registry struct {
	worker.ActivityRegistry
	metrics *metrics.Metrics
}

func register[In, Out any](r registry, name step.Activity[In, Out], fn func(context.Context, In) (Out, error)) {
	r.RegisterActivityWithOptions(func(ctx context.Context, in In) (Out, error) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		go beat(ctx)
		began := time.Now()
		out, err := fn(ctx, in)
		r.metrics.Step(string(name), err != nil, time.Since(began))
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
