package engine_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/engine"
)

const (
	movedA       = "A auto moved: @spare"
	noEquipmentA = "A owner no_equipment"
	noTimeA      = "A owner no_time"
)

// occupy books a machine for an order that nothing else threatens.
func (k *kitchen) occupy(id engine.OrderID, machine engine.MachineName, from, to float64) {
	k.add(id, "bread", from).Task = engine.Task{Machine: machine, Start: at(from), End: at(to)}
}

func TestATaskIsDerivedFromItsRecipeUnlessItIsGiven(t *testing.T) {
	for _, c := range []struct {
		name       string
		given      func(k *kitchen)
		start, end time.Time
	}{
		{"derived", asItIs, at(4), at(5)},
		{"a start", func(k *kitchen) { k.line("A").Task.Start = at(2) }, at(2), at(3)},
		{"an end", func(k *kitchen) { k.line("A").Task.End = at(7) }, at(4), at(7)},
		{"no duration", func(k *kitchen) { k.recipe("tart").Duration = nil }, at(4), at(9)},
		{"no lead time", func(k *kitchen) { k.recipe("tart").LeadTime = nil }, time.Time{}, time.Time{}},
	} {
		k := bakery()
		c.given(k)
		want := engine.Task{Start: c.start, End: c.end, Machine: "oven", State: engine.Scheduled}
		assert.Equal(t, want, k.cookbook(t).Schedule(*k.order("A"), *k.line("A")), c.name)
	}
}

// The tart takes an hour and is due five after its start, so its latest start is four hours on.
func TestTimeLeftDecidesTheDeadlineOrHandsOverToTheOwner(t *testing.T) {
	for _, c := range []struct {
		name     string
		start    float64
		asked    bool
		want     string
		deadline time.Time
	}{
		{"the window ends first", 40, true, askedA, at(24)},
		{"the margin before the start", 4, true, askedA, at(3)},
		{"within the margin", 1, true, askedA, at(4)},
		{"a passed start", -2, true, askedA, at(1)},
		{"no deadline ahead", -3, true, noTimeA, time.Time{}},
		{"an auto fix needs no deadline", -3.5, false, fixedA, time.Time{}},
		{"an auto fix past its latest start", -4.5, false, noTimeA, time.Time{}},
	} {
		t.Run(c.name, func(t *testing.T) {
			k := bakery()
			k.order("A").Due = at(c.start + 5)
			if c.asked {
				k.prefer("A", ask)
			}
			plan := k.plan(t)
			require.Equal(t, c.want, show(plan))
			assert.Equal(t, c.deadline, plan.Orders[0].Deadline)
		})
	}
}

func TestAnOrdersDeadlineIsThatOfItsFirstLine(t *testing.T) {
	k := bakery()
	k.prefer("A", ask)
	k.Settings.AnswerMargin = 30 * time.Minute
	k.addLine("A", "tart").Task.Start = at(2)
	proposal := k.plan(t).Orders[0]
	assert.Equal(t, at(1.5), proposal.Deadline)
	assert.Equal(t, at(2), proposal.NeededBy)
}

func TestAnOrderWithNoTimeTakesNoSubstitute(t *testing.T) {
	k := bakery()
	k.stock("figs", 2)
	k.add("B", "tart", -4.5)
	assert.Equal(t, "B owner no_time; "+fixedA, show(k.plan(t)))
}

