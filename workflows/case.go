package workflows

import (
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

// runCase lives from the report until nobody, the owner included, has anything left to decide. While the
// case's trouble lasts, a change in the kitchen starts it again.
func runCase(ctx workflow.Context, id step.CaseID) (step.Standing, error) {
	c := caseRun{id: id, crew: newCrew(ctx), batches: map[int]bool{}}
	err := c.take(ctx, step.ReadReport, "Read the report, and find the threatened orders")
	for err == nil {
		if err = c.advance(ctx); err != nil {
			break
		}
		if c.idle() && c.Closed && c.LookAt.IsZero() {
			return c.Standing, nil
		}
		if shouldRenew(ctx, c.idle() || c.AtRest && c.crew.hasHeardAll()) {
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

// awaitNews waits for the doorbell, for the time to look at the kitchen again, or for that of a plan to run out.
func (c *caseRun) awaitNews(ctx workflow.Context) (err error) {
	news, rung := func() bool { return c.crew.news || isTooLong(ctx) }, true
	looksFirst := !c.LookAt.IsZero() && (c.ConfirmBy.IsZero() || c.LookAt.Before(c.ConfirmBy))
	switch {
	case looksFirst:
		rung, err = awaitUntil(ctx, c.LookAt, "Let changes in the kitchen gather", news)
	case !c.ConfirmBy.IsZero():
		rung, err = awaitUntil(ctx, c.ConfirmBy, "Wait for staff to confirm the plan", news)
	default:
		err = workflow.Await(ctx, news)
	}
	switch c.crew.news = false; {
	case err != nil:
		return err
	case !c.ConfirmBy.IsZero() && (!rung && !looksFirst || workflow.Now(ctx).After(c.ConfirmBy)):
		return c.take(ctx, step.LapsePlan, "Hand the unconfirmed plan to the owner")
	case !rung:
		c.ToPlan = true
		return nil
	}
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
	crew.firstQueue = step.BulkQueue(workflow.GetInfo(ctx).TaskQueueName)
	crew.start(ctx, attempts)
	if err := workflow.Await(ctx, func() bool { return len(crew.rung) == 0 || shouldRenew(ctx, crew.steps == 0) }); err != nil || len(crew.rung) == 0 {
		return err
	}
	return workflow.NewContinueAsNewError(ctx, step.BatchWorkflow, batch)
}
