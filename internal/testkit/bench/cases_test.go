package bench_test

import (
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/api/workflowservice/v1"
	"golang.org/x/sync/errgroup"

	"github.com/promisepatch/promisepatch/internal/testkit/bench"
	"github.com/promisepatch/promisepatch/internal/testkit/rig"
)

const (
	isDispatched = `SELECT NOT EXISTS (SELECT FROM attempts WHERE case_id = $1 AND (state = 'writing' OR state = 'open' AND NOT asked))`
	isFinished   = `SELECT NOT EXISTS (SELECT FROM attempts WHERE case_id = $1 AND state IN ('open', 'writing'))`
	hasReceipt   = `SELECT EXISTS (SELECT FROM receipts WHERE attempt_id = (SELECT attempt_id FROM replies ORDER BY reply_no DESC LIMIT 1) AND case_id = $1)`
)

// A story is the times of Hollow Oak's, and of bare workflows in between.
type story struct{ bare, plan, message, yes laps }

// play has it happen as on a real morning: it is the first case since the start, and the kitchen has been idle.
func (s *story) play(g ground) {
	k, stop := g.open(os.DirFS("../../../fixtures/hollow-oak"))
	defer stop()
	runBare := func() { s.bare.time(func() { require.NoError(g, g.runBare()) }) }
	var c rig.Case
	time.Sleep(2 * time.Second)
	runBare()
	s.plan.time(func() { c = k.Report(rig.NoRaspberries) })
	k.Approve(c)
	runBare()
	s.message.time(func() { k.Confirm(c); k.Links(1) })
	k.Until(isDispatched, string(c.ID))
	g.awaitRest(c)
	runBare()
	s.yes.time(func() { sayYes(k, c, k.Links(1)[0]) })
}

func sayYes(k rig.Kitchen, c rig.Case, link string) {
	require.NoError(k, rig.SayYes(http.DefaultClient, link))
	k.Until(hasReceipt, string(c.ID))
}

// awaitRest waits until a case's own workflow has nothing under way, as it has not by the time that a person answers.
func (g ground) awaitRest(c rig.Case) {
	require.Eventually(g, func() bool {
		w, err := g.temporal.DescribeWorkflowExecution(g.Context(), "case-"+string(c.ID), "")
		return err == nil && len(w.GetPendingActivities()) == 0 && w.GetPendingWorkflowTask() == nil
	}, rig.Patience, 100*time.Millisecond)
}

// BenchmarkHollowOak's target for each of its three waits is 1.5 times a bare workflow of six empty activities.
func BenchmarkHollowOak(b *testing.B) {
	g, s := newGround(b), story{}
	for b.Loop() {
		s.play(g)
	}
	b.ReportMetric(s.bare.ms(), "bare-ms")
	report(b, "plan", s.plan.ms(), s.bare.ms())
	report(b, "message", s.message.ms(), s.bare.ms())
	report(b, "yes", s.yes.ms(), s.bare.ms())
}

// BenchmarkDispatch carries out a plan for 1,000 of 10,000 orders. The targets are the time of 400 bare workflows,
// 50 at a time, and for a small case in the same kitchen meanwhile 3 times its time without.
func BenchmarkDispatch(b *testing.B) {
	eachSubstitute(b, func(b *testing.B, isScarce bool) {
		const tarts = 3
		g := newGround(b)
		var bare, dispatch, alone, meanwhile laps
		for b.Loop() {
			bare.time(func() { inParallel(b, 400, 50, func(int) error { return g.runBare() }) })
			k, stop := g.open(bench.Commissary{Orders: 10_000, IsScarce: isScarce, Tarts: 2 * tarts}.Files())
			small := func(tart int) {
				c := k.Report(bench.NoFruitFor(tart))
				k.Approve(c)
				k.Confirm(c)
				k.Until(isFinished, string(c.ID))
			}
			for tart := range tarts {
				alone.time(func() { small(tart) })
			}
			c := k.Report(bench.NoRaspberries)
			k.Approve(c)
			dispatch.time(func() {
				k.Confirm(c)
				for tart := range tarts {
					meanwhile.time(func() { small(tarts + tart) })
				}
				k.Until(isDispatched, string(c.ID))
			})
			stop()
		}
		b.ReportMetric(bare.ms(), "400-bare-ms")
		b.ReportMetric(alone.ms(), "small-alone-ms")
		report(b, "dispatch", dispatch.ms(), bare.ms())
		report(b, "small", meanwhile.ms(), alone.ms())
	})
}

func inParallel(b *testing.B, times, atOnce int, do func(int) error) {
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i := range times {
		group.Go(func() error { return do(i) })
	}
	require.NoError(b, group.Wait())
}

// BenchmarkWeek sees a case of 10,000 of 100,000 orders through. The targets are that one YES takes
// twice what it does in Hollow Oak, and that no history has 10,000 events.
func BenchmarkWeek(b *testing.B) {
	const timed = 15
	g, small := newGround(b), story{}
	var (
		loading, planning, dispatch, yes, rest laps
		longest                                int64
	)
	for b.Loop() {
		for range timed / 3 {
			small.play(g)
		}
		var (
			k    rig.Kitchen
			c    rig.Case
			stop func()
		)
		loading.time(func() { k, stop = g.open(bench.Commissary{Orders: 100_000}.Files()) })
		planning.time(func() { c = k.Report(bench.NoRaspberries) })
		k.Approve(c)
		dispatch.time(func() { k.Confirm(c); k.Until(isDispatched, string(c.ID)) })
		links := k.Links(timed)
		for _, link := range links[:timed] {
			g.awaitRest(c)
			yes.time(func() { sayYes(k, c, link) })
		}
		rest.time(func() {
			inParallel(b, len(links)-timed, 4, func(i int) error { return rig.SayYes(http.DefaultClient, links[timed+i]) })
			k.Until(isFinished, string(c.ID))
		})
		var recovered, fixes int
		require.NoError(b, k.DB.QueryRow(b.Context(), "SELECT count(*) FILTER (WHERE state = 'recovered'), count(*) FROM attempts").Scan(&recovered, &fixes))
		require.Equal(b, fixes, recovered)
		b.ReportMetric(float64(recovered), "amendments")
		b.ReportMetric(float64(len(links)), "questions")
		longest = max(longest, g.longestHistory(c))
		stop()
	}
	for name, l := range map[string]laps{"load": loading, "plan": planning, "dispatch": dispatch, "all-answers": rest, "hollow-oak-yes": small.yes} {
		b.ReportMetric(l.ms(), name+"-ms")
	}
	b.ReportMetric(float64(longest), "longest-history")
	report(b, "yes", yes.ms(), small.yes.ms())
}

func (g ground) longestHistory(c rig.Case) (events int64) {
	runs, err := g.temporal.ListWorkflow(g.Context(), &workflowservice.ListWorkflowExecutionsRequest{Query: "WorkflowId STARTS_WITH 'case-" + string(c.ID) + "'"})
	require.NoError(g, err)
	require.Empty(g, runs.GetNextPageToken())
	for _, run := range runs.GetExecutions() {
		w, err := g.temporal.DescribeWorkflowExecution(g.Context(), run.GetExecution().GetWorkflowId(), run.GetExecution().GetRunId())
		require.NoError(g, err)
		events = max(events, w.GetWorkflowExecutionInfo().GetHistoryLength())
	}
	return events
}
