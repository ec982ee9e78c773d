package stories_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"

	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

// Between them, an operator's interruptions take the workflows down the paths that no story does.
func TestACaseOutlivesWhateverAnOperatorDoesToItsWorkflows(t *testing.T) {
	const cancelled = enums.EVENT_TYPE_WORKFLOW_EXECUTION_CANCELED
	w := newWorldOnTemporal(t, hollowOak)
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
			client.StartWorkflowOptions{TaskQueue: w.taskQueue(t.Context(), step.Generation)}, step.CaseWorkflow, own.Case)
		require.NoError(t, err)
		require.Eventually(t, func() bool {
			found, _ := temporal.DescribeWorkflowExecution(t.Context(), own.WorkflowID(), "")
			return len(found.GetPendingActivities()) == 1 && found.GetPendingActivities()[0].GetActivityType().GetName() == string(activity)
		}, patience, 50*time.Millisecond)
		cancel(own.WorkflowID())
		w.sql("COMMIT")
	}
	w.untilQuiet()
	cancelDuring(step.MakePlan, "INSERT INTO looks_due (case_id) SELECT case_id FROM cases")

	w.enact("the worker stops\napprove and confirm")
	w.sql("UPDATE attempts SET batch = 1 WHERE order_id = 'B'") // as if it were one of hundreds
	w.enact("the worker starts")
	first := w.untilRunning(batch.WorkflowID(), "")
	w.awaitInCase([]string{`"asked"`})
	w.sql("UPDATE cases SET looked_at = now() + interval '1 second'; INSERT INTO looks_due (case_id) SELECT case_id FROM cases")
	ring()
	w.untilQuiet()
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

func TestAQuestionOutlivesItsWorkflowsHistory(t *testing.T) {
	w := newWorldOnTemporal(t, hollowOak)
	w.untilBIsAsked()
	w.ringUntilContinuedAsNew("case-" + w.current.id)
	w.answer("B", "YES")
	w.until("[amended A: Strawberry Almond Cake amended B: Strawberry Rose Cake] [sent B: question]", func() string { return fmt.Sprint(w.shop.amendments(), w.messages()) })
}

func TestARunOfAnEarlierGenerationIsEndedAndItsCaseGoesOn(t *testing.T) {
	w := newWorldOnTemporal(t, hollowOak)
	w.untilBIsAsked()
	own := step.Batch{Case: step.CaseID(w.current.id)}
	w.stop()

	// As an upgrade finds it: the case's workflow is open, on a task queue that no worker polls.
	earlier, err := temporal.ExecuteWorkflow(t.Context(), client.StartWorkflowOptions{
		ID: own.WorkflowID(), TaskQueue: w.taskQueue(t.Context(), 1), WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_TERMINATE_EXISTING,
	}, step.CaseWorkflow, own.Case)
	require.NoError(t, err)
	w.restartOn(w.config.DatabaseURL)

	require.Equal(t, enums.EVENT_TYPE_WORKFLOW_EXECUTION_TERMINATED, w.ending(own.WorkflowID(), earlier.GetRunID()))
	run, err := temporal.DescribeWorkflowExecution(t.Context(), own.WorkflowID(), w.untilRunning(own.WorkflowID(), earlier.GetRunID()))
	require.NoError(t, err)
	assert.Equal(t, w.taskQueue(t.Context(), step.Generation), run.GetExecutionConfig().GetTaskQueue().GetName())
	w.expect(whileBThinks...)
	w.enact(`
		B answers "YES"
		expect
		  case 1 settled, 2 untouched
		  A recovered: auto allowed
		  B recovered: ask needs_consent
		  C escalated: owner forbidden
		  D escalated: owner no_swap
		  amended A: Strawberry Almond Cake
		  amended B: Strawberry Rose Cake
		  sent B: question
		  held C D`)
	w.audit()
}
