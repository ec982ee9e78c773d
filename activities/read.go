package activities

import (
	"context"
	"time"

	"go.temporal.io/sdk/activity"

	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/intake/llm"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

// read reads the report. If a first plan is next it goes straight on to that, since somebody is waiting,
// with the orders that no notice has told us of.
func (c Config) read(ctx context.Context, id step.CaseID) (step.Standing, error) {
	suggestion, err := c.suggest(ctx, id)
	if err != nil {
		return step.Standing{}, err
	}
	standing, err := c.Cases.Read(ctx, id, suggestion)
	if err != nil || !standing.ToPlan || standing.State != step.Reading {
		return standing, err
	}
	// A slow order system does not hold the plan up: every fix is checked against it again.
	briefly, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if err := c.Mirror.ReadChanges(briefly); err != nil {
		activity.GetLogger(ctx).Warn("planning on the orders as they were last read", "error", err)
	}
	return c.Cases.Plan(ctx, id)
}

// suggest asks the model only about what the rules cannot read. Its failure is not the activity's: the
// SDK has retried already, and the worker is better served by the form than by waiting.
func (c Config) suggest(ctx context.Context, id step.CaseID) (cases.Suggestion, error) {
	if c.Model == nil {
		return cases.Suggestion{}, nil
	}
	unread, err := c.Cases.Unread(ctx, id)
	if err != nil || unread.Sentence == "" {
		return cases.Suggestion{}, err
	}
	facts, err := llm.Propose(ctx, c.Model, unread.Kitchen, unread.Sentence, unread.SaidAt)
	if err != nil {
		activity.GetLogger(ctx).Error("the model was of no help", "error", err)
	}
	return cases.Suggestion{Sentence: unread.Sentence, Facts: facts}, nil
}
