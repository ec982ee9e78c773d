package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"
)

// These limits keep the advice short, and quick to find, however many orders are threatened.
const (
	maxLists     = 5 // of ingredients that have no order in common
	maxPurchases = 6 // in each, the last of which keeps all that can be kept
	mostNamed    = 12
	maxBaskets   = 2000
)

// A shortOrder is a threatened order that only lacks ingredients.
type shortOrder struct {
	rank   int
	order  *Order
	goods  []*good
	claims int // that are not served
}

func (alloc *allocation) purchases(threatened [][]*job) (all []Purchase) {
	shortOrders, byOrder := alloc.shortOrdersAmong(threatened)
	if len(shortOrders) == 0 {
		return nil
	}
	full, lists := newInventory(alloc.Kitchen, alloc.book, alloc.now, Impact{}), listsOf(shortOrders)
	for _, l := range lists[:min(len(lists), maxLists)] {
		for _, g := range l.goods() {
			l.queues = append(l.queues, alloc.queueFor(g, full, byOrder))
		}
		all = append(all, l.purchases()...)
	}
	return all
}

// shortOrdersAmong looks at all of an order's lines, since it is kept only if nothing at all is wrong with it.
func (alloc *allocation) shortOrdersAmong(threatened [][]*job) (shortOrders []*shortOrder, byOrder map[*Order]*shortOrder) {
	byOrder = make(map[*Order]*shortOrder, len(threatened))
	for rank, jobs := range threatened {
		shortOrders = append(shortOrders, &shortOrder{rank: rank, order: jobs[0].order})
		byOrder[jobs[0].order] = shortOrders[rank]
	}
	for _, j := range alloc.jobs {
		short := byOrder[j.order]
		if short == nil {
			continue
		}
		isHopeless := !j.isKnown() || alloc.isOut(j) || len(alloc.stalledComponents(j)) > 0 || j.order.Standing == Amending
		for _, s := range j.own.short {
			short.claims++
			if !slices.Contains(short.goods, s.good) {
				short.goods = append(short.goods, s.good)
			}
		}
		if isHopeless {
			delete(byOrder, j.order)
		}
	}
	return slices.DeleteFunc(shortOrders, func(short *shortOrder) bool { return byOrder[short.order] == nil || short.claims == 0 }), byOrder
}

// A shoppingList is orders, in priority order, that are joined by the ingredients that they lack.
type shoppingList struct {
	shortOrders []*shortOrder
	queues      []*queue
}

// listsOf groups the orders into lists that have no ingredient in common, the longest first.
func listsOf(shortOrders []*shortOrder) (lists []*shoppingList) {
	resources := map[*good]*scarceResource{}
	for _, short := range shortOrders {
		for _, g := range short.goods {
			resources[g] = cmp.Or(resources[g], &scarceResource{good: g})
			resources[g].join(resources[short.goods[0]])
		}
	}
	byRoot := map[*scarceResource]*shoppingList{}
	for _, short := range shortOrders {
		root := resources[short.goods[0]].root()
		if byRoot[root] == nil {
			byRoot[root] = &shoppingList{}
			lists = append(lists, byRoot[root])
		}
		byRoot[root].shortOrders = append(byRoot[root].shortOrders, short)
	}
	slices.SortStableFunc(lists, func(a, b *shoppingList) int { return cmp.Compare(len(b.shortOrders), len(a.shortOrders)) })
	return lists
}

func (l *shoppingList) goods() []*good {
	goods := map[*good]bool{}
	for _, short := range l.shortOrders {
		for _, g := range short.goods {
			goods[g] = true
		}
	}
	return slices.SortedFunc(maps.Keys(goods), byName)
}

// A basket is one possible purchase: a step from each of a list's queues.
type basket []purchaseStep

// keeps returns the orders that have all that they lack, in priority order.
func (b basket) keeps() (kept []*shortOrder) {
	served := map[*shortOrder]int{}
	for _, step := range b {
		for _, short := range step.serves {
			served[short]++
			if served[short] == len(short.goods) {
				kept = append(kept, short)
			}
		}
	}
	slices.SortFunc(kept, func(a, b *shortOrder) int { return cmp.Compare(a.rank, b.rank) })
	return kept
}

// purchases returns ever larger purchases, each of which keeps more orders than the one before.
func (l *shoppingList) purchases() (all []Purchase) {
	var kept []*shortOrder
	offer := func(b basket) (wantsMore bool) {
		if now := b.keeps(); len(now) > len(kept) {
			kept, all = now, append(all, l.purchase(b, now))
		}
		return len(all) < maxPurchases-1 && len(kept) < len(l.shortOrders)
	}
	// Where there are too many baskets to try, orders are added one at a time, in priority order.
	for more := l.smallestFirst(offer); more; {
		next := l.shortOrders[slices.IndexFunc(l.shortOrders, func(short *shortOrder) bool { return !slices.Contains(kept, short) })]
		b, ok := l.basketFor(append(slices.Clone(kept), next))
		more = ok && offer(b)
	}
	if len(kept) < len(l.shortOrders) {
		if b, ok := l.basketFor(l.shortOrders); ok {
			offer(b)
		}
	}
	return all
}

// smallestFirst offers baskets from the smallest up, and reports whether more were wanted than it had.
// Kilograms and litres do not add up, so a basket's size is its share of what is short of each ingredient.
func (l *shoppingList) smallestFirst(offer func(basket) bool) bool {
	type candidate struct {
		steps []int
		size  Quantity
	}
	waiting, seen := []candidate{{steps: make([]int, len(l.queues))}}, map[string]bool{}
	for len(waiting) > 0 && len(seen) < maxBaskets {
		c, b := waiting[0], make(basket, len(l.queues))
		waiting = waiting[1:]
		for i, q := range l.queues {
			b[i], _ = q.step(c.steps[i])
		}
		if !offer(b) {
			return false
		}
		for i, q := range l.queues {
			up := candidate{steps: slices.Clone(c.steps)}
			up.steps[i]++
			step, exists := q.step(up.steps[i])
			if key := fmt.Sprint(up.steps); exists && !seen[key] {
				seen[key], up.size = true, c.size.Add(step.quantity.Div(q.totalShort).Sub(b[i].quantity.Div(q.totalShort)))
				at := sort.Search(len(waiting), func(i int) bool { return waiting[i].size.Cmp(up.size) > 0 })
				waiting = slices.Insert(waiting, at, up)
			}
		}
	}
	return true
}

func (l *shoppingList) basketFor(orders []*shortOrder) (b basket, ok bool) {
	wanted := make(map[*shortOrder]bool, len(orders))
	for _, short := range orders {
		wanted[short] = true
	}
	for _, q := range l.queues {
		step, ok := q.leastFor(wanted)
		b = append(b, step)
		if !ok {
			return nil, false
		}
	}
	return b, true
}

func (l *shoppingList) purchase(b basket, kept []*shortOrder) Purchase {
	p := Purchase{Keeps: len(kept)}
	for i, step := range b {
		if g := l.queues[i].good; step.quantity.Sign() > 0 {
			p.Buy = append(p.Buy, Lot{g.name, step.quantity, g.unit, step.by})
		}
	}
	for _, short := range kept[:min(len(kept), mostNamed)] {
		p.First = append(p.First, Kept{short.order.ID, short.order.Customer.Name})
	}
	return p
}
