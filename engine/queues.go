package engine

import (
	"slices"
	"time"
)

// A queue is every claim on one ingredient, in priority order. What is bought of it changes nothing
// about any other, so the effect of a purchase is found by serving its queue again.
//
// More is not always better: a large claim that can at last be served takes what small ones had.
type queue struct {
	good   *good
	grain  Quantity // what it is bought in multiples of
	full   shelf    // before any claim
	claims []queued
	taken  []queued // room for serve to work in

	rungs []rung   // the harmless purchases found so far, from nothing up
	next  Quantity // the least beyond them that changes who is served; 0 if nothing does
	tries int      // how many more may be tried
	whole Quantity // all that is short, by which quantities of different ingredients are compared
}

type queued struct {
	quantity Quantity
	at       time.Time
	served   bool  // as things are
	want     *want // set if it is not, and its order could be kept
}

// A rung is a quantity to buy, and the orders that would then lack none of it.
type rung struct {
	quantity Quantity
	by       time.Time
	serves   []*want
}

// An outcome is what comes of serving a queue with more of its ingredient.
type outcome struct {
	rung
	harms  bool     // a claim that was served is not
	missed Quantity // the least by which any claim was short
	topUp  Quantity // what had to be added on the way
}

var thousandth = one.Div(Whole(1000))

func (b *board) queueFor(g *good, full *pantry, wants map[*Order]*want) *queue {
	q := &queue{good: g, grain: thousandth, full: *full.shelf(g)}
	if g.unit == "" || g.unit.Canonical() == Each {
		q.grain = one
	}
	for _, t := range b.turns {
		if quantity := quantityOf(t.parts, g); quantity.Sign() > 0 {
			c := queued{quantity: quantity, at: t.of.at, served: !t.of.isShortOf(g)}
			if !c.served && t.of == &t.job.own {
				c.want, q.whole = wants[t.job.order], q.whole.Add(quantity)
			}
			q.claims = append(q.claims, c)
		}
	}
	q.tries, q.rungs = max(16, 200_000/len(q.claims)), []rung{{}}
	q.next = q.serve(Quantity{}, nil).missed.roundedUp(q.grain)
	return q
}

// serve shares out the ingredient with more of it on hand. It adds whatever it takes to serve the
// claims that must be, and the outcome is true only if that was nothing.
func (q *queue) serve(more Quantity, must func(queued) bool) outcome {
	o, s := outcome{rung: rung{quantity: more}}, q.full.clone()
	s.take(more.Neg(), time.Time{})
	taken := q.taken[:0]
	failed := map[*want]bool{}
	for _, c := range q.claims {
		lack := c.quantity.Sub(s.available(c.quantity, c.at))
		if lack.Sign() > 0 && must != nil && must(c) {
			s.take(lack.Neg(), time.Time{})
			o.topUp, lack = o.topUp.Add(lack), Quantity{}
		}
		if lack.IsZero() {
			s.take(c.quantity, c.at)
			taken = append(taken, c)
			continue
		}
		o.harms = o.harms || c.served
		if o.missed.IsZero() || lack.Cmp(o.missed) < 0 {
			o.missed = lack
		}
		if c.want != nil && c.want.claims > 1 {
			failed[c.want] = true
		}
	}
	for _, c := range taken {
		if c.want != nil && !failed[c.want] {
			o.serves, failed[c.want] = append(o.serves, c.want), true
		}
	}
	o.by, q.taken = q.runsOut(taken), taken
	return o
}

// runsOut returns when these claims first need more than there is. What is bought may come at any time until then.
func (q *queue) runsOut(claims []queued) time.Time {
	s := q.full.clone()
	if byTime := func(a, b queued) int { return a.at.Compare(b.at) }; !slices.IsSortedFunc(claims, byTime) {
		slices.SortStableFunc(claims, byTime)
	}
	for _, c := range claims {
		if !s.available(c.quantity, c.at).Equal(c.quantity) {
			return c.at
		}
		s.take(c.quantity, c.at)
	}
	return time.Time{}
}

// rung returns the nth smallest harmless purchase, unless there is none or it is too much work to find.
func (q *queue) rung(n int) (rung, bool) {
	for ; n >= len(q.rungs) && q.next.Sign() > 0 && q.tries > 0; q.tries-- {
		o := q.serve(q.next, nil)
		if !o.harms && len(o.serves) > 0 {
			q.rungs = append(q.rungs, o.rung)
		}
		q.next = q.next.Add(o.missed).roundedUp(q.grain)
		if o.missed.IsZero() {
			q.next = Quantity{}
		}
	}
	if n >= len(q.rungs) {
		return rung{}, false
	}
	return q.rungs[n], true
}

// leastFor returns the smallest harmless purchase that serves some orders. Each top-up may go to
// another order first, and if that keeps happening, those are all bought for too.
func (q *queue) leastFor(orders map[*want]bool) (rung, bool) {
	const mostRounds = 16
	must := func(c queued) bool { return c.served || orders[c.want] }
	var more Quantity
	for range mostRounds {
		o := q.serve(more, must)
		if o.topUp.IsZero() {
			return o.rung, true
		}
		more = more.Add(o.topUp).roundedUp(q.grain)
	}
	ahead := *q
	for !must(ahead.claims[len(ahead.claims)-1]) {
		ahead.claims = ahead.claims[:len(ahead.claims)-1]
	}
	more = ahead.serve(Quantity{}, func(queued) bool { return true }).topUp.roundedUp(q.grain)
	return q.serve(more, nil).rung, !q.serve(more.Sub(q.grain), must).topUp.IsZero()
}

func (s shelf) clone() shelf {
	s.spare.nodes = slices.Clone(s.spare.nodes)
	return s
}
