package stories_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/app"
	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/cases/day"
	"github.com/promisepatch/promisepatch/internal/cases/receipt"
	"github.com/promisepatch/promisepatch/internal/cases/view"
	"github.com/promisepatch/promisepatch/internal/orders"
	"github.com/promisepatch/promisepatch/internal/orders/orderstest"
	"github.com/promisepatch/promisepatch/internal/orders/shopify/shopifytest"
	"github.com/promisepatch/promisepatch/internal/orders/storefront/storefronttest"
	"github.com/promisepatch/promisepatch/internal/orders/woocommerce/woocommercetest"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store"
)

func onShopify(t *testing.T) (*storefronttest.Shop, app.OrderSystem) {
	t.Helper()
	shop := shopifytest.New(t)
	shop.Will(storefronttest.RunsOutOfCost)
	return shop.Shop, app.OrderSystem{Shopify: new(shopifytest.Config(shop.URL))}
}

func onWooCommerce(t *testing.T) (*storefronttest.Shop, app.OrderSystem) {
	t.Helper()
	shop := woocommercetest.New(t)
	return shop.Shop, app.OrderSystem{WooCommerce: new(woocommercetest.Config(shop.URL))}
}

// sellingThrough puts Hollow Oak's orders in a shop, behind some that no case touches.
func sellingThrough(t *testing.T, shop *storefronttest.Shop, system app.OrderSystem, others int) func(*app.Config) {
	t.Helper()
	return func(c *app.Config) {
		files, err := c.Kitchen(time.Now())
		require.NoError(t, err)
		for i := range others {
			require.NoError(t, shop.Put(t.Context(), []engine.Order{{
				ID: engine.OrderID(fmt.Sprint("#", i)), State: engine.Open, Customer: engine.Contact{Name: "Cafe Marlow"}, Due: time.Now().AddDate(0, 1, i),
				Lines: []engine.Line{{ID: "1", Item: "Blueberry Danish", Quantity: new(engine.Whole(1))}},
			}}))
		}
		require.NoError(t, shop.Put(t.Context(), files.Kitchen.Orders))
		c.Orders = system
	}
}

func TestAWholeCaseInAShopThatGoesWrong(t *testing.T) {
	t.Parallel()
	for name, open := range map[string]func(*testing.T) (*storefronttest.Shop, app.OrderSystem){"Shopify": onShopify, "WooCommerce": onWooCommerce} {
		t.Run(name, func(t *testing.T) {
			shop, system := open(t)
			shop.Will(storefronttest.ThrottlesRead, storefronttest.EmptyPage, storefronttest.ThrottlesWrite, storefronttest.LosesAnswer)
			w := newWorld(t, hollowOak, sellingThrough(t, shop, system, 100))
			assert.Equal(t, 102, w.report(noRaspberries).Untouched)
			w.confirm()
			w.states(whileBThinksInShort)
			assert.Empty(t, shop.Pending())
			assert.Equal(t, "Raspberry Almond Cake (line 1): make as Strawberry Almond Cake", shop.Look("A").Record)

			// A quantity is no term of a swap, so only the race sends this one to the owner.
			shop.BeforeNextWrite(func() {
				shop.Edit("B", func(o *storefronttest.Order) { o.Lines[0].Quantity = new(engine.Whole(2)) })
			})
			w.answer("B", "YES")
			w.states("A recovered: auto allowed / B escalated: owner changed" + cAndD)
			assert.Equal(t, view.Held, w.order("B").Lines[0].Task.State)
			require.Empty(t, w.post(w.owner, w.inCase("B")+"/resolve", `{"action": "as_ordered", "found": {"raspberries": "20"}}`).refusal())
			w.states("A recovered: auto allowed / B resolved: owner changed" + cAndD)
			assert.Equal(t, "Raspberry Rose Cake (line 1): make as Raspberry Rose Cake", shop.Look("B").Record)

			shop.Edit("F", func(o *storefronttest.Order) { o.State = engine.Cancelled })
			header, body := shop.Webhook("F")
			sender := caller{}
			for name := range header {
				sender[name] = header.Get(name)
			}
			assert.Equal(t, "bad_signature", w.request(nil, http.MethodPost, w.url+"/hooks/orders", string(body)).refusal())
			assert.Equal(t, http.StatusNoContent, w.request(sender, http.MethodPost, w.url+"/hooks/orders", string(body)).status)
			assert.Equal(t, engine.Cancelled, w.order("F").State)

			for order, writes := range map[engine.OrderID]int{"A": 1, "B": 2, "C": 0, "D": 0, "E": 0, "F": 0, "#0": 0} {
				assert.Equal(t, writes, shop.Look(order).Writes, order)
			}
			w.audit()
			assert.NotContains(t, fmt.Sprint(w.logs.All()), "private")
		})
	}
}

