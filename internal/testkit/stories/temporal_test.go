package stories_test

import (
	"context"
	"io/fs"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"
	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/internal/app"
	embedded "github.com/promisepatch/promisepatch/internal/app/stack/temporal"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
	"github.com/promisepatch/promisepatch/internal/testkit/pgtest"
	"github.com/promisepatch/promisepatch/workflows"
)

// The real Temporal that the tests share. It starts when the first of them needs it.
var (
	temporal       client.Client
	temporalServer *embedded.Server
	temporalUI     *embedded.UI
)

var quietLog = log.NewStructuredLogger(slog.New(slog.DiscardHandler))

var startTemporal = sync.OnceValue(func() error {
	url, err := pgtest.ServerURL()
	if err != nil {
		return err
	}
	// Every world lists workflows as it starts and as it ends, and together they would exceed the usual 10 a second.
	temporalServer, err = embedded.Start(context.Background(), embedded.Config{DatabaseURL: url, ListsPerSecond: 1000})
	if err != nil {
		return err
	}
	temporalUI, err = embedded.StartUI(temporalServer.Address(), zap.NewNop())
	if err != nil {
		return err
	}
	temporal, err = client.Dial(client.Options{HostPort: temporalServer.Address(), Logger: quietLog})
	return err
})

func stopTemporal() error {
	if temporal != nil {
		temporal.Close()
	}
	if temporalUI != nil {
		temporalUI.Stop()
	}
	if temporalServer == nil {
		return nil
	}
	return temporalServer.Stop()
}

// onTemporal has a world's cases run by real Temporal. With -short they are run in process, like any other's.
func onTemporal(c *app.Config) { c.WithoutTemporal = c.WithoutTemporal && testing.Short() }

// newWorldOnTemporal is for a test that speaks to Temporal itself.
func newWorldOnTemporal(t *testing.T, given fs.FS, adjust ...func(*app.Config)) *world {
	t.Helper()
	skipIfShort(t, "Temporal")
	return newWorld(t, given, append(adjust, onTemporal)...)
}

func (w *world) isOnTemporal() bool { return !w.config.WithoutTemporal }

func (w *world) taskQueue(ctx context.Context, generation int) string {
	var installation string
	require.NoError(w, w.db.QueryRow(ctx, "SELECT installation_id FROM installation").Scan(&installation))
	return step.TaskQueue(installation, generation)
}

// areWorkflowsIdle reports whether the workflow of every case is waiting or over. Their next events will wake the test.
func (w *world) areWorkflowsIdle() bool {
	return !slices.ContainsFunc(w.cases, func(c *openCase) bool {
		run, err := temporal.DescribeWorkflowExecution(w.Context(), "case-"+c.id, "")
		require.NoError(w, err)
		if id := run.GetWorkflowExecutionInfo().GetExecution().GetRunId(); id != c.watched {
			c.watched = id
			w.watchRun("case-"+c.id, id)
		}
		return isOpen(run) && (run.GetPendingWorkflowTask() != nil || len(run.GetPendingActivities()) > 0)
	})
}

func (w *world) auditReplay() {
	w.Helper()
	for _, c := range w.cases {
		replayer := worker.NewWorkflowReplayer()
		workflows.Register(replayer)
		require.NoError(w, replayer.ReplayWorkflowHistory(quietLog, w.history("case-"+c.id)))
	}
}

// isOpen is to be asked beside what is pending, since a run that was cut short lists its pending tasks for good.
func isOpen(run *workflowservice.DescribeWorkflowExecutionResponse) bool {
	return run.GetWorkflowExecutionInfo().GetStatus() == enums.WORKFLOW_EXECUTION_STATUS_RUNNING
}

func (w *world) watchRun(workflow, run string) {
	w.Cleanup(background(w.T, func(ctx context.Context) error {
		for events := temporal.GetWorkflowHistory(ctx, workflow, run, true, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); w.wake() {
			_, _ = events.Next() // after an error there is no next
		}
		return nil
	}))
}

func (w *world) history(workflow string) *history.History {
	w.Helper()
	var all history.History
	for events := temporal.GetWorkflowHistory(w.Context(), workflow, "", false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		event, err := events.Next()
		require.NoError(w, err)
		all.Events = append(all.Events, event)
	}
	return &all
}

// untilRunning waits for a run of a workflow, other than the one named, to be open and at rest.
func (w *world) untilRunning(workflow, not string) (run string) {
	w.Helper()
	require.Eventually(w, func() bool {
		found, _ := temporal.DescribeWorkflowExecution(w.Context(), workflow, "")
		run = found.GetWorkflowExecutionInfo().GetExecution().GetRunId()
		return isOpen(found) && run != not && found.GetPendingWorkflowTask() == nil && len(found.GetPendingActivities()) == 0
	}, patience, 50*time.Millisecond, "%s never runs", workflow)
	return run
}

// ending waits for a run to end, and says how it did.
func (w *world) ending(workflow, run string) enums.EventType {
	w.Helper()
	ctx, stop := context.WithTimeout(w.Context(), patience)
	defer stop()
	events := temporal.GetWorkflowHistory(ctx, workflow, run, true, enums.HISTORY_EVENT_FILTER_TYPE_CLOSE_EVENT)
	require.True(w, events.HasNext())
	event, err := events.Next()
	require.NoError(w, err, "%s never ends", workflow)
	return event.GetEventType()
}

// forge does all that somebody with access to Temporal, and every id, could do.
func (w *world) forge() {
	require.True(w, w.isOnTemporal(), "add this story to storiesOnTemporal")
	var attempts []string
	require.NoError(w, w.db.QueryRow(w.Context(), "SELECT coalesce(array_agg(attempt_id), '{}') FROM attempts").Scan(&attempts))
	workflow := "case-" + w.current.id
	for _, attempt := range append(attempts, "", "invented") {
		claim := map[string]string{"attempt": attempt, "answer": "YES", "plan": string(w.current.plan), "approved_by": "owner"}
		for _, name := range []string{step.Doorbell, "confirm", "answer"} {
			require.NoError(w, temporal.SignalWorkflow(w.Context(), workflow, "", name, claim))
		}
	}
	require.NoError(w, temporal.SignalWorkflow(w.Context(), workflow, "", step.Doorbell, "not even a ring"))

	run, err := temporal.DescribeWorkflowExecution(w.Context(), workflow, "")
	require.NoError(w, err)
	options := client.StartWorkflowOptions{TaskQueue: run.GetExecutionConfig().GetTaskQueue().GetName()}
	invented, err := temporal.ExecuteWorkflow(w.Context(), options, step.CaseWorkflow, "no-such-case")
	require.NoError(w, err)
	require.ErrorContains(w, invented.Get(w.Context(), nil), "There is no case")
}

// ringUntilContinuedAsNew fills a waiting workflow's history until it goes on in a new run. Temporal suggests
// that at 4,096 events or at 4 MB, and padded rings reach the second much sooner.
func (w *world) ringUntilContinuedAsNew(workflow string) {
	w.Helper()
	padded := map[string]string{"padding": strings.Repeat(" ", 200_000)}
	first := w.untilRunning(workflow, "")
	for rings := 0; w.untilRunning(workflow, "") == first; rings++ {
		require.Less(w, rings, 40, "it never starts afresh")
		require.NoError(w, temporal.SignalWorkflow(w.Context(), workflow, "", step.Doorbell, padded))
	}
	require.Equal(w, enums.EVENT_TYPE_WORKFLOW_EXECUTION_CONTINUED_AS_NEW, w.ending(workflow, first))
}
