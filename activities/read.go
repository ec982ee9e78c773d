package activities

import (
	"context"
	"time"

	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/cases/state"
	"github.com/promisepatch/promisepatch/internal/intake/llm"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

// ReadReport reads the report. If a first plan is next it goes straight on to that, since somebody is waiting,
// with the orders that no notice has told us of.
func (a Activities) ReadReport(ctx context.Context, id step.CaseID) (step.CaseProgress, error) {
	suggestion, err := a.suggest(ctx, id)
	if err != nil {
		return step.CaseProgress{}, err
	}
	progress, err := a.Cases.ReadReport(ctx, id, suggestion)
	if err != nil || !progress.NeedsPlan || progress.Status != state.CaseReading {
		return progress, err
	}
	// A slow order system does not hold the plan up: every fix is checked against it again.
	briefly, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if err := a.Mirror.ReadChanges(briefly); err != nil {
		a.Log.Info("planning on the orders as they were last read", zap.Error(err))
	}
	return a.Cases.MakePlan(ctx, id)
}

// suggest asks the model only about what the rules cannot read. Its failure is not the activity's: the
// SDK has retried already, and the worker is better served by the form than by waiting.
func (a Activities) suggest(ctx context.Context, id step.CaseID) (cases.Suggestion, error) {
	if a.Model == nil {
		return cases.Suggestion{}, nil
	}
	unread, err := a.Cases.UnreadReport(ctx, id)
	if err != nil || unread.Sentence == "" {
		return cases.Suggestion{}, err
	}
	facts, err := llm.Propose(ctx, a.Model, unread.Kitchen, unread.Sentence, unread.SaidAt)
	if err != nil {
		a.Log.Warn("the model was of no help", zap.Error(err))
	}
	return cases.Suggestion{Sentence: unread.Sentence, Facts: facts}, nil
}
