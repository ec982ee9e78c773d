package engine

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"time"
)

// Advice is what staff could do about a shortage themselves. It is about the kitchen as it is, whatever a plan proposes.
type Advice struct {
	Purchases   []Purchase `json:"purchases,omitempty"`
	StopSelling []Stop     `json:"stop_selling,omitempty"`
}

// A Purchase lets orders be made as ordered, and leaves no other short. Each stands alone: one that
// keeps more orders takes the place of a smaller one for the same ingredients.
type Purchase struct {
	Buy   []Lot  `json:"buy"`
	Keeps int    `json:"keeps"`  // how many orders
	First []Kept `json:"orders"` // the first few of them, in priority order
}

// A Lot is a quantity of one ingredient, to be in the kitchen by a time.
type Lot struct {
	Ingredient Name      `json:"ingredient"`
	Quantity   Quantity  `json:"quantity"`
	Unit       Unit      `json:"unit"`
	By         time.Time `json:"by"`
}

// Kept names an order that a purchase keeps.
type Kept struct {
	Order    OrderID `json:"order"`
	Customer string  `json:"customer"`
}

// A Stop is products of which not one more can be made, for an order that is due before a time.
type Stop struct {
	Products []Name    `json:"products"`
	Until    time.Time `json:"until,omitzero"` // zero means until further notice
}

// Advise returns what to buy for those of these orders that are short, and what not to sell because
// of their shortages or an impact.
func (k Kitchen) Advise(orders []OrderID, impact Impact, now time.Time) (Advice, error) {
	alloc, err := newAllocation(k, now)
	if err != nil {
		return Advice{}, err
	}
	blame := alloc.blame(impact)
	if len(orders) == 0 {
		return blame.advise(nil), nil
	}
	return blame.advise(blame.threatened(orders)), nil
}

// advise must be called before any fix has been set aside, because advice is about the kitchen as it is.
func (bl *blame) advise(threatened [][]*job) Advice {
	scarce := maps.Clone(bl.touched)
	for _, j := range slices.Concat(threatened...) {
		for _, s := range j.own.short {
			scarce[s.good] = true
		}
	}
	return Advice{slices.DeleteFunc(bl.purchases(threatened), bl.wouldThreatenMore), bl.stops(scarce, bl.impact.Machines)}
}

// wouldThreatenMore reports whether a purchase would make the facts to blame for an order that was short anyway.
// That can only happen if it includes an ingredient which they did not touch, which is rare enough that the
// allocation is simply worked out again with the purchase in it.
func (bl *blame) wouldThreatenMore(p Purchase) bool {
	if !slices.ContainsFunc(p.Buy, func(lot Lot) bool {
		g := bl.book.goods[lot.Ingredient]
		return !bl.touched[g] && slices.ContainsFunc(bl.jobs, func(j *job) bool { return j.own.isShortOf(g) && !bl.isToBlameFor(j) })
	}) {
		return false
	}
	was := map[*Order]bool{}
	for _, jobs := range bl.threatened(nil) {
		was[jobs[0].order] = true
	}
	return slices.ContainsFunc([]bool{false, true}, func(atOnce bool) bool {
		k := bl.Kitchen
		for _, lot := range p.Buy {
			if atOnce {
				lot.By = bl.now
			}
			k.Deliveries = append(slices.Clip(k.Deliveries), DeliveryLine{Due: lot.By, Ingredient: lot.Ingredient, Quantity: lot.Quantity})
		}
		with := allocate(k, bl.book, bl.now).blame(bl.impact)
		return slices.ContainsFunc(with.threatened(nil), func(jobs []*job) bool { return !was[jobs[0].order] })
	})
}

// stops returns the products that cannot be sold for want of a scarce good or a machine, grouped by when they can
// be again, the longest wait first.
func (alloc *allocation) stops(scarce map[*good]bool, machines []MachineName) (stops []Stop) {
	for _, product := range alloc.products() {
		start, isStopped := alloc.backOnSale(product, scarce)
		if back, isOut := alloc.machineBack(product.recipe.Machine); isOut && slices.Contains(machines, product.recipe.Machine) {
			if !isStopped || back.IsZero() || !start.IsZero() && back.After(start) {
				start, isStopped = back, true
			}
		}
		if !isStopped {
			continue
		}
		until := start
		if lead := product.recipe.LeadTime; lead != nil && !start.IsZero() {
			until = start.Add(*lead)
		}
		i := slices.IndexFunc(stops, func(s Stop) bool { return s.Until.Equal(until) })
		if i < 0 {
			i, stops = len(stops), append(stops, Stop{Until: until})
		}
		stops[i].Products = append(stops[i].Products, product.name)
	}
	never := alloc.now.AddDate(1000, 0, 0)
	slices.SortFunc(stops, func(a, b Stop) int { return cmp.Or(b.Until, never).Compare(cmp.Or(a.Until, never)) })
	return stops
}

// products returns, by name, the recipes that are on order or that go into no other.
func (alloc *allocation) products() []*good {
	isSold := map[*good]bool{}
	for _, g := range alloc.book.goods {
		isSold[g] = g.recipe != nil && !g.recipe.NotProduced
	}
	for _, g := range alloc.book.goods {
		for _, p := range g.parts {
			isSold[p.good] = false
		}
	}
	for _, j := range alloc.jobs {
		if j.recipe != nil && j.recipe.index >= 0 {
			isSold[j.recipe] = true
		}
	}
	maps.DeleteFunc(isSold, func(_ *good, sold bool) bool { return !sold })
	return slices.SortedFunc(maps.Keys(isSold), byName)
}

// backOnSale reports whether some scarce good is too short for one more of a product, and the first
// start at which none is. The zero time is never.
func (alloc *allocation) backOnSale(product *good, scarce map[*good]bool) (start time.Time, isStopped bool) {
	isScarce := func(g *good) bool {
		return scarce[g] || slices.ContainsFunc(product.inside, func(c *good) bool { return scarce[c] && c.contains(g) })
	}
	if !slices.ContainsFunc(product.inside, func(g *good) bool { return scarce[g] }) {
		return time.Time{}, false
	}
	for _, need := range product.explode(one, func(component *good, wanted Quantity) Quantity {
		return alloc.inventory.shelf(component).available(wanted, alloc.now)
	}) {
		s := alloc.inventory.shelf(need.good)
		isThere := func(at time.Time) bool { return s.available(need.quantity, at).Equal(need.quantity) }
		if s.level != Counted || isThere(alloc.now) || !isScarce(need.good) {
			continue
		}
		i := sort.Search(len(s.dues), func(i int) bool { return isThere(s.dues[i]) })
		if i == len(s.dues) {
			return time.Time{}, true
		}
		start, isStopped = later(start, s.dues[i]), true
	}
	return start, isStopped
}

// machineBack reports whether a machine and all its alternatives are out, and when the first is back.
func (alloc *allocation) machineBack(name MachineName) (back time.Time, isOut bool) {
	for _, each := range append([]MachineName{name}, cmp.Or(alloc.book.machines[name], &Machine{}).Alternatives...) {
		if !alloc.isOutNow(each) {
			return time.Time{}, false
		}
		back = earlier(back, alloc.Outages[each].Until)
	}
	return back, true
}

func (alloc *allocation) isOutNow(name MachineName) bool {
	outage, isOut := alloc.Outages[name]
	return isOut && (outage.Until.IsZero() || outage.Until.After(alloc.now))
}
