package workflows

import (
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/promisepatch/promisepatch/internal/cases/state"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

// runCase is a case, from the report until nobody has anything left to decide. It goes round again for
// orders that need a new plan: those that join later, and those whose yes went stale. While the case's
// trouble lasts, a change in the kitchen starts it again.
func runCase(ctx workflow.Context, id step.CaseID) (step.CaseProgress, error) {
	c := &caseRun{id: id, orders: newOrderRuns(ctx), runningBatches: map[int]bool{}}
	err := c.understand(ctx)
	for err == nil && !c.isOver() {
		err = inOrder(ctx, c.plan, c.awaitApproval, c.startFixes, c.awaitChange)
	}
	return c.CaseProgress, err
}

// A caseRun is what the workflow knows of its case: whatever the latest activity said.
type caseRun struct {
	step.CaseProgress
	id             step.CaseID
	orders         *orderRuns
	runningBatches map[int]bool
}

// understand turns the report into facts. Where it is unclear, the worker is asked until it is not.
func (c *caseRun) understand(ctx workflow.Context) error {
	err := c.run(ctx, step.ReadReport, "Read the report, and find the threatened orders")
	for err == nil && c.Status == state.CaseClarifying {
		if _, err := c.awaitDoorbell(ctx, time.Time{}, ""); err != nil {
			return err
		}
		err = c.run(ctx, step.ReadReport, "Read the worker's answer")
	}
	return err
}

// plan offers staff a plan for the orders that have none, on the kitchen as it is now.
func (c *caseRun) plan(ctx workflow.Context) error {
	if !c.NeedsPlan {
		return nil
	}
	err := c.run(ctx, step.MakePlan, "Find the threatened orders and their fixes")
	c.NeedsPlan = false // if the kitchen has changed again already, RecheckAt brings us back after a pause
	return err
}

// awaitApproval waits for a person to approve and confirm the plan on offer. That happens in the
// database, and shows here as attempts to carry out. A plan that nobody confirms in time goes to the owner.
func (c *caseRun) awaitApproval(ctx workflow.Context) error {
	for c.isPlanOnOffer() && !c.hasWork() {
		until := c.ConfirmBy
		if !c.RecheckAt.IsZero() && c.RecheckAt.Before(until) {
			until = c.RecheckAt
		}
		hasRung, err := c.awaitDoorbell(ctx, until, "Wait for staff to confirm the plan")
		if err != nil {
			return err
		}
		if workflow.Now(ctx).Before(c.ConfirmBy) {
			err = c.followChange(ctx, hasRung)
		} else {
			err = c.run(ctx, step.ExpirePlan, "Hand the unconfirmed plan to the owner")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// startFixes starts on every approved fix that is not yet under way, and waits for none: see [orderRun.fix].
func (c *caseRun) startFixes(ctx workflow.Context) error {
	c.orders.start(ctx, c.Attempts)
	for _, number := range c.Batches {
		c.startBatch(ctx, step.Batch{Case: c.id, Number: number})
	}
	c.Attempts, c.Batches = nil, nil
	return nil
}

// awaitChange waits while the orders are being fixed and the owner decides on hers, until there is more to do or nothing left.
func (c *caseRun) awaitChange(ctx workflow.Context) error {
	for !c.isPlanOnOffer() && !c.hasWork() && !c.isOver() {
		hasRung, err := c.awaitDoorbell(ctx, c.RecheckAt, "Pause before rechecking the kitchen")
		if err != nil {
			return err
		}
		if err := c.followChange(ctx, hasRung); err != nil {
			return err
		}
	}
	return nil
}

// followChange reads what the doorbell rang for. If it has not rung, the time has come to recheck the kitchen.
func (c *caseRun) followChange(ctx workflow.Context, hasRung bool) error {
	if !hasRung {
		c.NeedsPlan = true
		return nil
	}
	return c.run(ctx, step.ReviewCase, "See where the case stands")
}

func (c *caseRun) isPlanOnOffer() bool { return !c.ConfirmBy.IsZero() }

func (c *caseRun) hasWork() bool { return c.NeedsPlan || len(c.Attempts)+len(c.Batches) > 0 }

// isIdle reports whether the run could end without dropping any work or any signal.
func (c *caseRun) isIdle() bool { return c.orders.isIdle() && len(c.runningBatches) == 0 }

func (c *caseRun) isOver() bool { return c.IsClosed && c.RecheckAt.IsZero() && c.isIdle() }

// awaitDoorbell waits for news of the case, until a time unless that is zero. It is also where a long history is left behind.
func (c *caseRun) awaitDoorbell(ctx workflow.Context, until time.Time, summary string) (hasRung bool, err error) {
	if shouldContinueAsNew(ctx, c.isIdle() || c.IsOnlyWaiting && c.orders.hasReadAllSignals()) {
		return false, workflow.NewContinueAsNewError(ctx, step.CaseWorkflow, c.id)
	}
	hasRung, err = awaitUntil(ctx, until, summary, func() bool { return c.orders.hasCaseNews || isHistoryTooLong(ctx) })
	c.orders.hasCaseNews = false
	return hasRung, err
}

var (
	caseIDKey    = temporal.NewSearchAttributeKeyKeyword(step.CaseIDAttribute)
	caseStateKey = temporal.NewSearchAttributeKeyKeyword(step.CaseStateAttribute)
)

// run runs one activity on the case as a whole, and shows operators where that leaves it.
func (c *caseRun) run(ctx workflow.Context, activity step.Activity[step.CaseID, step.CaseProgress], summary string) error {
	progress, err := execute(ctx, activity, c.id, summary)
	if err != nil {
		return err
	}
	was := c.Status
	c.CaseProgress = progress
	workflow.SetCurrentDetails(ctx, string(c.Status)+" "+c.Summary)
	if c.Status == was {
		return nil
	}
	return workflow.UpsertTypedSearchAttributes(ctx, caseIDKey.ValueSet(string(c.id)), caseStateKey.ValueSet(string(c.Status)))
}
