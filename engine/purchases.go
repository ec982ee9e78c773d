package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"
)

// What keeps the advice short, and quick to find, however many orders are threatened.
const (
	mostLists     = 5 // of ingredients that have no order in common
	mostPurchases = 6 // in each, the last of which keeps all that can be kept
	mostNamed     = 12
	mostBaskets   = 2000
)

// A want is a threatened order that only lacks ingredients.
type want struct {
	rank   int
	order  *Order
	goods  []*good
	claims int // that are not served
}

func (b *board) purchases(threatened [][]*job) (all []Purchase) {
	wants, byOrder := b.wantsAmong(threatened)
	if len(wants) == 0 {
		return nil
	}
	full, lists := newPantry(b.Kitchen, b.book, b.now, Impact{}), listsOf(wants)
	for _, l := range lists[:min(len(lists), mostLists)] {
		for _, g := range l.goods() {
			l.queues = append(l.queues, b.queueFor(g, full, byOrder))
		}
		all = append(all, l.purchases()...)
	}
	return all
}

// wantsAmong looks at all of an order's lines, since it is kept only if nothing at all is wrong with it.
func (b *board) wantsAmong(threatened [][]*job) (wants []*want, byOrder map[*Order]*want) {
	byOrder = make(map[*Order]*want, len(threatened))
	for rank, jobs := range threatened {
		wants = append(wants, &want{rank: rank, order: jobs[0].order})
		byOrder[jobs[0].order] = wants[rank]
	}
	for _, j := range b.jobs {
		w := byOrder[j.order]
		if w == nil {
			continue
		}
		isHopeless := !j.known() || b.isOut(j) || len(b.stalledComponents(j)) > 0 || j.order.Standing == Amending
		for _, s := range j.own.short {
			w.claims++
			if !slices.Contains(w.goods, s.good) {
				w.goods = append(w.goods, s.good)
			}
		}
		if isHopeless {
			delete(byOrder, j.order)
		}
	}
	return slices.DeleteFunc(wants, func(w *want) bool { return byOrder[w.order] == nil || w.claims == 0 }), byOrder
}

// A shoppingList is orders, in priority order, that are joined by the ingredients that they lack.
type shoppingList struct {
	wants  []*want
	queues []*queue
}

// listsOf puts the longest first.
func listsOf(wants []*want) (lists []*shoppingList) {
	contests := map[*good]*contest{}
	for _, w := range wants {
		for _, g := range w.goods {
			contests[g] = cmp.Or(contests[g], &contest{good: g})
			contests[g].join(contests[w.goods[0]])
		}
	}
	byRoot := map[*contest]*shoppingList{}
	for _, w := range wants {
		root := contests[w.goods[0]].root()
		if byRoot[root] == nil {
			byRoot[root] = &shoppingList{}
			lists = append(lists, byRoot[root])
		}
		byRoot[root].wants = append(byRoot[root].wants, w)
	}
	slices.SortStableFunc(lists, func(a, b *shoppingList) int { return cmp.Compare(len(b.wants), len(a.wants)) })
	return lists
}

func (l *shoppingList) goods() []*good {
	goods := map[*good]bool{}
	for _, w := range l.wants {
		for _, g := range w.goods {
			goods[g] = true
		}
	}
	return slices.SortedFunc(maps.Keys(goods), byName)
}

// A basket has a rung of each of a list's queues.
type basket []rung

// keeps returns the orders that have all that they lack, in priority order.
func (b basket) keeps() (kept []*want) {
	served := map[*want]int{}
	for _, r := range b {
		for _, w := range r.serves {
			served[w]++
			if served[w] == len(w.goods) {
				kept = append(kept, w)
			}
		}
	}
	slices.SortFunc(kept, func(a, b *want) int { return cmp.Compare(a.rank, b.rank) })
	return kept
}

func (l *shoppingList) purchases() (all []Purchase) {
	var kept []*want
	offer := func(b basket) (wantsMore bool) {
		if now := b.keeps(); len(now) > len(kept) {
			kept, all = now, append(all, l.purchase(b, now))
		}
		return len(all) < mostPurchases-1 && len(kept) < len(l.wants)
	}
	// Where there are too many baskets to try, orders are added in their turn.
	for more := l.smallestFirst(offer); more; {
		next := l.wants[slices.IndexFunc(l.wants, func(w *want) bool { return !slices.Contains(kept, w) })]
		b, ok := l.basketFor(append(slices.Clone(kept), next))
		more = ok && offer(b)
	}
	if len(kept) < len(l.wants) {
		if b, ok := l.basketFor(l.wants); ok {
			offer(b)
		}
	}
	return all
}

// smallestFirst offers baskets from the smallest up, and reports whether more were wanted than it had.
// Kilograms and litres do not add up, so a basket's size is its share of what is short of each ingredient.
func (l *shoppingList) smallestFirst(offer func(basket) bool) bool {
	type candidate struct {
		rungs []int
		size  Quantity
	}
	waiting, seen := []candidate{{rungs: make([]int, len(l.queues))}}, map[string]bool{}
	for len(waiting) > 0 && len(seen) < mostBaskets {
		c, b := waiting[0], make(basket, len(l.queues))
		waiting = waiting[1:]
		for i, q := range l.queues {
			b[i], _ = q.rung(c.rungs[i])
		}
		if !offer(b) {
			return false
		}
		for i, q := range l.queues {
			up := candidate{rungs: slices.Clone(c.rungs)}
			up.rungs[i]++
			r, exists := q.rung(up.rungs[i])
			if key := fmt.Sprint(up.rungs); exists && !seen[key] {
				seen[key], up.size = true, c.size.Add(r.quantity.Div(q.whole).Sub(b[i].quantity.Div(q.whole)))
				at := sort.Search(len(waiting), func(i int) bool { return waiting[i].size.Cmp(up.size) > 0 })
				waiting = slices.Insert(waiting, at, up)
			}
		}
	}
	return true
}

func (l *shoppingList) basketFor(orders []*want) (b basket, ok bool) {
	wanted := make(map[*want]bool, len(orders))
	for _, w := range orders {
		wanted[w] = true
	}
	for _, q := range l.queues {
		r, ok := q.leastFor(wanted)
		b = append(b, r)
		if !ok {
			return nil, false
		}
	}
	return b, true
}

func (l *shoppingList) purchase(b basket, kept []*want) Purchase {
	p := Purchase{Keeps: len(kept)}
	for i, r := range b {
		if g := l.queues[i].good; r.quantity.Sign() > 0 {
			p.Buy = append(p.Buy, Lot{g.name, r.quantity, g.unit, r.by})
		}
	}
	for _, w := range kept[:min(len(kept), mostNamed)] {
		p.First = append(p.First, Kept{w.order.ID, w.order.Customer.Name})
	}
	return p
}
