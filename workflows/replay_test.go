package workflows_test

import (
	"compress/gzip"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/promisepatch/promisepatch/activities"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
	"github.com/promisepatch/promisepatch/workflows"
)

var allowNoHistories = flag.Bool("allow-no-histories", false, "pass if this generation has no recordings yet")

// histories were recorded from real runs by `task histories`. Each stands for cases that are running in
// somebody's kitchen. A change that one does not survive has to raise step.Generation, so that an upgrade
// starts those cases afresh. Only then are the recordings replaced.
func histories(t *testing.T) map[string]*history.History {
	t.Helper()
	paths, err := filepath.Glob(fmt.Sprintf("testdata/generation-%d/*.json.gz", step.Generation))
	require.NoError(t, err)
	require.True(t, len(paths) > 0 || *allowNoHistories, "a new generation needs its recordings: run task histories")
	all := map[string]*history.History{}
	for _, path := range paths {
		file, err := os.Open(path)
		require.NoError(t, err)
		text, err := gzip.NewReader(file)
		require.NoError(t, err, path)
		all[path], err = client.HistoryFromJSON(text, client.HistoryJSONOptions{})
		require.NoError(t, err, path)
		require.NoError(t, file.Close())
	}
	return all
}

func replay(events *history.History) error {
	replayer, err := worker.NewWorkflowReplayerWithOptions(worker.WorkflowReplayerOptions{DisableDeadlockDetection: true})
	if err != nil {
		return err
	}
	workflows.Register(replayer)
	return replayer.ReplayWorkflowHistory(log.NewStructuredLogger(slog.New(slog.DiscardHandler)), events)
}

func TestRecordedHistoriesReplay(t *testing.T) {
	for path, events := range histories(t) {
		assert.NoError(t, replay(events), path)
	}
}

// A nameRecorder notes the names of what a worker is given.
type nameRecorder struct {
	worker.Registry
	names []string
}

func (r *nameRecorder) RegisterWorkflowWithOptions(_ any, o workflow.RegisterOptions) {
	r.names = append(r.names, o.Name)
}

func (r *nameRecorder) RegisterActivityWithOptions(_ any, o activity.RegisterOptions) {
	r.names = append(r.names, o.Name)
}

func TestEveryWorkflowActivityAndEndingIsInSomeHistory(t *testing.T) {
	seen := map[string]bool{}
	for _, events := range histories(t) {
		for _, event := range events.GetEvents() {
			seen[event.GetEventType().String()] = true
			seen[event.GetWorkflowExecutionStartedEventAttributes().GetWorkflowType().GetName()] = true
			seen[event.GetActivityTaskScheduledEventAttributes().GetActivityType().GetName()] = true
		}
	}
	var wanted nameRecorder
	workflows.Register(&wanted)
	activities.Register(&wanted, activities.Activities{})
	require.Contains(t, wanted.names, string(step.AmendOrder))
	for _, event := range []enums.EventType{
		enums.EVENT_TYPE_WORKFLOW_EXECUTION_COMPLETED, enums.EVENT_TYPE_WORKFLOW_EXECUTION_FAILED, enums.EVENT_TYPE_WORKFLOW_EXECUTION_CANCELED,
		enums.EVENT_TYPE_WORKFLOW_EXECUTION_CONTINUED_AS_NEW, enums.EVENT_TYPE_TIMER_FIRED, enums.EVENT_TYPE_TIMER_CANCELED,
		enums.EVENT_TYPE_CHILD_WORKFLOW_EXECUTION_COMPLETED, enums.EVENT_TYPE_CHILD_WORKFLOW_EXECUTION_CANCELED,
	} {
		wanted.names = append(wanted.names, event.String())
	}
	for _, name := range wanted.names {
		assert.True(t, seen[name], "no history has %s: have a test reach it on Temporal, and run task histories", name)
	}
}

func TestAHistoryInAnotherOrderDoesNotReplay(t *testing.T) {
	var tried int
	for path, events := range histories(t) {
		scheduled := map[string]*history.ActivityTaskScheduledEventAttributes{}
		for _, event := range events.GetEvents() {
			scheduled[event.GetActivityTaskScheduledEventAttributes().GetActivityType().GetName()] = event.GetActivityTaskScheduledEventAttributes()
		}
		if checks, write := scheduled[string(step.Revalidate)], scheduled[string(step.AmendOrder)]; checks != nil && write != nil {
			checks.ActivityType, write.ActivityType = write.GetActivityType(), checks.GetActivityType()
			require.ErrorContains(t, replay(events), "TMPRL1100", path)
			tried++
		}
	}
	assert.Positive(t, tried)
}
