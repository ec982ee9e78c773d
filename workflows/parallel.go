package workflows

import (
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/promisepatch/promisepatch/internal/cases/state"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

// Orders are fixed side by side, so that a slow one delays no other: each in a coroutine, and those
// of a large plan in child workflows, so that no history grows with the size of the case.

// orderRuns are the orders that one workflow is fixing. They share its doorbell.
type orderRuns struct {
	doorbell    workflow.ReceiveChannel
	running     map[state.AttemptID]*orderRun
	activities  int    // that are under way
	hasCaseNews bool   // the doorbell has rung for the case as a whole, or the last order has finished
	firstQueue  string // see [orderRun]
}

func newOrderRuns(ctx workflow.Context) *orderRuns {
	runs := &orderRuns{doorbell: workflow.GetSignalChannel(ctx, step.Doorbell), running: map[state.AttemptID]*orderRun{}}
	runs.doorbell.ReceiveAsync(nil) // the ring that started the workflow, which begins by reading the case anyway
	workflow.Go(ctx, runs.passOnRings)
	return runs
}

func (r *orderRuns) passOnRings(ctx workflow.Context) {
	// Not Receive, which takes a ring out of the channel before this runs: the workflow could end in between.
	for workflow.Await(ctx, func() bool { return r.doorbell.Len() > 0 }) == nil {
		var ring step.Ring
		if !r.doorbell.ReceiveAsync(&ring) {
			continue
		}
		// A ring for an attempt that has not started can be dropped: it starts by reading its row.
		if order := r.running[ring.Attempt]; order != nil {
			order.hasRung = true
		}
		r.hasCaseNews = r.hasCaseNews || ring.Attempt == ""
	}
}

func (r *orderRuns) start(ctx workflow.Context, attempts []step.AttemptProgress) {
	for _, attempt := range attempts {
		if r.running[attempt.Attempt] != nil {
			continue
		}
		order := &orderRun{AttemptProgress: attempt, all: r, firstQueue: r.firstQueue}
		r.running[attempt.Attempt] = order
		workflow.Go(ctx, func(ctx workflow.Context) {
			if err := order.fix(ctx); err != nil {
				workflow.GetLogger(ctx).Error("an order could not be carried out", "attempt", attempt.Attempt, "error", err)
			}
			delete(r.running, attempt.Attempt)
			r.hasCaseNews = r.hasCaseNews || len(r.running) == 0
		})
	}
}

func (r *orderRuns) isIdle() bool { return len(r.running) == 0 && r.hasReadAllSignals() }

func (r *orderRuns) hasReadAllSignals() bool { return !r.hasCaseNews && r.doorbell.Len() == 0 }

// startBatch hands part of a large plan to a child workflow, unless one has it already.
func (c *caseRun) startBatch(ctx workflow.Context, batch step.Batch) {
	if c.runningBatches[batch.Number] {
		return
	}
	c.runningBatches[batch.Number] = true
	workflow.Go(ctx, func(ctx workflow.Context) {
		ctx = workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{
			WorkflowID:            batch.WorkflowID(),
			TypedSearchAttributes: temporal.NewSearchAttributes(caseIDKey.ValueSet(string(c.id))),
		})
		if err := workflow.ExecuteChildWorkflow(ctx, step.BatchWorkflow, batch).Get(ctx, nil); err != nil {
			workflow.GetLogger(ctx).Warn("a batch ended early and will be started again", "batch", batch.Number, "error", err)
			_ = workflow.Sleep(ctx, 5*time.Second) // it fails only if the case itself is cancelled
		}
		delete(c.runningBatches, batch.Number)
		c.orders.hasCaseNews = true
	})
}

// runBatch fixes its share of a large plan, with the same code as a small case.
func runBatch(ctx workflow.Context, batch step.Batch) error {
	orders := newOrderRuns(ctx)
	attempts, err := execute(ctx, step.ListBatch, batch, "List the batch's orders")
	if err != nil {
		return err
	}
	orders.firstQueue = step.BulkQueue(workflow.GetInfo(ctx).TaskQueueName)
	orders.start(ctx, attempts)
	err = workflow.Await(ctx, func() bool { return len(orders.running) == 0 || shouldContinueAsNew(ctx, orders.activities == 0) })
	if err != nil || len(orders.running) == 0 {
		return err
	}
	return workflow.NewContinueAsNewError(ctx, step.BatchWorkflow, batch)
}