func TestAnOutageMovesWorkToTheFirstFreeAlternative(t *testing.T) {
	expectPlans(t, []example{
		{"free", asItIs, movedA},
		{"back at the start", func(k *kitchen) { k.report(outUntil("oven", 4)) }, ""},
		{"back just after it", func(k *kitchen) { k.report(outUntil("oven", 4.1)) }, movedA},
		{"scheduled elsewhere", func(k *kitchen) { k.line("A").Task.Machine = "hob" }, ""},
		{"it needs no permission", func(k *kitchen) { k.prefer("A", never); k.order("A").Notes = "nut allergy" }, movedA},
		{"none is authored", func(k *kitchen) { k.Machines[0].Alternatives = nil }, noEquipmentA},
		{"it is out too", func(k *kitchen) { k.Outages["spare"] = engine.Outage{From: at(-1), Until: at(4.5)} }, noEquipmentA},
		{"busy for a moment", func(k *kitchen) { k.occupy("B", "spare", 4.5, 4.6) }, noEquipmentA},
		{"busy before and after", func(k *kitchen) { k.occupy("B", "spare", 3, 4); k.occupy("C", "spare", 5, 6) }, movedA},
		{"busy with work that should have started", func(k *kitchen) { k.occupy("B", "spare", -6, -1) }, noEquipmentA},
		{"the second is free", func(k *kitchen) {
			k.Machines[0].Alternatives = []engine.MachineName{"spare", "hob"}
			k.occupy("B", "spare", 4, 5)
		}, "A auto moved: @hob"},
		{"two want one place", func(k *kitchen) { k.add("B", "bread", 4.5) }, movedA + "; B owner no_equipment"},
		{"capacity is tasks at once", func(k *kitchen) {
			k.Machines[1].Capacity = 2
			k.occupy("X", "spare", 4, 4.5)
			k.occupy("Y", "spare", 4.5, 5)
			k.add("B", "bread", 4)
		}, movedA + "; B owner no_equipment"},
		{"an order for the owner gives its place back", func(k *kitchen) {
			k.addLine("A", "bread")
			k.add("B", "bread", 4)
		}, noEquipmentA + "; B auto moved: @spare"},
		{"started", func(k *kitchen) { k.line("A").Task = engine.Task{Start: at(-0.5), State: engine.Started} }, "A owner started"},
		{"too late", func(k *kitchen) { k.order("A").Due = at(0.5) }, noTimeA},
		{"short as well", func(k *kitchen) { k.report(out("oven"), came("D1", "0 plums")) }, fixedA + " @spare"},
		{"short, with nowhere to go", func(k *kitchen) { k.report(out("oven"), out("spare"), came("D1", "0 plums")) }, noEquipmentA},
	}, func(k *kitchen) { k.report(out("oven")) })
}

func TestASwapMustHaveTheMachineAndTheTimeThatItNeeds(t *testing.T) {
	made := func(k *kitchen) *engine.Recipe { return k.recipe("fig tart") }
	expectPlans(t, []example{
		{"another machine", func(k *kitchen) { made(k).Machine = "hob" }, figTartA + " @hob"},
		{"which is busy", func(k *kitchen) { made(k).Machine = "hob"; k.occupy("B", "hob", 4, 5) }, noStockA},
		{"which is out", func(k *kitchen) { made(k).Machine = "hob"; k.Outages["hob"] = engine.Outage{From: now} }, noStockA},
		{"longer", func(k *kitchen) { made(k).Duration = hours(2) }, figTartA},
		{"longer, into other work", func(k *kitchen) { made(k).Duration = hours(2); k.occupy("B", "oven", 5.5, 6) }, noStockA},
		{"longer than there is", func(k *kitchen) { made(k).Duration = hours(6) }, noStockA},
		{"until it is due, into other work", func(k *kitchen) { made(k).Duration = nil; k.occupy("B", "oven", 8, 9) }, noStockA},
		{"earlier", func(k *kitchen) { made(k).LeadTime = hours(8) }, figTartA},
		{"earlier than now", func(k *kitchen) { made(k).LeadTime = hours(10) }, noStockA},
		{"earlier than its flour comes", func(k *kitchen) { made(k).LeadTime = hours(8); k.stock("flour", 0); k.expect("D2", "flour", 5, 3) }, noStockA},
	}, func(k *kitchen) { k.becomes("1 flour, 2 figs") })
}

func TestASwapIsGivenTheTimesOfItsNewRecipe(t *testing.T) {
	for _, c := range []struct {
		name                string
		was, lead, duration *time.Duration
		start, end          float64
	}{
		{"earlier and longer", hours(1), hours(8), hours(2), 1, 3},
		{"a quicker one keeps its slot", hours(1), hours(2), hours(0.5), 4, 5},
		{"with no duration it lasts until due", hours(1), hours(5), nil, 4, 9},
		{"also from an earlier start", nil, hours(8), nil, 1, 9},
	} {
		k := bakery()
		k.recipe("tart").Duration = c.was
		made := k.becomes("2 figs")
		made.LeadTime, made.Duration = c.lead, c.duration
		k.reserve(k.plan(t).Orders...)
		k.amend("A")
		task := k.cookbook(t).Schedule(*k.order("A"), *k.line("A"))
		assert.Equal(t, []time.Time{at(c.start), at(c.end)}, []time.Time{task.Start, task.End}, c.name)
	}
}
