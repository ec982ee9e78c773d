package workflows

import (
	"go.temporal.io/sdk/workflow"

	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

// A crew carries out confirmed fixes, each order in a coroutine of its own, so that a slow one delays no other.
type crew struct {
	doorbell   workflow.ReceiveChannel
	rung       map[step.AttemptID]bool // the attempts under way, and whether each has news
	news       bool                    // for the case as a whole
	steps      int                     // under way
	firstQueue string                  // for each order's first step, if not the workflow's own
}

func newCrew(ctx workflow.Context) *crew {
	c := &crew{doorbell: workflow.GetSignalChannel(ctx, step.Doorbell), rung: map[step.AttemptID]bool{}}
	c.doorbell.ReceiveAsync(nil) // the ring that started the workflow, which begins by looking anyway
	workflow.Go(ctx, func(ctx workflow.Context) {
		// Not Receive, which takes a ring out of the channel before this runs: the workflow could end in between.
		for workflow.Await(ctx, func() bool { return c.doorbell.Len() > 0 }) == nil {
			var ring step.Ring
			if !c.doorbell.ReceiveAsync(&ring) {
				continue
			}
			// A ring for an attempt that has not started can go unheard: it starts by looking.
			if _, underWay := c.rung[ring.Attempt]; underWay {
				c.rung[ring.Attempt] = true
			}
			c.news = c.news || ring.Attempt == ""
		}
	})
	return c
}

// idle reports whether the workflow could end without dropping any work or any signal.
func (c *crew) idle() bool { return len(c.rung) == 0 && c.hasHeardAll() }

func (c *crew) hasHeardAll() bool { return !c.news && c.doorbell.Len() == 0 }

func (c *crew) start(ctx workflow.Context, attempts []step.Progress) {
	for _, attempt := range attempts {
		if _, underWay := c.rung[attempt.Attempt]; underWay {
			continue
		}
		c.rung[attempt.Attempt] = false
		workflow.Go(ctx, func(ctx workflow.Context) {
			if err := c.carryOut(ctx, attempt); err != nil {
				workflow.GetLogger(ctx).Error("an order could not be carried out", "attempt", attempt.Attempt, "error", err)
			}
			delete(c.rung, attempt.Attempt)
			c.news = c.news || len(c.rung) == 0
		})
	}
}

// carryOut sees one order's fix through: ask and wait if consent is needed, check afresh, and only then write.
func (c *crew) carryOut(ctx workflow.Context, at step.Progress) (err error) {
	id, order := at.Attempt, "Order "+string(at.Order)+": "
	isRung := func() bool { return c.rung[id] }
	stepCtx := ctx
	if c.firstQueue != "" {
		stepCtx = workflow.WithTaskQueue(ctx, c.firstQueue)
	}
	take := func(activity step.Activity[step.AttemptID, step.Progress], summary string) {
		c.rung[id] = false // the activity reads whatever has rung so far
		c.steps++
		at, err = do(stepCtx, activity, id, order+summary)
		if c.steps, stepCtx = c.steps-1, ctx; err == nil && !at.QuietUntil.IsZero() {
			_, err = awaitUntil(ctx, at.QuietUntil, order+"wait for the quiet hours to end", isRung)
		}
	}
	for err == nil {
		switch at.Needs {
		case step.Question:
			take(step.AskCustomer, "ask the customer")
		case step.Answer:
			if _, err = awaitUntil(ctx, at.Deadline, order+"wait for the answer", isRung); err == nil {
				take(step.HearAnswer, "see whether there is an answer")
			}
		case step.Prompt:
			take(step.PromptCustomer, "ask for a plain YES or NO")
		case step.Reminder:
			take(step.RemindCustomer, "remind the customer")
		case step.Checks:
			take(step.Revalidate, "run the ten checks")
		case step.Write:
			take(step.AmendOrder, "write the change and read it back")
		case step.Notice:
			take(step.NotifyCustomer, "tell the customer how it ended")
		case step.Nothing:
			return nil
		}
	}
	return err
}
