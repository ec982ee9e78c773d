package workflows

import (
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/promisepatch/promisepatch/internal/step"
)

// runCase lives from the report until nobody, the owner included, has anything left to decide.
func runCase(ctx workflow.Context, id step.CaseID) (step.Standing, error) {
	c := caseRun{id: id, crew: newCrew(ctx), batches: map[int]bool{}}
	err := c.take(ctx, step.ReadReport, "Read the report")
	for err == nil {
		if err = c.advance(ctx); err != nil {
			break
		}
		if c.idle() && c.Closed {
			return c.Standing, nil
		}
		if c.idle() && workflow.GetInfo(ctx).GetContinueAsNewSuggested() {
			return c.Standing, workflow.NewContinueAsNewError(ctx, step.CaseWorkflow, id)
		}
		err = c.awaitNews(ctx)
	}
	return c.Standing, err
}

type caseRun struct {
	step.Standing
	id      step.CaseID
	crew    *crew
	batches map[int]bool // those being carried out
}

// advance does all that can be done without waiting for anybody.
func (c *caseRun) advance(ctx workflow.Context) error {
	if c.Unread {
		if err := c.take(ctx, step.ReadReport, "Read the worker's answer"); err != nil {
			return err
		}
	}
	if c.ToPlan {
		if err := c.take(ctx, step.MakePlan, "Find the threatened orders and their fixes"); err != nil {
			return err
		}
	}
	c.crew.start(ctx, c.Attempts)
	for _, number := range c.Batches {
		c.startBatch(ctx, step.Batch{Case: c.id, Number: number})
	}
	return nil
}

// awaitNews waits for the doorbell or, while a plan is on offer, for its time to run out.
func (c *caseRun) awaitNews(ctx workflow.Context) error {
	news := func() bool { return c.crew.news }
	if c.ConfirmBy.IsZero() {
		if err := workflow.Await(ctx, news); err != nil {
			return err
		}
	} else if rung, err := awaitUntil(ctx, c.ConfirmBy, "Wait for staff to confirm the plan", news); err != nil {
		return err
	} else if !rung || workflow.Now(ctx).After(c.ConfirmBy) {
		c.crew.news = false
		return c.take(ctx, step.LapsePlan, "Hand the unconfirmed plan to the owner")
	}
	c.crew.news = false
	return c.take(ctx, step.ReviewCase, "See where the case stands")
}

var (
	caseIDKey    = temporal.NewSearchAttributeKeyKeyword(step.CaseIDAttribute)
	caseStateKey = temporal.NewSearchAttributeKeyKeyword(step.CaseStateAttribute)
)

// take takes one step on the case as a whole, and shows operators where that leaves it.
func (c *caseRun) take(ctx workflow.Context, activity step.Activity[step.CaseID, step.Standing], summary string) error {
	standing, err := do(ctx, activity, c.id, summary)
	if err != nil {
		return err
	}
	was := c.State
	c.Standing = standing
	workflow.SetCurrentDetails(ctx, string(c.State)+" "+c.Summary)
	if c.State == was {
		return nil
	}
	return workflow.UpsertTypedSearchAttributes(ctx, caseIDKey.ValueSet(string(c.id)), caseStateKey.ValueSet(string(c.State)))
}

func (c *caseRun) idle() bool { return c.crew.idle() && len(c.batches) == 0 }

// startBatch hands part of a large plan to a child, so that no history grows with the size of the case.
func (c *caseRun) startBatch(ctx workflow.Context, batch step.Batch) {
	if c.batches[batch.Number] {
		return
	}
	c.batches[batch.Number] = true
	workflow.Go(ctx, func(ctx workflow.Context) {
		ctx = workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{
			WorkflowID:            batch.WorkflowID(),
			TypedSearchAttributes: temporal.NewSearchAttributes(caseIDKey.ValueSet(string(c.id))),
		})
		if err := workflow.ExecuteChildWorkflow(ctx, step.BatchWorkflow, batch).Get(ctx, nil); err != nil {
			workflow.GetLogger(ctx).Warn("a batch ended early and will be started again", "batch", batch.Number, "error", err)
			_ = workflow.Sleep(ctx, 5*time.Second) // it fails only if the case itself is cancelled
		}
		delete(c.batches, batch.Number)
		c.crew.news = true
	})
}

// runBatch carries out its share of a large plan, with the same code as a small case.
func runBatch(ctx workflow.Context, batch step.Batch) error {
	crew := newCrew(ctx)
	attempts, err := do(ctx, step.ReviewBatch, batch, "List the batch's orders")
	if err != nil {
		return err
	}
	crew.start(ctx, attempts)
	return workflow.Await(ctx, func() bool { return len(crew.rung) == 0 })
}
