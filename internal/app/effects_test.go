package app_test

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/worker"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases/view"
	"github.com/promisepatch/promisepatch/workflows"
)

// expect waits until the product has nothing left to do and its effects are exactly these.
func (w *world) expect(lines ...string) {
	w.Helper()
	w.until(strings.Join(lines, "\n"), func() string {
		wasQuiet := w.isQuiet()
		found := strings.Join(w.effects(), "\n")
		if !wasQuiet || !w.isQuiet() {
			return found + "\n(and more is under way)"
		}
		return found
	})
}

// effects lists every case, amendment, message and hold there is, so that whatever is not expected must not happen.
func (w *world) effects() (lines []string) {
	listed := map[[2]string]bool{}
	for i, c := range w.cases {
		shown := get[view.Case](w, "/cases/"+c.id)
		c.saw(shown)
		lines = append(lines, fmt.Sprintf("case %d %s, %d untouched", i+1, shown.State, shown.Untouched))
		slices.SortFunc(shown.Orders, func(a, b view.ThreatenedOrder) int { return cmp.Compare(a.Order, b.Order) })
		for _, order := range shown.Orders {
			listed[[2]string{c.id, string(order.Order)}] = true
			lines = append(lines, describe(order))
		}
	}
	lines = append(append(lines, w.shop.amendments()...), w.messages()...)

	var held []string
	for _, o := range w.kitchen.Orders {
		order := w.order(string(o.ID))
		if slices.ContainsFunc(order.Lines, func(l view.OrderLine) bool { return l.Task.State == "held" }) {
			held = append(held, string(o.ID))
		}
		for _, entry := range order.History {
			if entry.Case != nil && !listed[[2]string{string(*entry.Case), string(o.ID)}] {
				lines = append(lines, fmt.Sprintf("untouched %s has %q in its history", o.ID, entry.Event))
			}
		}
	}
	if slices.Sort(held); len(held) > 0 {
		lines = append(lines, "held "+strings.Join(held, " "))
	}
	return lines
}

func describe(order view.ThreatenedOrder) string {
	line := fmt.Sprintf("%s %s: %s %s", order.Order, order.State, order.Verdict, order.Reason)
	if order.Checks != nil && order.Checks.Outcome != engine.Proceed {
		line += fmt.Sprintf(", %s at check %d", order.Checks.Outcome, order.Checks.Failed)
	}
	return line
}

func (w *world) messages() (lines []string) {
	kinds := map[string][]string{}
	for _, message := range w.telegram.Messages() {
		order, kind := orderIn(message.Text), "question"
		switch {
		case message.To != w.chatOf(order):
			kind = "to somebody else"
		case strings.Contains(message.Text, "no longer applies"):
			kind = "notice"
		case strings.Contains(message.Text, "plain YES or NO"):
			kind = "prompt"
		}
		kinds[order] = append(kinds[order], kind)
	}
	for order, sent := range kinds {
		lines = append(lines, "sent "+order+": "+strings.Join(sent, ", "))
	}
	slices.Sort(lines)
	return lines
}

// isQuiet reports whether every doorbell has been rung and every workflow is waiting or over. With no
// worker, or with the order system at fault, work stays pending and that is no news.
func (w *world) isQuiet() bool {
	var bells, looks int
	require.NoError(w, w.db.QueryRow(w.Context(), "SELECT (SELECT count(*) FROM doorbells), (SELECT count(*) FROM looks_due)").Scan(&bells, &looks))
	stuck := w.stopWorker == nil
	w.shop.locked(func() { stuck = stuck || len(w.shop.faults) > 0 })
	return bells == 0 && (looks == 0 || stuck) && !slices.ContainsFunc(w.cases, func(c *openCase) bool {
		run, err := temporal.DescribeWorkflowExecution(w.Context(), "case-"+c.id, "")
		require.NoError(w, err)
		if id := run.GetWorkflowExecutionInfo().GetExecution().GetRunId(); id != c.watched {
			c.watched = id
			w.watchRun("case-"+c.id, id)
		}
		return !stuck && isOpen(run) && (run.GetPendingWorkflowTask() != nil || len(run.GetPendingActivities()) > 0)
	})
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

// audit holds for every story: its workflows replay, and neither their histories nor the log give anything away.
func (w *world) audit() {
	w.Helper()
	w.auditReceipts()
	for _, c := range w.cases {
		replayer := worker.NewWorkflowReplayer()
		workflows.Register(replayer)
		require.NoError(w, replayer.ReplayWorkflowHistory(quietLog, w.history("case-"+c.id)))
	}
	traces, _ := w.traces()
	w.assertNoneIn(traces, w.secrets())
}
