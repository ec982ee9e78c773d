package engine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/text"
)

// In these, a first case has reserved the only two figs for A, and a second is being planned.
func TestASecondCaseRespectsReservationsAndTakesOrdersOver(t *testing.T) {
	pearsLost := func(k *kitchen) { k.add("B", "pear tart", 2); k.report(allLost("pears")) }
	secondLine := func(standing engine.Standing) func(*kitchen) {
		return func(k *kitchen) {
			k.stock("figs", 4)
			k.addLine("A", "pear tart")
			k.order("A").Standing = standing
			k.report(allLost("pears"))
		}
	}
	expectPlans(t, []example{
		{"reserved figs are not given twice", pearsLost, "B owner no_stock"},
		{"nor once they are agreed", func(k *kitchen) { k.amend("A"); pearsLost(k) }, "B owner no_stock"},
		{"nor counted twice while the write is read back", func(k *kitchen) {
			k.line("A").Recipe = "tart (figs for plums)"
			k.stock("figs", 4)
			pearsLost(k)
		}, "B ask needs_consent: pear tart (figs for pears)"},
		{"a reservation comes before an earlier order", func(k *kitchen) { k.add("B", "fig roll", 2); k.report(counted("figs", 2)) }, shortB},
		{"its line keeps its own claims", func(k *kitchen) { k.add("B", "bread", 6); k.report(counted("flour", 1)) }, shortB},
		{"losing the substitute threatens it", func(k *kitchen) { k.report(lost("figs", 1)) }, noStockA},
		{"it may have its own figs again", func(k *kitchen) { k.add("B", "tart", 2); k.report(allLost("plums")) }, fixedA + "; B owner no_stock"},
		{"a take-over covers every shortage", secondLine(engine.InCase), askedA + ", pear tart (figs for pears)"},
		{"a disputed order stays with the owner", secondLine(engine.Disputed), "A owner conflict"},
		{"an order being written is unknown", secondLine(engine.Amending), "A owner unknown"},
		{"and keeps its reservation", func(k *kitchen) {
			k.order("A").Standing = engine.Amending
			k.add("B", "tart", 6)
			k.report(allLost("plums"))
		}, "A owner unknown; B owner no_stock"},
	}, func(k *kitchen) {
		k.stock("figs", 2)
		k.define("pear tart", "2 pears")
		k.swap("pear tart", "pears", "figs")
		k.reserve(k.plan(t).Orders...)
	})
}

func TestAReservedMoveKeepsItsPlace(t *testing.T) {
	hobOut := func(k *kitchen) { k.occupy("B", "hob", 4, 5); k.report(out("hob")) }
	expectPlans(t, []example{
		{"from another move", hobOut, "B owner no_equipment"},
		{"while its swap is read back", func(k *kitchen) { k.line("A").Recipe = "tart (figs for plums)"; hobOut(k) }, "B owner no_equipment"},
		{"unless that machine fails too", func(k *kitchen) { k.report(out("spare")) }, noEquipmentA},
	}, func(k *kitchen) {
		k.Machines[2].Alternatives = []engine.MachineName{"spare"}
		k.report(out("oven"), came("D1", "0 plums"))
		k.reserve(k.plan(t).Orders...)
	})
}

func TestPlanningAgainLooksOnlyAtTheNamedOrdersAsTheyAreNow(t *testing.T) {
	expectPlans(t, []example{
		{"still short", asItIs, fixedA},
		{"no longer short", func(k *kitchen) { k.stock("plums", 10) }, ""},
		{"cancelled", func(k *kitchen) { k.order("A").State = engine.Cancelled }, ""},
		{"short of something else", func(k *kitchen) { k.stock("plums", 10); k.stock("flour", 0) }, shortA},
		{"on a machine that has failed since", func(k *kitchen) { k.stock("plums", 10); k.Outages["oven"] = engine.Outage{From: now} }, movedA},
	}, func(k *kitchen) {
		k.add("B", "tart", 2)
		k.plan(t)
		k.request.Only = []engine.OrderID{"A"}
	})
}

type change struct {
	name    string
	do      func(k *kitchen)
	matters bool
}

