package app_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

var historiesTo = flag.String("histories", "", "a folder in which to record the workflows' histories, for package workflows to replay")

// recorded has the outline of each history so far, since a second with the same one would prove nothing more.
var recorded sync.Map

func (w *world) taskQueue(ctx context.Context) (name string) {
	require.NoError(w, w.db.QueryRow(ctx, "SELECT 'promisepatch-' || installation_id FROM installation").Scan(&name))
	return name
}

// recordHistories writes out every run of this world's workflows.
func (w *world) recordHistories() {
	ctx := context.WithoutCancel(w.Context())
	require.NoError(w, os.MkdirAll(*historiesTo, 0o755))
	time.Sleep(time.Second) // Temporal's index lags, and does not say when it has caught up
	runs, err := temporal.ListWorkflow(ctx, &workflowservice.ListWorkflowExecutionsRequest{Query: fmt.Sprintf("TaskQueue = %q", w.taskQueue(ctx))})
	require.NoError(w, err)
	for i, run := range runs.GetExecutions() {
		var all history.History
		id, outline := run.GetExecution(), run.GetType().GetName()
		for events := temporal.GetWorkflowHistory(ctx, id.GetWorkflowId(), id.GetRunId(), false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
			event, err := events.Next()
			require.NoError(w, err)
			all.Events = append(all.Events, event)
			outline += fmt.Sprint(int(event.GetEventType()), event.GetActivityTaskScheduledEventAttributes().GetActivityType().GetName(), ",")
		}
		if _, isRepeat := recorded.LoadOrStore(outline, nil); isRepeat {
			continue
		}
		var packed bytes.Buffer
		packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
		_, err = packer.Write(w.anonymous(&all))
		require.NoError(w, err)
		require.NoError(w, packer.Close())
		name := fmt.Sprintf("%s.%s.%d.json.gz", strings.TrimPrefix(filepath.Base(w.Name()), "Test"), run.GetType().GetName(), i+1)
		require.NoError(w, os.WriteFile(filepath.Join(*historiesTo, name), packed.Bytes(), 0o644))
	}
}

// anonymous leaves out what tells of this machine. A replay reads none of it.
func (w *world) anonymous(all *history.History) []byte {
	require.NoError(w, protorange.Range(all.ProtoReflect(), func(at protopath.Values) error {
		if message, ok := at.Index(-1).Value.Interface().(protoreflect.Message); ok {
			for _, name := range []protoreflect.Name{"identity", "stack_trace", "worker_version", "binary_checksum"} {
				if field := message.Descriptor().Fields().ByName(name); field != nil {
					message.Clear(field)
				}
			}
		}
		return nil
	}))
	for _, event := range all.GetEvents() {
		if queue := event.GetWorkflowTaskScheduledEventAttributes().GetTaskQueue(); queue.GetKind() == enums.TASK_QUEUE_KIND_STICKY {
			queue.Name = "sticky"
		}
	}
	text, err := protojson.Marshal(all)
	require.NoError(w, err)
	host, err := os.Hostname()
	require.NoError(w, err)
	require.Empty(w, regexp.MustCompile(`["@]`+regexp.QuoteMeta(host)+`["@:]|\.go:\d|`+regexp.QuoteMeta(os.TempDir())+`/`).FindString(string(text)))
	return text
}

// untilRunning waits for a run of a workflow, other than the one named, to be open and at rest.
func (w *world) untilRunning(workflow, not string) (run string) {
	w.Helper()
	require.Eventually(w, func() bool {
		found, _ := temporal.DescribeWorkflowExecution(w.Context(), workflow, "")
		run = found.GetWorkflowExecutionInfo().GetExecution().GetRunId()
		return isOpen(found) && run != not && found.GetPendingWorkflowTask() == nil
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

// Between them, an operator's interruptions take the workflows down the paths that no story does.
func TestACaseOutlivesWhateverAnOperatorDoesToItsWorkflows(t *testing.T) {
	const cancelled = enums.EVENT_TYPE_WORKFLOW_EXECUTION_CANCELED
	w := newWorld(t, hollowOak)
	w.report(noRaspberries)
	own, batch := step.Batch{Case: step.CaseID(w.current.id)}, step.Batch{Case: step.CaseID(w.current.id), Number: 1}
	ring := func() { w.sql("INSERT INTO doorbells (case_id) SELECT case_id FROM cases") }
	cancel := func(workflow string) {
		run := temporal.GetWorkflow(t.Context(), workflow, "").GetRunID()
		require.NoError(t, temporal.CancelWorkflow(t.Context(), workflow, run))
		require.Equal(t, cancelled, w.ending(workflow, run))
	}
	// A transaction that has its turn on the case keeps the step waiting, until the workflow has been cancelled.
	cancelDuring := func(activity step.Activity[step.CaseID, step.CaseProgress], change string) {
		w.sql(change)
		w.sql("BEGIN; SELECT FROM cases FOR UPDATE")
		_, err := temporal.SignalWithStartWorkflow(t.Context(), own.WorkflowID(), step.Doorbell, step.Ring{},
			client.StartWorkflowOptions{TaskQueue: w.taskQueue(t.Context())}, step.CaseWorkflow, own.Case)
		require.NoError(t, err)
		require.Eventually(t, func() bool {
			found, _ := temporal.DescribeWorkflowExecution(t.Context(), own.WorkflowID(), "")
			return len(found.GetPendingActivities()) == 1 && found.GetPendingActivities()[0].GetActivityType().GetName() == string(activity)
		}, patience, 50*time.Millisecond)
		cancel(own.WorkflowID())
		w.sql("COMMIT")
	}
	w.until("true", func() string { return fmt.Sprint(w.isQuiet()) })
	cancelDuring(step.MakePlan, "INSERT INTO looks_due (case_id) SELECT case_id FROM cases")

	w.enact("the worker stops\napprove and confirm")
	w.sql("UPDATE attempts SET batch = 1 WHERE order_id = 'B'") // as if it were one of hundreds
	w.enact("the worker starts")
	first := w.untilRunning(batch.WorkflowID(), "")
	w.awaitInCase([]string{`"asked"`})
	w.sql("UPDATE cases SET looked_at = now() + interval '1 second'; INSERT INTO looks_due (case_id) SELECT case_id FROM cases")
	ring()
	w.until("true", func() string { return fmt.Sprint(w.isQuiet()) })
	cancel(batch.WorkflowID())
	second := w.untilRunning(batch.WorkflowID(), first)

	cancel(own.WorkflowID())
	// The case asks its batch to stop, and its own end terminates that. Either may come first.
	require.Contains(t, []enums.EventType{cancelled, enums.EVENT_TYPE_WORKFLOW_EXECUTION_TERMINATED}, w.ending(batch.WorkflowID(), second))
	ring()
	third := w.untilRunning(batch.WorkflowID(), second)
	w.enact(`
		B answers "YES"
		the case comes to show "state": "settled"`)
	assert.Equal(t, enums.EVENT_TYPE_WORKFLOW_EXECUTION_COMPLETED, w.ending(batch.WorkflowID(), third))
	assert.Equal(t, "[amended A: Strawberry Almond Cake amended B: Strawberry Rose Cake] [sent B: question]", fmt.Sprint(w.shop.amendments(), w.messages()))
}
