package app_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/app"
	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/cases/view"
	"github.com/promisepatch/promisepatch/internal/messaging"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

// The steps of the stories in which goods turn up or new orders come, and what a story cannot say.

func (w *world) arrive(arg []string) {
	quantity, err := engine.ParseQuantity(arg[2])
	require.NoError(w, err)
	dueIn, err := time.ParseDuration(arg[4])
	require.NoError(w, err)
	order := engine.Order{
		ID: engine.OrderID(arg[0]), State: engine.Open, Customer: engine.Contact{Name: arg[1]}, Due: time.Now().Add(dueIn).Truncate(time.Second),
		Lines: []engine.Line{{ID: "1", Item: arg[3], Quantity: &quantity}},
	}
	w.kitchen.Orders = append(w.kitchen.Orders, order)
	require.NoError(w, w.shop.client.Put(w.Context(), []engine.Order{order}))
	w.until("true", func() (heard string) {
		require.NoError(w, w.db.QueryRow(w.Context(), "SELECT EXISTS (SELECT FROM orders WHERE order_id = $1)::text", order.ID).Scan(&heard))
		return heard
	})
}

func (w *world) release(arg []string) {
	r := cases.Release{Seen: w.ready.Seen}
	if arg[0] != "all" {
		r.Seen = ""
		for order := range strings.FieldsSeq(arg[0]) {
			r.Orders = append(r.Orders, engine.OrderID(order))
		}
	}
	body, err := json.Marshal(r)
	require.NoError(w, err)
	answer := w.post(w.owner, "/escalations/release", string(body))
	require.Equal(w, arg[1], answer.refusal(), answer.body)
}

func ordersIn(kept []engine.Kept) string {
	var orders []string
	for _, k := range kept {
		orders = append(orders, string(k.Order))
	}
	return strings.Join(orders, " ")
}

func (w *world) seeReady(arg []string) {
	w.ready = get[view.Escalations](w, "/escalations").Ready
	require.Equal(w, arg[0], ordersIn(w.ready.Orders))
}

func (w *world) seePurchases(arg []string) {
	var all []string
	for _, p := range get[view.Case](w, "/cases/"+w.current.id).Purchases {
		require.Len(w, p.Buy, 1)
		all = append(all, fmt.Sprintf("%s %s for %s", p.Buy[0].Quantity, p.Buy[0].Ingredient, ordersIn(p.First)))
	}
	require.Equal(w, arg[0], strings.Join(all, "; "))
}

func (w *world) seeStops(arg []string) {
	var all []string
	for _, stop := range get[view.Case](w, "/cases/"+w.current.id).StopSelling {
		for _, product := range stop.Products {
			all = append(all, string(product))
		}
	}
	require.ElementsMatch(w, strings.FieldsFunc(strings.ReplaceAll(arg[0], ", ", ","), func(r rune) bool { return r == ',' }), all)
}

// awaitInCase does not count as looking at the plan, so the one that was last seen stays the one that is sent.
func (w *world) awaitInCase(arg []string) {
	w.until("true", func() string {
		return strconv.FormatBool(strings.Contains(w.request(service, http.MethodGet, w.url+"/api/v1/cases/"+w.current.id, "").body, arg[0]))
	})
}

func (w *world) lapse([]string) {
	require.Positive(w, w.sql(`WITH moved AS (UPDATE cases SET confirm_by = now() WHERE confirm_by IS NOT NULL RETURNING case_id)
		INSERT INTO doorbells (case_id) SELECT * FROM moved`))
}

func (w *world) untilBIsAsked() {
	w.report(noRaspberries)
	w.confirm()
	w.expect("case 1 running, 2 untouched", "A recovered: auto allowed", "B waiting: ask needs_consent", "C escalated: owner forbidden", "D escalated: owner no_swap",
		"amended A: Strawberry Almond Cake", "sent B: question", "held C D")
}

