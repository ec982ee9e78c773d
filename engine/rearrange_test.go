package engine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/text"
)

// scarceFigs leaves figs for one tart. A could have pears instead, and B, who comes later, could not.
func scarceFigs(k *kitchen) {
	k.stock("figs", 2)
	k.swap("tart", "plums", "pears")
	k.prefer("A", allow("plums", "figs"), allow("plums", "pears"))
	k.add("B", "tart", 6)
	k.prefer("B", allow("plums", "figs"), exclude("pears"))
}

const (
	pearsForA = "A auto allowed: tart (pears for plums)"
	figsForB  = "; B auto allowed: tart (figs for plums)"
)

func TestAnEarlierOrderMakesWayOnlyIfItIsNoWorseOff(t *testing.T) {
	expectPlans(t, []example{
		{"auto for auto", asItIs, pearsForA + figsForB},
		{"ask for ask", func(k *kitchen) { k.prefer("A", ask) }, "A ask needs_consent: tart (pears for plums)" + figsForB},
		{"never ask for auto", func(k *kitchen) { k.prefer("A", allow("plums", "figs")) }, fixedA + "; B owner no_stock"},
		{"not for what its notes mention", func(k *kitchen) { k.order("A").Notes = "no pears" }, notedA + "; B owner no_stock"},
		{"not for what comes too late for it", func(k *kitchen) { k.stock("pears", 0); k.expect("D2", "pears", 2, 5) }, fixedA + "; B owner no_stock"},
		{"not for an order that is lost anyway", func(k *kitchen) { k.addLine("B", "tart") }, fixedA + "; B owner no_stock"},
		{"not for one that is handed over", func(k *kitchen) { k.request.ForOwner = []engine.OrderID{"B"} }, fixedA + "; B owner handed_over"},
		{"not when there is enough", func(k *kitchen) { k.stock("figs", 4) }, fixedA + figsForB},
		{"for the earlier of two", func(k *kitchen) { k.add("C", "tart", 7); k.prefer("C", exclude("pears")) }, pearsForA + figsForB + "; C owner no_stock"},
		{"for two rather than one", func(k *kitchen) {
			for _, id := range []engine.OrderID{"C", "D"} {
				k.add(id, "tart", 7).Quantity = new(qty(0.5))
				k.prefer(string(id), allow("plums", "figs"), exclude("pears"))
			}
		}, pearsForA + "; B owner no_stock; C auto allowed: tart (figs for plums); D auto allowed: tart (figs for plums)"},
	}, scarceFigs)
}

func TestAnOrderThatTakesItsSecondChoiceSaysWhy(t *testing.T) {
	k := bakery()
	scarceFigs(k)
	plan := k.plan(t)
	assert.Equal(t, "The customer allows pears for plums. It gets pears rather than figs, so that order B can be fixed too.", text.Say(plan.Orders[0].Why))
	assert.Equal(t, "The customer allows figs for plums.", text.Say(plan.Orders[1].Why))

	k = bakery()
	k.Machines[0].Alternatives = []engine.MachineName{"spare", "hob"}
	k.Machines = append(k.Machines, engine.Machine{Name: "grill", Alternatives: []engine.MachineName{"spare"}})
	k.add("B", "bread", 4).Task.Machine = "grill"
	k.report(out("oven"), out("grill"))
	plan = k.plan(t)
	assert.Equal(t, "A auto moved: @hob; B auto moved: @spare", show(plan))
	assert.Contains(t, text.Say(plan.Orders[0].Why), "It gets the hob rather than the spare, so that order B can be fixed too.")
}

func TestThePlanIsAsGoodAsTheBestOfAllArrangements(t *testing.T) {
	met := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		k := contestedKitchen(t)
		plan := k.plan(t)
		puzzle := k.puzzleOf(plan)
		simple := puzzle.simplePass()
		got, isPermitted := puzzle.arrangementOf(plan)
		require.True(t, isPermitted, show(plan))

		best, isPossible := simple.merit(simple), false
		puzzle.every(simple, func(a arrangement) {
			if merit := a.merit(simple); slices.Compare(merit[:], best[:]) > 0 {
				best = merit
			}
			isPossible = isPossible || slices.EqualFunc(a, got, isSame)
		})
		require.True(t, isPossible, "%q cannot be had, or leaves an order worse off", show(plan))
		require.Equal(t, best, got.merit(simple), show(plan)) // with nothing to save, that is no change at all

		count := func(what string, is bool) {
			if is {
				met[what]++
			}
		}
		for i, p := range plan.Orders {
			require.Equal(t, anyAsks(got[i]), p.Verdict == engine.Ask)
			if changed := !isSame(got[i], simple[i]); !changed || simple[i] != nil {
				require.Equal(t, changed, strings.Contains(text.Say(p.Why), "can be fixed too"), text.Say(p.Why))
			}
			count("orders of several lines saved or changed", len(got[i]) > 1 && !isSame(got[i], simple[i]))
			count("orders sent to another machine", strings.Contains(text.Say(p.Why), "rather than the"))
		}
		gained := best[0] - simple.merit(simple)[0]
		count("kitchens", true)
		count("kitchens improved", gained > 0)
		count("kitchens improved by two or more", gained > 1)
		count("kitchens with two or more changes", best[2] < -1)
		count("kitchens of ten or more improved", gained > 0 && len(plan.Orders) >= 10)
	})
	t.Log(met)
	assert.Greater(t, met["kitchens improved"], met["kitchens"]/10)
	assert.Len(t, met, 7)
}

