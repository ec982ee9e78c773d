package relay

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

// No worker runs the workflows of an earlier generation, and while such a run is open it takes its
// case's rings. So it is ended, and the case is rung again. Nothing is lost, since a run knows only ids.

// keepEndingEarlierGenerations looks again at growing intervals: Temporal lists a run only some time
// after it has started, and a gateway that is not yet upgraded may start more.
func (r Relay) keepEndingEarlierGenerations(ctx context.Context) {
	var hasEnded bool
	for pause := time.Second; ; pause = min(2*pause, 5*time.Minute) {
		ended, err := r.endEarlierGenerations(ctx)
		hasEnded = hasEnded || ended > 0
		if hasEnded && r.ringAll(ctx) == nil {
			r.Log.Info("ended the workflows of an earlier version; their cases go on in new ones")
			hasEnded, pause = false, time.Second
		}
		if err != nil && ctx.Err() == nil {
			r.Log.Info("cannot look for the workflows of an earlier version; trying again", zap.Error(err))
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

func (r Relay) endEarlierGenerations(ctx context.Context) (ended int, err error) {
	var queues []string
	for generation := 1; generation < step.Generation; generation++ {
		queues = append(queues, strconv.Quote(step.TaskQueue(r.Installation, generation)))
	}
	request := &workflowservice.ListWorkflowExecutionsRequest{
		Query: fmt.Sprintf("ExecutionStatus = 'Running' AND TaskQueue IN (%s)", strings.Join(queues, ", ")),
	}
	for {
		page, err := r.Temporal.ListWorkflow(ctx, request)
		if err != nil {
			return ended, err
		}
		for _, run := range page.GetExecutions() {
			err := r.Temporal.TerminateWorkflow(ctx, run.GetExecution().GetWorkflowId(), run.GetExecution().GetRunId(), "PromisePatch was upgraded, and goes on in a new run")
			if _, isOver := errors.AsType[*serviceerror.NotFound](err); err != nil && !isOver {
				return ended, err
			}
			ended++
		}
		request.NextPageToken = page.GetNextPageToken()
		if len(request.GetNextPageToken()) == 0 {
			return ended, nil
		}
	}
}
