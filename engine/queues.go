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
	good      *good
	grain     Quantity // what it is bought in multiples of
	unclaimed shelf    // before any claim
	claims    []queuedClaim
	taken     []queuedClaim // a buffer that serve reuses

	steps      []purchaseStep // the harmless purchases found so far, from nothing up
	next       Quantity       // the least beyond them that changes who is served; 0 if nothing does
	tries      int            // how many more may be tried
	totalShort Quantity       // all that is short, by which quantities of different ingredients are compared
}

type queuedClaim struct {
	quantity   Quantity
	at         time.Time
	served     bool        // as things are
	shortOrder *shortOrder // set if it is not, and its order could be kept
}

// A purchaseStep is a quantity to buy, and the orders that would then lack none of it.
type purchaseStep struct {
	quantity Quantity
	by       time.Time
	serves   []*shortOrder
}

// An outcome is what comes of serving a queue with more of its ingredient.
type outcome struct {
	purchaseStep
	harms  bool     // a claim that was served is not
	missed Quantity // the least by which any claim was short
	topUp  Quantity // what had to be added on the way
}

var thousandth = one.Div(Whole(1000))

func (alloc *allocation) queueFor(g *good, full *inventory, shortOrders map[*Order]*shortOrder) *queue {
	q := &queue{good: g, grain: thousandth, unclaimed: *full.shelf(g)}
	if g.unit == "" || g.unit.Canonical() == Each {
		q.grain = one
	}
	for _, t := range alloc.claimOrder {
		if quantity := quantityOf(t.parts, g); quantity.Sign() > 0 {
			c := queuedClaim{quantity: quantity, at: t.claims.at, served: !t.claims.isShortOf(g)}
			if !c.served && t.claims == &t.job.own {
				c.shortOrder, q.totalShort = shortOrders[t.job.order], q.totalShort.Add(quantity)
			}
			q.claims = append(q.claims, c)
		}
	}
	q.tries, q.steps = max(16, 200_000/len(q.claims)), []purchaseStep{{}}
	q.next = q.serve(Quantity{}, nil).missed.roundedUp(q.grain)
	return q
}

// serve shares out the ingredient with more of it on hand. It adds whatever it takes to serve the claims that must
// be, and the outcome is accurate only if it added nothing.
func (q *queue) serve(more Quantity, must func(queuedClaim) bool) outcome {
	o, s := outcome{purchaseStep: purchaseStep{quantity: more}}, q.unclaimed.clone()
	s.take(more.Neg(), time.Time{})
	taken := q.taken[:0]
	failed := map[*shortOrder]bool{}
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
		if c.shortOrder != nil && c.shortOrder.claims > 1 {
			failed[c.shortOrder] = true
		}
	}
	for _, c := range taken {
		if c.shortOrder != nil && !failed[c.shortOrder] {
			o.serves, failed[c.shortOrder] = append(o.serves, c.shortOrder), true
		}
	}
	o.by, q.taken = q.runsOut(taken), taken
	return o
}

// runsOut returns when these claims first need more than there is. What is bought may come at any time until then.
func (q *queue) runsOut(claims []queuedClaim) time.Time {
	s := q.unclaimed.clone()
	if byTime := func(a, b queuedClaim) int { return a.at.Compare(b.at) }; !slices.IsSortedFunc(claims, byTime) {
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

// step returns the nth smallest harmless purchase, unless there is none or it is too much work to find.
func (q *queue) step(n int) (purchaseStep, bool) {
	for ; n >= len(q.steps) && q.next.Sign() > 0 && q.tries > 0; q.tries-- {
		o := q.serve(q.next, nil)
		if !o.harms && len(o.serves) > 0 {
			q.steps = append(q.steps, o.purchaseStep)
		}
		q.next = q.next.Add(o.missed).roundedUp(q.grain)
		if o.missed.IsZero() {
			q.next = Quantity{}
		}
	}
	if n >= len(q.steps) {
		return purchaseStep{}, false
	}
	return q.steps[n], true
}

// leastFor returns the smallest harmless purchase that serves some orders. Each top-up may go to
// another order first, and if that keeps happening, those are all bought for too.
func (q *queue) leastFor(orders map[*shortOrder]bool) (purchaseStep, bool) {
	const maxRounds = 16
	must := func(c queuedClaim) bool { return c.served || orders[c.shortOrder] }
	var more Quantity
	for range maxRounds {
		o := q.serve(more, must)
		if o.topUp.IsZero() {
			return o.purchaseStep, true
		}
		more = more.Add(o.topUp).roundedUp(q.grain)
	}
	ahead := *q
	for !must(ahead.claims[len(ahead.claims)-1]) {
		ahead.claims = ahead.claims[:len(ahead.claims)-1]
	}
	more = ahead.serve(Quantity{}, func(queuedClaim) bool { return true }).topUp.roundedUp(q.grain)
	return q.serve(more, nil).purchaseStep, !q.serve(more.Sub(q.grain), must).topUp.IsZero()
}

func (s shelf) clone() shelf {
	s.spare.nodes = slices.Clone(s.spare.nodes)
	return s
}