func TestOfAYesAndTheGoodsAtTheSameMomentExactlyOneWins(t *testing.T) {
	t.Parallel()
	for _, first := range []string{"together", "once the stock is in"} {
		t.Run(first, func(t *testing.T) {
			w := newWorld(t, hollowOak)
			w.untilBIsAsked()
			var both sync.WaitGroup
			if both.Go(func() { w.post(w.owner, "/stock", `{"ingredient": "raspberries", "change": "9"}`) }); first != "together" {
				both.Wait()
			}
			w.answer("B", "YES")
			both.Wait()

			var yesStands bool
			require.NoError(t, w.db.QueryRow(t.Context(), "SELECT decides FROM replies").Scan(&yesStands))
			b, effects, page := "B cleared", []string{"sent B: question, notice"}, "no change is needed"
			if yesStands {
				b, effects, page = "B recovered", []string{"amended B: Strawberry Rose Cake", "sent B: question"}, "Your order has been changed"
			}
			w.expect(append(append([]string{
				"case 1 settled, 2 untouched", "A recovered: auto allowed", b + ": ask needs_consent", "C escalated: owner forbidden", "D escalated: owner no_swap",
				"amended A: Strawberry Almond Cake",
			}, effects...), "held C D")...)
			w.play(line{text: fmt.Sprintf("B's page says %q", page)})
		})
	}
}

// A slowChannel delivers at once, and says so only when it is let go.
type slowChannel struct {
	messaging.Channel
	letGo chan struct{}
}

func (c slowChannel) Send(ctx context.Context, m messaging.Message) error {
	err := c.Channel.Send(ctx, m)
	select {
	case <-c.letGo:
	case <-ctx.Done():
	}
	return err
}

func TestAQuestionThatIsClosedOnItsWayIsFollowedByItsNotice(t *testing.T) {
	letGo := make(chan struct{})
	w := newWorld(t, hollowOak, func(c *app.Config) { c.Channels[0] = slowChannel{c.Channels[0], letGo} })
	w.report(noRaspberries)
	w.confirm()
	sent := func() string { return fmt.Sprint(w.messages()) }
	w.until("[sent B: question]", sent)
	w.post(w.owner, "/stock", `{"ingredient": "raspberries", "change": "9"}`)
	w.awaitInCase([]string{`"unneeded": true`})
	close(letGo)
	w.until("[sent B: question, notice]", sent)
	assert.Contains(t, w.telegram.Messages()[1].Text, "we can make order B as it is after all")
}

func TestChangesRingACaseOnceUntilItHasLooked(t *testing.T) {
	w := newWorld(t, hollowOak)
	w.untilBIsAsked()
	w.play(line{text: "the worker stops"})
	for range 20 {
		w.post(w.owner, "/stock", `{"ingredient": "raspberries", "change": "0.1"}`)
	}
	var looks int
	require.NoError(t, w.db.QueryRow(t.Context(), "SELECT count(*) FROM looks_due").Scan(&looks))
	assert.Equal(t, 1, looks)
	w.play(line{text: "the worker starts"})
	w.until("[sent B: question, notice]", func() string { return fmt.Sprint(w.messages()) })
}

func TestAQuestionOutlivesItsWorkflowsHistory(t *testing.T) {
	w := newWorld(t, hollowOak)
	w.untilBIsAsked()
	id := "case-" + w.current.id
	run := func() string { return temporal.GetWorkflow(t.Context(), id, "").GetRunID() }
	for first, rings := run(), 0; run() == first; rings++ {
		require.Less(t, rings, 9000, "it never starts afresh")
		require.NoError(t, temporal.SignalWorkflow(t.Context(), id, "", step.Doorbell, step.Ring{}))
		if rings%500 == 0 {
			w.until("true", func() string { return strconv.FormatBool(w.isQuiet()) })
		}
	}
	w.answer("B", "YES")
	w.until("[amended A: Strawberry Almond Cake amended B: Strawberry Rose Cake] [sent B: question]", func() string { return fmt.Sprint(w.shop.amendments(), w.messages()) })
}
