package app_test

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/channel"
	"github.com/promisepatch/promisepatch/internal/step"
)

// refused is how a step says that it must fail, and with which code.
const refused = `(?: -> (\w+))?`

// steps is the language of the scenarios.
var steps = []struct {
	pattern string
	play    func(w *world, arg []string)
}{
	// Staff.
	{`report (\[.*\])`, func(w *world, arg []string) { w.report(`{"facts": ` + arg[0] + `}`) }},
	{`report "(.*)"`, func(w *world, arg []string) { w.report(fmt.Sprintf(`{"text": %q}`, arg[0])) }},
	{`clarify "(.*)"`, func(w *world, arg []string) {
		w.current.saw(decode[cases.View](w, w.post(w.owner, "/cases/"+w.current.id+"/clarify", fmt.Sprintf(`{"text": %q}`, arg[0]))))
	}},
	{`in case (\d)`, func(w *world, arg []string) { w.current = w.cases[w.number(arg[0])-1] }},
	{`approve and confirm`, func(w *world, _ []string) { w.confirm() }},
	{`(approve|confirm)` + refused, func(w *world, arg []string) { require.Equal(w, arg[1], w.act(w.owner, arg[0]).refusal()) }},
	{`withdraw` + refused, func(w *world, arg []string) {
		require.Equal(w, arg[0], w.post(w.owner, "/cases/"+w.current.id+"/withdraw", "{}").refusal())
	}},
	{`stock (.+) changes by (\S+), leaving (\S+)`, func(w *world, arg []string) {
		stock := decode[cases.StockView](w, w.post(w.owner, "/stock", fmt.Sprintf(`{"ingredient": %q, "change": %q}`, arg[0], arg[1])))
		require.Equal(w, arg[2], stock.OnHand.String())
	}},
	{`work on (\S+) is (started|done)` + refused, func(w *world, arg []string) {
		require.Equal(w, arg[2], w.post(w.owner, "/orders/"+arg[0]+"/lines/1/task", fmt.Sprintf(`{"state": %q}`, arg[1])).refusal())
	}},
	{`(\S+) is on the (.+)`, func(w *world, arg []string) { require.EqualValues(w, arg[1], *w.order(arg[0]).Lines[0].Task.Machine) }},
	{`the case shows (.+)`, func(w *world, arg []string) {
		require.Contains(w, w.request(service, http.MethodGet, w.url+"/api/v1/cases/"+w.current.id, "").body, arg[0])
	}},

	// Customers.
	{`(\S+) answers "(.*)"`, func(w *world, arg []string) { require.Equal(w, http.StatusOK, w.answer(arg[0], arg[1]).status) }},
	{`(\S+) answers "(.*)" on the first link`, func(w *world, arg []string) {
		first := slices.IndexFunc(w.telegram.Messages(), func(m channel.Message) bool { return m.To == w.chatOf(arg[0]) })
		require.Equal(w, http.StatusOK, w.submit(linkPattern.FindString(w.telegram.Messages()[first].Text), url.Values{"answer": {arg[1]}}).status)
	}},
	{`(\S+)'s message says "(.*)"`, func(w *world, arg []string) {
		text, _ := w.question(arg[0])
		require.Contains(w, text, arg[1])
	}},
	{`(\S+)'s page says "(.*)"`, func(w *world, arg []string) {
		_, link := w.question(arg[0])
		require.Contains(w, html.UnescapeString(w.request(nil, http.MethodGet, link, "").body), arg[1])
	}},
	{`(\S+) has blocked the bot`, func(w *world, arg []string) { w.telegram.Block(w.chatOf(arg[0])) }},
	{`Telegram answers (\d+) once for (\S+)`, func(w *world, arg []string) { w.telegram.FailNext(w.chatOf(arg[1]), w.number(arg[0]), time.Second) }},

	// The order system.
	{`notices are lost`, func(w *world, _ []string) { w.shop.locked(func() { w.shop.muted = true }) }},
	{`(\S+) changes its (quantity|item|recipe|notes|state) to "(.*)"`, func(w *world, arg []string) { w.edit(arg[0], arg[1], arg[2]) }},
	{`for (\S+) the order system (.+)`, func(w *world, arg []string) {
		require.Contains(w, []fault{down, cannotFind, stallsRead, stallsWrite, failsWrites, refusesWrite, losesAnswer}, fault(arg[1]))
		w.shop.locked(func() { w.shop.faults[arg[0]] = fault(arg[1]) })
	}},
	{`(\S+) runs into that`, func(w *world, arg []string) {
		w.until("true", func() (hit string) {
			w.shop.locked(func() { hit = strconv.FormatBool(w.shop.hits[arg[0]] > 0) })
			return hit
		})
	}},
	{`the order system is mended`, func(w *world, _ []string) { w.shop.mend() }},
	{`the failed write lands`, func(w *world, _ []string) {
		var land func()
		w.shop.locked(func() { land = w.shop.kept })
		land()
	}},
	{`(\S+) was written to (\d) times?`, func(w *world, arg []string) {
		w.shop.locked(func() { require.Equal(w, w.number(arg[1]), w.shop.patches[arg[0]]) })
	}},

	// Time, workers and mischief.
	{`(\S+)'s (deadline|needed_by) comes`, func(w *world, arg []string) { w.bringForward(arg[0], arg[1]) }},
	{`the worker stops`, func(w *world, _ []string) { w.stopWorker(); w.stopWorker = nil }},
	{`the worker starts`, func(w *world, _ []string) { w.stopWorker = background(w.T, w.app.Work) }},
	{`somebody forges signals`, func(w *world, _ []string) { w.forge() }},
	{`sql (.+)`, func(w *world, arg []string) { require.Positive(w, w.sql(arg[0]), "it changed nothing") }},
}

func (w *world) number(text string) int {
	n, err := strconv.Atoi(text)
	require.NoError(w, err)
	return n
}

// edit changes an order in the order system and, unless notices are lost, waits for the kitchen to hear of it.
func (w *world) edit(id, field, value string) {
	order, err := w.shop.client.Get(w.Context(), engine.OrderID(id))
	require.NoError(w, err)
	switch field {
	case "quantity":
		order.Lines[0].Quantity = new(engine.Whole(w.number(value)))
	case "item":
		order.Lines[0].Item, order.Lines[0].Recipe = value, ""
	case "recipe":
		order.Lines[0].Recipe = engine.Name(value)
	case "notes":
		order.Notes = value
	case "state":
		order.State = engine.OrderState(value)
	}
	require.NoError(w, w.shop.client.Put(w.Context(), []engine.Order{order.Order}))
	var muted bool
	if w.shop.locked(func() { muted = w.shop.muted }); !muted {
		w.until("true", func() (heard string) {
			require.NoError(w, w.db.QueryRow(w.Context(), "SELECT (version > $2)::text FROM orders WHERE order_id = $1", id, order.Version).Scan(&heard))
			return heard
		})
	}
}

// bringForward moves one of an attempt's times to now, and has its workflow look again.
func (w *world) bringForward(order, field string) {
	_, err := w.db.Exec(w.Context(), `
		WITH moved AS (
			UPDATE attempts SET proposal = jsonb_set(proposal, ARRAY[$2::text], to_jsonb($3::timestamptz))
			WHERE order_id = $1 AND state IN ('open', 'writing') RETURNING case_id, attempt_id, batch
		) INSERT INTO doorbells (case_id, attempt_id, batch) SELECT * FROM moved`, order, field, time.Now())
	require.NoError(w, err)
}

// forge does all that somebody with access to Temporal, and every id, could do.
func (w *world) forge() {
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
