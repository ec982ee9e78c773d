package engine_test

import (
	"cmp"
	"fmt"
	"slices"

	"pgregory.net/rapid"

	"github.com/promisepatch/promisepatch/engine"
)

// This file finds the best plan by trying every one, with the oracle's arithmetic and none of the engine's.

var substitutes = []engine.Name{"figs", "pears", "dates"}

// contestedKitchen has lost its plums and its cherries, and perhaps two ovens, and has too little of anything else.
func contestedKitchen(t *rapid.T) *kitchen {
	k := emptyKitchen()
	k.Machines = []engine.Machine{
		{Name: "oven", Alternatives: []engine.MachineName{"spare", "hob"}},
		{Name: "grill", Alternatives: []engine.MachineName{"spare"}},
		{Name: "spare", Capacity: between(t, 1, 2)},
		{Name: "hob"},
	}
	k.stock("plums", 99)
	k.stock("cherries", 99)
	for _, name := range substitutes {
		k.stock(name, oneOf(t, 4, 6, 3, 8, 2))
		if oneOf(t, false, true) {
			k.expect(engine.DeliveryID(name), name, between(t, 1, 3), oneOf(t, 4.0, 3, 5))
		}
	}
	k.define("tart", "1 plums")
	k.define("pie", oneOf(t, "2 plums", "1 plums, 0.5 figs")).Duration = hours(2)
	k.define("flan", "1 cherries").Machine = "grill"
	k.define("roll", "0.5 pears").Machine = oneOf[engine.MachineName](t, "oven", "grill", "spare")
	for _, from := range []engine.Name{"plums", "cherries"} {
		for _, use := range rapid.Permutation(substitutes).Draw(t, "")[:oneOf(t, 3, 3, 2)] {
			k.swap("*", from, use).Ratio = qty(oneOf(t, 1, 1, 0.5, 2))
		}
	}
	for i := range oneOf(t, 8, 12, 10, 6) {
		id, item := engine.OrderID(rune('A'+i)), func() string { return oneOf(t, "tart", "flan", "pie", "tart", "roll") }
		k.add(id, item(), float64(between(t, 2, 6))).Quantity = new(qty(oneOf(t, 1, 2)))
		if oneOf(t, false, false, false, true) {
			k.addLine(id, item())
		}
		preferences := []engine.Preference{askIfVisible}
		for _, use := range substitutes {
			preferences = append(preferences, oneOf(t, []engine.Preference{exclude(use)}, nil, nil, []engine.Preference{allow("plums", use), allow("cherries", use)})...)
		}
		k.prefer(string(id), preferences...)
	}
	k.report(append(facts{allLost("plums"), allLost("cherries")}, oneOf(t, nil, nil, facts{out("oven"), out("grill")})...)...)
	return k
}

// A use is so much of an ingredient, or one place in a machine, from one hour until another.
type use struct {
	left     *[24]float64
	amount   float64
	from, to int
}

// An option is one thing that could be done for a line.
type option struct {
	name string // as "tart (figs for plums)@spare"
	asks bool
	uses []use
}

func (o option) take(times float64) (fits bool) {
	fits = true
	for _, u := range o.uses {
		for h := u.from; h < u.to; h++ {
			u.left[h] -= times * u.amount
			fits = fits && u.left[h] >= 0
		}
	}
	return fits
}

// A puzzle is the threatened orders in priority order, with the options for each of their threatened lines.
type puzzle [][][]option

// An arrangement has an option for each line of each order, or none for an order that goes to the owner.
type arrangement [][]option

func hourOf(w work) (from, to int) { return int(w.start.Sub(now).Hours()), int(w.end.Sub(now).Hours()) }

// leftOver returns what is spare of each ingredient and machine, by the hour.
func (k *kitchen) leftOver(claims []claim) map[string]*[24]float64 {
	left := map[string]*[24]float64{}
	for _, name := range substitutes {
		left[string(name)] = new([24]float64)
		for h := range 24 {
			spare := number(k.Stock[name].OnHand)
			for _, d := range k.Deliveries {
				if d.Ingredient == name && !d.Due.After(at(float64(h))) {
					spare += number(d.Quantity)
				}
			}
			for _, c := range claims {
				if c.name == name && c.served && !c.at.After(at(float64(h))) {
					spare -= c.amount
				}
			}
			left[string(name)][h] = spare
		}
	}
	for _, m := range k.Machines {
		left[string(m.Name)] = new([24]float64)
		for h := range 24 {
			left[string(m.Name)][h] = float64(max(m.Capacity, 1))
		}
	}
	for _, w := range k.allWork() {
		for h, to := hourOf(w); h < to; h++ {
			left[string(w.machine)][h]--
		}
	}
	return left
}

