package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/engine"
)

const (
	noStockA = "A owner no_stock"
	fixedB   = "B auto allowed: tart (figs for plums)"
	figTartA = "A auto allowed: fig tart"
)

func TestASwapIsPossibleOnlyIfItCanBeServed(t *testing.T) {
	expectPlans(t, []example{
		{"just enough", asItIs, fixedA},
		{"too little at its ratio", func(k *kitchen) { k.Swaps[0].Ratio = qty(1.1) }, noStockA},
		{"a later order needs it", func(k *kitchen) { k.add("B", "fig roll", 50) }, noStockA},
		{"a later order has its own coming", func(k *kitchen) { k.add("B", "fig roll", 50); k.expect("D2", "figs", 2, 40) }, fixedA},
		{"an order with no start needs it", func(k *kitchen) { k.recipe("fig roll").LeadTime = nil; k.add("B", "fig roll", 50) }, noStockA},
		{"it comes in time", func(k *kitchen) { k.stock("figs", 0); k.expect("D2", "figs", 2, 4) }, fixedA},
		{"it comes too late", func(k *kitchen) { k.stock("figs", 0); k.expect("D2", "figs", 2, 5) }, noStockA},
		{"an earlier fix took it", func(k *kitchen) { k.add("B", "tart", 3) }, fixedB + "; " + noStockA},
		{"a pinned order is planned first", func(k *kitchen) { k.add("B", "tart", 9).Task.Pinned = true }, fixedB + "; " + noStockA},
		{"an order for the owner takes none", func(k *kitchen) { k.add("B", "tart", 3); k.order("B").Notes = "vegan" }, "B owner note; " + fixedA},
		{"plenty", func(k *kitchen) { k.stock("figs", plenty); k.add("B", "tart", 5) }, fixedA + "; " + fixedB},
		{"uncounted", func(k *kitchen) { k.stock("figs", uncounted) }, noStockA},
		{"the line's own claims carry over", func(k *kitchen) { k.stock("flour", 1) }, fixedA},
		{"more of something else", func(k *kitchen) { k.stock("flour", 1); k.becomes("2 figs, 1.5 flour") }, noStockA},
		{"it still needs what is short", func(k *kitchen) { k.becomes("1 figs, 1 plums") }, noStockA},
		{"it needs only what is left of it", func(k *kitchen) { k.becomes("1 figs, 1 plums"); k.stock("plums", 1) }, figTartA},
		{"two things are short", func(k *kitchen) { k.stock("flour", 0) }, noStockA},
		{"the substitute is a component on hand", func(k *kitchen) {
			k.stock("figs", 0)
			k.stock("fig roll", 1)
			k.becomes("1 fig roll")
		}, figTartA},
		{"what a swap frees is not handed on", func(k *kitchen) {
			k.stock("pears", 1)
			k.define("tart", "2 plums, 1 pears")
			k.becomes("2 figs")
			k.define("jam", "1 plums")
			k.swap("jam", "plums", "pears")
			k.add("B", "jam", 6)
		}, figTartA + "; B owner no_stock"},
	}, func(k *kitchen) { k.stock("figs", 2) })
}

// An agreed swap goes ahead of other orders, so it takes the pastry that B was counting on.
func TestASwapMayNotTakeAComponentThatAnEarlierOrderCannotMakeInTime(t *testing.T) {
	expectPlans(t, []example{
		{"the butter comes after B starts", asItIs, noStockA},
		{"the butter comes before", func(k *kitchen) { k.Deliveries[1].Due = at(2) }, fixedA},
		{"there is pastry for both", func(k *kitchen) { k.stock("pastry", 2) }, fixedA},
		{"B has started, so it keeps its pastry", func(k *kitchen) { k.line("B").Task.State = engine.Started }, fixedA},
		{"there is butter on hand for one of two", func(k *kitchen) {
			k.stock("pastry", 2)
			k.stock("butter", 1)
			k.line("B").Quantity = new(qty(2))
			k.add("C", "tart", 5)
		}, fixedA + "; C owner no_stock"},
	}, func(k *kitchen) {
		k.stock("butter", 0)
		k.expect("D2", "butter", 5, 3)
		k.define("pastry", "1 butter")
		k.stock("pastry", 1)
		k.define("tart", "1 pastry, 2 plums")
		k.define("pasty", "1 pastry")
		k.add("B", "pasty", 2)
	})
}