func TestAWriteThatNoEditCanStopIsWatchedAfterOne(t *testing.T) {
	shop, system := onWooCommerce(t)
	w := newWorld(t, hollowOak, sellingThrough(t, shop, system, 0))
	shop.Will(storefronttest.DelaysWrite)
	shop.BeforeNextWrite(func() { shop.Edit("A", func(o *storefronttest.Order) { o.Notes = "ring the bell" }) })
	w.report(noRaspberries)
	w.confirm()
	const others = " / B waiting: ask needs_consent" + cAndD
	w.states("A escalated: owner uncertain, STALE at check 2" + others)

	shop.LandLate()
	w.states("A escalated: owner changed, STALE at check 2" + others)
	assert.Equal(t, 1, shop.Look("A").Writes)

	reopen := func(system app.OrderSystem) error {
		config := w.config
		config.Orders = system
		other, err := app.Open(t.Context(), config)
		if err == nil {
			other.Close()
		}
		return err
	}
	_, shopify := onShopify(t)
	_, moved := onWooCommerce(t)
	require.ErrorContains(t, reopen(shopify), "are in WooCommerce, not in Shopify")
	require.ErrorContains(t, reopen(app.OrderSystem{}), "are in WooCommerce, not in the bundled order book")
	require.ErrorContains(t, reopen(moved), "start once with --orders-moved")
	moved.HasMoved = true
	require.NoError(t, reopen(moved))
	require.ErrorContains(t, reopen(system), "start once with --orders-moved")
}

func TestAnOvertakenReadIsDroppedWhicheverDigestIsHigher(t *testing.T) {
	t.Parallel()
	s, err := store.Open(t.Context(), productDatabase.URL(t), nil, zap.NewNop())
	require.NoError(t, err)
	defer s.Close()
	require.NoError(t, s.CreateKitchen(t.Context(), engine.Catalog{Settings: engine.DefaultSettings()}, orders.Shopify))
	desk, one, other := cases.NewService(s, receipt.Signer{}), orderstest.Order("A"), orderstest.Order("A")
	other.Notes = "no figs"
	for range 2 {
		newer, older, began := orders.Digested(one).Order, orders.Digested(other).Order, time.Now()
		require.NoError(t, desk.Kitchen.NoteOrders(t.Context(), []engine.Order{newer}, began))
		require.NoError(t, desk.Kitchen.NoteOrders(t.Context(), []engine.Order{older}, began))
		stored, err := view.NewReader(s, receipt.Signer{}).Order(t.Context(), staff.Visitor(), "A", 1)
		require.NoError(t, err)
		assert.Equal(t, newer.Version, stored.Version)
		one, other = other, one
	}
}

func TestASlowOrderSystemShowsAndThenGivesWayToTheOwnerInABrowser(t *testing.T) {
	skipIfShort(t, "Chromium")
	w := newWorld(t, hollowOak)
	b := w.browse(phone).asOwner()
	w.shop.locked(func() { w.shop.faults["A"] = stallsRead })
	w.report(noRaspberries)
	w.confirm()
	b.open("/")
	b.see("1 order is waiting for the order system")
	b.look("today-stalled")
	b.tap("Priya", "#order-system")
	b.see("Waiting for the order system since", "#order-A")
	b.look("case-stalled")

	start, waiting := w.order("A").Lines[0].Task.Start, get[day.Today](w, "/today").OrderSystem.Orders
	require.Len(t, waiting, 1)
	assert.Equal(t, 15*time.Minute, start.Sub(waiting[0].Until))
	assert.Equal(t, &waiting[0].Stall, get[view.Case](w, "/cases/"+w.current.id).Orders[0].Stalled)

	w.sql(`UPDATE attempts SET opened_at = now() - interval '5h', proposal = jsonb_set(proposal, '{needed_by}', to_jsonb(now() + interval '14m')) WHERE order_id = 'A'`)
	w.states("A escalated: owner order_system / B waiting: ask needs_consent" + cAndD)
	assert.Equal(t, view.Held, w.order("A").Lines[0].Task.State)
	assert.Zero(t, get[day.Today](w, "/today").OrderSystem.Stalled)

	w.shop.locked(func() { w.shop.faults["orders"] = down })
	w.until("true", func() string { // a poll under way may yet finish
		w.sql(`UPDATE kitchen SET orders_read_at = now() - interval '1h'`)
		return fmt.Sprint(get[day.Today](w, "/today").OrderSystem.IsBehind)
	})
	b.open("/")
	b.see("The orders may be out of date")
	assert.Empty(t, w.shop.amendments())
}