// Each substitute holds exactly three of twelve sizes, so nearly every arrangement strands somebody.
func TestADozenOrdersThatFitOnlyExactlyAreAllSaved(t *testing.T) {
	for seed := range uint64(5) {
		random, k := rand.New(rand.NewPCG(seed, 0)), emptyKitchen()
		k.Machines, k.Settings.AskWithoutPreference = []engine.Machine{{Name: "oven"}}, true
		for group := range 3 { // which have nothing to do with each other
			lost := engine.Name(fmt.Sprint("plums ", group))
			k.stock(lost, 0)
			k.define("tart of "+lost, "1 "+string(lost))
			k.facts = append(k.facts, allLost(lost))
			turns := random.Perm(12)
			for n := range 4 {
				use, total := engine.Name(fmt.Sprint("figs ", group, n)), 0
				for i := range 3 {
					size, id := 100+random.IntN(200), engine.OrderID(fmt.Sprintf("%02d-%d", turns[3*n+i], group))
					k.add(id, "tart of "+string(lost), 4).Quantity, total = new(qty(size)), total+size
				}
				k.stock(use, total)
				k.swap("*", lost, use)
			}
		}
		require.Len(t, fixesOf(k.plan(t)), 36, "seed %d", seed)
	}
}

func TestALargeGroupIsRearrangedToo(t *testing.T) {
	k := bakery()
	k.Orders, k.Customers = nil, nil
	k.Swaps = nil
	for _, use := range substitutes {
		k.stock(use, 200)
		k.swap("tart", "plums", use)
	}
	// The last hundred need the figs, so the first must have the pears, and the second the dates.
	for n := range 310 {
		id := engine.OrderID(fmt.Sprintf("%03d", n))
		k.add(id, "tart", 4)
		k.prefer(string(id), [][]engine.Preference{{exclude("dates")}, {exclude("figs")}, {exclude("pears"), exclude("dates")}}[min(n/100, 2)]...)
	}
	plan := k.plan(t)
	for n, p := range plan.Orders {
		if n < 300 {
			require.Len(t, p.Fixes, 1, p.Order)
			require.Equal(t, []engine.Name{"pears", "dates", "figs"}[n/100], p.Fixes[0].Use, p.Order)
		} else {
			require.Equal(t, engine.ReasonNoStock, p.Reason)
		}
	}
}

// withComponents has the swaps use jam rather than figs. It is made of figs, and a little is ready.
func (k *kitchen) withComponents(t *rapid.T) {
	k.define("jam", "1 figs").Machine = ""
	k.stock("jam", between(t, 1, 3))
	k.define("roll", oneOf(t, "0.5 pears", "1 jam"))
	for i, s := range k.Swaps {
		if s.Use == "figs" {
			k.Swaps[i].Use = "jam"
		}
	}
}

func TestARearrangedPlanPassesTheTenChecksInAnyOrderWhateverTheOrderOfRows(t *testing.T) {
	rearranged := 0
	rapid.Check(t, func(t *rapid.T) {
		k := contestedKitchen(t)
		if oneOf(t, false, true) {
			k.withComponents(t)
		}
		plan := k.plan(t)
		if !strings.Contains(asJSON(t, plan), string(engine.SaysSecondChoice)) {
			return
		}
		rearranged++
		shuffle(t, &k.Orders)
		shuffle(t, &k.Ingredients)
		shuffle(t, &k.Deliveries)
		for i := range k.Orders {
			shuffle(t, &k.Orders[i].Lines)
		}
		want, got := asJSON(t, plan), asJSON(t, k.plan(t))
		require.Equal(t, want, got)

		k.reserve(plan.Orders...)
		for _, p := range rapid.Permutation(plan.Orders).Draw(t, "") {
			list, err := k.Check(authorized(plan.ID, p))
			require.NoError(t, err)
			require.Equal(t, p.Verdict != engine.Owner, list.Outcome == engine.Proceed, "%s of %q: %+v", p.Order, show(plan), list)
			k.amend(p.Order)
		}
	})
	assert.Greater(t, rearranged, 50)
}