func TestOnlyAuthoredSwapsAreOffered(t *testing.T) {
	expectPlans(t, []example{
		{"for another recipe", func(k *kitchen) { k.define("jam", "1 plums"); k.Swaps[0].Recipe = "jam" }, shortA},
		{"for another ingredient", func(k *kitchen) { k.Swaps[0].InsteadOf = "flour" }, shortA},
		{"into a recipe with no lines", func(k *kitchen) { k.becomes("") }, shortA},
		{"for every recipe", func(k *kitchen) { k.Swaps[0].Recipe = "*" }, fixedA},
		{"for a component", func(k *kitchen) { k.define("jam", "1 plums"); k.define("tart", "2 jam"); k.Swaps[0].Recipe = "jam" }, fixedA},
		{"of the component that is short", func(k *kitchen) {
			k.define("jam", "1 plums")
			k.define("tart", "2 jam")
			k.Swaps[0].InsteadOf = "jam"
		}, "A ask needs_consent: tart (figs for jam)"},
		{"on top of an agreed one", func(k *kitchen) {
			k.swap("tart", "flour", "pears")
			k.line("A").Recipe = "tart (pears for flour)"
		}, "A auto allowed: tart (pears for flour) (figs for plums)"},
	})
}

func TestAmongSwapsAutoComesFirstThenRowOrder(t *testing.T) {
	const pears = ": tart (pears for plums)"
	expectPlans(t, []example{
		{"two autos", func(k *kitchen) { k.prefer("A", allow("plums", "pears"), allow("plums", "figs")) }, fixedA},
		{"two asks", func(k *kitchen) { k.prefer("A", ask) }, askedA},
		{"two asks, the first for an allergen", func(k *kitchen) { k.ingredient("figs").AllergensRecorded = false }, allergenA},
		{"a later auto", func(k *kitchen) { k.prefer("A", allow("plums", "pears")) }, "A auto allowed" + pears},
		{"the first has run out", func(k *kitchen) { k.stock("figs", 0) }, "A ask needs_consent" + pears},
		{"the first is excluded", func(k *kitchen) { k.prefer("A", exclude("figs")) }, "A ask needs_consent" + pears},
		{"the first is in the notes", func(k *kitchen) { k.order("A").Notes = "figs?" }, "A ask needs_consent" + pears},
		{"each is excluded", func(k *kitchen) { k.prefer("A", exclude("figs"), exclude("pears")) }, "A owner excluded"},
		{"one is excluded and one has run out", func(k *kitchen) { k.prefer("A", exclude("pears")); k.stock("figs", 0) }, noStockA},
		{"of one swap written twice, the first counts", func(k *kitchen) {
			k.becomes("2 figs")
			k.Swaps[1] = k.Swaps[0]
			k.Swaps[1].Visible = false
			k.prefer("A", askIfVisible)
		}, "A ask needs_consent: fig tart"},
	}, func(k *kitchen) { k.swap("tart", "plums", "pears") })
}

func TestAnOrderGetsTheStrictestVerdictOfItsThreatenedLines(t *testing.T) {
	expectPlans(t, []example{
		{"an unthreatened line is left alone", func(k *kitchen) { k.addLine("A", "bread").Task.State = engine.Started }, fixedA},
		{"auto and auto", func(k *kitchen) { k.addLine("A", "tart") }, fixedA + ", tart (figs for plums)"},
		{"auto and ask", func(k *kitchen) { k.addLine("A", "jam"); k.swap("jam", "plums", "pears") }, askedA + ", jam (pears for plums)"},
		{"its lines compete", func(k *kitchen) { k.addLine("A", "tart"); k.stock("figs", 3) }, noStockA},
		{"auto and owner gives the substitute back", func(k *kitchen) {
			k.addLine("A", "jam")
			k.stock("figs", 2)
			k.add("B", "tart", 6)
		}, shortA + "; " + fixedB},
		{"it is planned at its first threatened line", func(k *kitchen) {
			k.stock("figs", 4)
			k.add("B", "tart", 9)
			k.addLine("B", "tart").Task.Start = at(3)
		}, fixedB + ", tart (figs for plums); " + noStockA},
	}, func(k *kitchen) { k.define("jam", "1 plums") })
}

func TestAFixReservesOnlyWhatTheLineDoesNotHold(t *testing.T) {
	k := bakery()
	k.stock("flour", 10)
	k.line("A").Quantity = new(qty(2))
	k.becomes("1.25 flour, 3 figs")
	plan := k.plan(t)
	require.Equal(t, figTartA, show(plan))
	assert.Equal(t, "6 figs, 0.5 flour", showNeeds(plan.Orders[0].Fixes[0].Reserves))
}
