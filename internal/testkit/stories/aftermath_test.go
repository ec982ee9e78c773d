package stories_test

import (
	"context"
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/app"
	"github.com/promisepatch/promisepatch/internal/messaging"
)

func TestOfAYesAndTheGoodsAtTheSameMomentExactlyOneWins(t *testing.T) {
	t.Parallel()
	for _, first := range []string{"together", "once the stock is in"} {
		t.Run(first, func(t *testing.T) {
			w := newWorld(t, hollowOak)
			w.untilBIsAsked()
			var both sync.WaitGroup
			both.Go(func() { w.post(w.owner, "/stock", `{"ingredient": "raspberries", "change": "9"}`) })
			if first != "together" {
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
