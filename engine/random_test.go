package engine_test

import (
	"errors"
	"fmt"
	"slices"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/promisepatch/promisepatch/engine"
)

var (
	someIngredients = []engine.Name{"plums", "figs", "pears", "sugar", "cream"}
	someComponents  = []engine.Name{"jam", "filling"}
	someItems       = []engine.Name{"tart", "pie", "cake"}
	someMachines    = []engine.MachineName{"oven", "spare", "hob"}
)

// oneOf draws one of the choices. Repeating one makes it likelier.
func oneOf[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "") }

func between(t *rapid.T, least, most int) int { return rapid.IntRange(least, most).Draw(t, "") }

func hour(t *rapid.T) float64 { return oneOf(t, 4.0, 6, 2, 8, 3, 5, 10, 1, 0, -2) }

// randomKitchen is small and poor, so that orders compete. Most recipes, swaps and bad news are about
// plums, or few cases would get as far as a swap.
func randomKitchen(t *rapid.T) *kitchen {
	k := emptyKitchen()
	k.Settings.AskWithoutPreference = oneOf(t, false, true)
	for _, name := range someMachines {
		k.Machines = append(k.Machines, engine.Machine{
			Name: name, Capacity: between(t, 0, 3), Alternatives: rapid.Permutation(someMachines).Draw(t, "")[:oneOf(t, 3, 2, 0)],
		})
	}
	for _, name := range someIngredients {
		k.stock(name, oneOf[any](t, 12, 30, 6, 3, plenty, 0, uncounted), oneOf(t, nil, nil, nil, []engine.Allergen{"milk"})...)
		k.ingredient(name).AllergensRecorded = oneOf(t, true, true, true, true, true, false)
		for i := range oneOf(t, 0, 1, 1, 2) {
			k.expect(engine.DeliveryID(fmt.Sprint(name, i)), name, oneOf(t, 8, 2, 20), hour(t))
		}
	}
	if oneOf(t, false, true) { // so that it matters who has the components that are ready
		k.stock("sugar", between(t, 0, 2))
		k.expect("sugar run", "sugar", 30, oneOf(t, 4.0, 3, 5))
	}
	k.randomRecipes(t)
	for i := range oneOf(t, 6, 8, 4, 2, 10) {
		k.randomOrder(t, engine.OrderID(rune('A'+i)))
	}
	return k
}

func (k *kitchen) randomRecipes(t *rapid.T) {
	goods := slices.Clone(someIngredients)
	for _, name := range slices.Concat(someComponents, someItems) {
		r := k.define(name, "")
		r.Yield, r.Machine = qty(oneOf(t, 1, 2)), oneOf[engine.MachineName](t, "oven", "oven", "spare", "hob")
		r.LeadTime, r.Duration = hours(oneOf(t, 5.0, 5, 7)), oneOf(t, hours(1), hours(1), hours(2), nil)
		first := engine.Name("plums")
		if slices.Contains(someComponents, name) {
			first = "sugar"
		}
		for _, line := range []engine.Name{oneOf(t, first, first, first, oneOf(t, goods...)), oneOf(t, goods[1:]...), oneOf(t, goods...)}[:oneOf(t, 2, 3, 1)] {
			r.Lines = append(r.Lines, engine.Need{Name: line, Quantity: qty(oneOf(t, 1, 2, 0.5))})
		}
		k.stock(name, oneOf[any](t, 0, 0, 0, 1))
		if slices.Contains(someComponents, name) {
			k.stock(name, oneOf[any](t, 2, 0, 1, 4, plenty))
			goods = slices.Insert(goods, 1, name)
		}
	}
	for range oneOf(t, 10, 6, 14, 1) {
		from, use := oneOf(t, "plums", oneOf(t, goods...)), oneOf(t, "figs", "pears", "sugar", "cream", "jam", engine.Name("plums"))
		if from == use || slices.ContainsFunc(k.Swaps, func(s engine.Swap) bool { return s.InsteadOf == from && s.Use == use }) {
			continue
		}
		s := k.swap(oneOf(t, "*", oneOf(t, someItems...), "*", oneOf(t, someComponents...)), from, use)
		s.Visible, s.Ratio = oneOf(t, false, true), qty(oneOf(t, 1, 0.5, 2))
		if slices.Contains(someItems, s.Recipe) && oneOf(t, true, false) {
			s.Becomes = oneOf(t, someItems...)
		}
	}
}

func (k *kitchen) randomOrder(t *rapid.T, id engine.OrderID) {
	item := func() string { return string(oneOf(t, someItems...)) }
	k.add(id, item(), hour(t))
	if oneOf(t, false, false, true) {
		k.addLine(id, oneOf(t, item(), item(), item(), "mystery"))
	}
	o := k.order(id)
	o.State, o.Notes = oneOf(t, append(slices.Repeat([]engine.OrderState{engine.Open}, 9), engine.Cancelled)...), oneOf(t, "", "", "", "", "", "vegan")
	for i := range o.Lines {
		o.Lines[i].Quantity = new(qty(between(t, 1, 3)))
		o.Lines[i].Task = oneOf(t, []engine.Task{{}, {}, {}, {}, {Pinned: true}, {Machine: "spare"}, {State: engine.Started, Start: now}, {State: engine.Done}}...)
	}
	var preferences []engine.Preference
	for range oneOf(t, 1, 2, 3, 0) {
		s := oneOf(t, append(slices.Clone(k.Swaps), engine.Swap{InsteadOf: "plums", Use: "figs"})...)
		p := oneOf(t, askIfVisible, allow(s.InsteadOf, s.Use), allow(s.InsteadOf, s.Use), ask, exclude(s.Use), exclude("milk"), never)
		p.Order = oneOf(t, "", id, "", "", "elsewhere")
		preferences = append(preferences, p)
	}
	k.prefer(string(id), preferences...)
}

// randomFacts reports some bad news, and answers the questions that it raises.
func (k *kitchen) randomFacts(t *rapid.T) {
	k.facts = nil
	for i := range oneOf(t, 1, 2) {
		name, machine := oneOf(t, slices.Concat(someIngredients, someComponents)...), oneOf(t, someMachines...)
		if i == 0 {
			name = oneOf(t, "plums", "plums", name)
		}
		choices := facts{allLost(name), counted(name, 2), out(machine), lost(name, 4), outUntil(machine, 6)}
		if d := find(k.Deliveries, func(d engine.DeliveryLine) bool { return d.Ingredient == name && d.Received == nil }); d != nil && k.facts == nil {
			choices = append(choices, came(d.Delivery, "1 "+string(name)), late(d.Delivery, 11))
		}
		k.facts = append(k.facts, oneOf(t, choices...))
	}
	for {
		_, _, err := k.Apply(k.facts, now)
		question, ok := errors.AsType[*engine.CountNeededError](err)
		if !ok {
			require.NoError(t, err)
			return
		}
		k.facts = append(k.facts, counted(question.Ingredient, between(t, 0, 4)))
	}
}

// randomCase is a kitchen with facts waiting. In some, an earlier case has fixes reserved or applied.
func randomCase(t *rapid.T) *kitchen {
	k := randomKitchen(t)
	if oneOf(t, false, true) {
		k.randomFacts(t)
		earlier := k.plan(t)
		k.reserve(earlier.Orders...)
		k.amendSome(t, earlier)
	}
	k.randomFacts(t)
	return k
}

func (k *kitchen) amendSome(t *rapid.T, plan engine.Plan) {
	for _, p := range plan.Orders {
		if oneOf(t, true, false) {
			k.amend(p.Order)
		}
	}
}