// puzzleOf takes from a plan only which lines are threatened, which another property checks.
func (k *kitchen) puzzleOf(plan engine.Plan) (p puzzle) {
	claims, all := k.claims(), k.allWork()
	left := k.leftOver(claims)
	for _, proposal := range plan.Orders {
		var lines [][]option
		for _, threat := range proposal.Evidence {
			w := *find(all, func(w work) bool { return w.lineKey == lineKey{proposal.Order, threat.Line} })
			options := k.swapsFor(w, claims, left)
			if k.isOut(w.machine, w.start) {
				options = k.movesOf(w, options, left)
			}
			slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(fmt.Sprint(a.asks), fmt.Sprint(b.asks)) })
			lines = append(lines, options)
		}
		p = append(p, lines)
	}
	return p
}

func (k *kitchen) swapsFor(w work, claims []claim, left map[string]*[24]float64) (options []option) {
	has, lacks := map[engine.Name]float64{}, map[engine.Name]bool{}
	for _, c := range claims {
		if c.lineKey == w.lineKey && c.served {
			has[c.name] = c.amount
		} else if c.lineKey == w.lineKey {
			lacks[c.name] = true
		}
	}
	if len(lacks) == 0 {
		return []option{{}}
	}
	said := find(k.Customers, func(c engine.Customer) bool { return c.Name == string(w.order) }).Preferences
	for _, s := range k.Swaps {
		if !lacks[s.InsteadOf] || slices.Contains(said, exclude(s.Use)) {
			continue
		}
		o := option{name: fmt.Sprintf("%s (%s for %s)", w.Item, s.Use, s.InsteadOf), asks: !slices.Contains(said, allow(s.InsteadOf, s.Use))}
		needs := map[engine.Name]float64{}
		k.treeOf(engine.Name(o.name), 1).addNeeds(number(*w.Quantity), nil, needs)
		for name, amount := range needs {
			if from, _ := hourOf(w); amount > has[name] {
				o.uses = append(o.uses, use{left[string(name)], amount - has[name], from, 24})
			}
		}
		options = append(options, o)
	}
	return options
}

func (k *kitchen) movesOf(w work, swaps []option, left map[string]*[24]float64) (options []option) {
	from, to := hourOf(w)
	for _, o := range swaps {
		for _, other := range find(k.Machines, func(m engine.Machine) bool { return m.Name == w.machine }).Alternatives {
			options = append(options, option{o.name + "@" + string(other), o.asks, append(slices.Clone(o.uses), use{left[string(other)], 1, from, to})})
		}
	}
	return options
}

// simplePass gives each line in turn the first option that is left.
func (p puzzle) simplePass() arrangement {
	a := make(arrangement, len(p))
	giveBack := func(options []option) {
		for _, o := range options {
			o.take(-1)
		}
	}
	for i, lines := range p {
		for _, options := range lines {
			if first := find(options, func(o option) bool { defer o.take(-1); return o.take(1) }); first != nil {
				first.take(1)
				a[i] = append(a[i], *first)
			}
		}
		if len(a[i]) < len(lines) {
			giveBack(a[i])
			a[i] = nil
		}
	}
	giveBack(slices.Concat(a...))
	return a
}

func anyAsks(options []option) bool {
	return slices.ContainsFunc(options, func(o option) bool { return o.asks })
}

func isSame(a, b []option) bool {
	return slices.EqualFunc(a, b, func(a, b option) bool { return a.name == b.name })
}

// every visits each arrangement that can be had and that leaves no order worse off than in another.
func (p puzzle) every(than arrangement, visit func(arrangement)) {
	a := make(arrangement, len(p))
	var from func(order int)
	from = func(order int) {
		switch {
		case order == len(p):
			visit(a)
			return
		case len(a[order]) == len(p[order]):
			from(order + 1)
			return
		case len(a[order]) == 0 && than[order] == nil:
			from(order + 1)
		}
		for _, o := range p[order][len(a[order])] {
			if fits := o.take(1); fits && (!o.asks || than[order] == nil || anyAsks(than[order])) {
				a[order] = append(a[order], o)
				from(order)
				a[order] = a[order][:len(a[order])-1]
			}
			o.take(-1)
		}
	}
	from(0)
}

// merit sorts by how many are saved, then by which, then by how few were changed.
func (a arrangement) merit(than arrangement) (m [3]int) {
	for i, options := range a {
		m[1] *= 2
		if len(options) > 0 {
			m[0], m[1] = m[0]+1, m[1]+1
		}
		if than[i] != nil && !isSame(options, than[i]) {
			m[2]--
		}
	}
	return m
}

// arrangementOf returns a plan in the puzzle's terms, and whether each of its fixes is an option.
func (p puzzle) arrangementOf(plan engine.Plan) (arrangement, bool) {
	a := make(arrangement, len(p))
	for i, proposal := range plan.Orders {
		for line, fix := range proposal.Fixes {
			o := find(p[i][line], func(o option) bool {
				return o.name == string(fix.Recipe)+"@"+string(fix.Machine) || o.name == string(fix.Recipe) && fix.Machine == ""
			})
			if o == nil {
				return nil, false
			}
			a[i] = append(a[i], *o)
		}
	}
	return a, true
}