func TestAPlansIDChangesWithWhatItProposesAndRestsOn(t *testing.T) {
	for _, c := range []change{
		{"nothing", asItIs, false},
		{"the clock", func(k *kitchen) { k.request.Now = at(2) }, false},
		{"a new unrelated order", func(k *kitchen) { k.add("C", "fig roll", 2) }, false},
		{"an unrelated order's edit", func(k *kitchen) { k.order("B").Version++; k.prefer("B", never) }, false},
		{"stock that changes no fix", func(k *kitchen) { k.stock("figs", 7); k.stock("plums", 1) }, false},
		{"the case", func(k *kitchen) { k.request.Case = "other" }, true},
		{"the round", func(k *kitchen) { k.request.Round++ }, true},
		{"the order's version", func(k *kitchen) { k.order("A").Version++ }, true},
		{"its quantity, under the same version", func(k *kitchen) { k.line("A").Quantity = new(qty(2)) }, true},
		{"its preferences", func(k *kitchen) { k.prefer("A", ask, exclude("pears")) }, true},
		{"its recipe", func(k *kitchen) { k.define("tart", "2 flour, 2 plums") }, true},
		{"the swap's ratio", func(k *kitchen) { k.Swaps[0].Ratio = qty(2) }, true},
		{"the verdict", func(k *kitchen) { k.stock("figs", 0) }, true},
		{"another threatened order", func(k *kitchen) { k.add("C", "tart", 8) }, true},
	} {
		k := bakery()
		k.prefer("A", ask)
		k.add("B", "bread", 3)
		was := k.plan(t).ID
		c.do(k)
		assert.Equal(t, c.matters, k.plan(t).ID != was, c.name)
	}
}

func TestASwapHoldsForTheOrderAsItWasAgreed(t *testing.T) {
	for _, c := range []example{
		{"the swap is written", func(k *kitchen) { k.amend("A"); k.order("A").Version++ }, ""},
		{"another line", func(k *kitchen) { k.addLine("A", "bread") }, ""},
		{"a preference that excludes nothing", func(k *kitchen) { k.prefer("A", ask) }, ""},
		{"the record's phone and e-mail", func(k *kitchen) { k.Customers[0].Phone, k.Customers[0].Email = "555 0199", "new@example.com" }, ""},
		{"the order's phone", func(k *kitchen) { k.order("A").Customer.Phone = "555 0199" }, ""},
		{"a tracking number", func(k *kitchen) { k.order("A").Notes = "Tracking: 1Z9" }, ""},
		{"the item", func(k *kitchen) { k.line("A").Item = "bread" }, "tart is now bread."},
		{"the customer", func(k *kitchen) { k.order("A").Customer = engine.Contact{Name: "Z"} }, "It is now another customer's order."},
		{"the notes", func(k *kitchen) { k.order("A").Notes = "for a child" }, "Its notes have changed."},
		{"an exclusion", func(k *kitchen) { k.prefer("A", exclude("nuts")) }, "The customer now excludes nuts."},
		{"a diet", func(k *kitchen) { k.prefer("A", diet("halal")) }, "The customer's diet is now halal."},
	} {
		k := bakery()
		k.Customers[0].Phone, k.order("A").Customer.Phone = "555 0101", "555 0101"
		proposal := k.plan(t).Orders[0]
		k.reserve(proposal)
		terms := func() engine.Terms {
			return engine.TermsOf(*k.order("A"), k.Directory().Find(k.order("A").Customer), proposal.Fixes)
		}
		was := terms()
		c.given(k)
		assert.Equal(t, c.want, strings.Join(text.SayEach(was.ChangesTo(terms(), k.Settings)), " "), c.name)
	}
}

func TestStockThatASwapGivesUpIsSharedOutByPriority(t *testing.T) {
	k := bakery()
	k.stock("pears", 5)
	k.define("tart", "2 plums, 2 pears")
	k.becomes("2 figs")
	k.define("compote", "1 pears")
	k.add("B", "compote", 5).Quantity = new(qty(4))
	k.add("C", "compote", 6).Quantity = new(qty(3))
	k.reserve(k.plan(t).Orders...)

	k.request.Only = []engine.OrderID{"B", "C"}
	assert.Equal(t, shortB, show(k.plan(t)))
	k.amend("A")
	assert.Equal(t, "C owner no_swap", show(k.plan(t)), "B can now be served whole, and it comes first")
}
