package engine

import (
	"slices"
	"time"
)

// Once a swap is agreed, its line goes ahead of other orders, and so takes the made components that
// they were counting on. They then make their own, from the ingredients that the line no longer
// needs. That evens out, unless they start before those ingredients have come.

// A displacement is the ingredients that a swap causes to be needed at from rather than at to.
type displacement struct {
	parts    []part
	from, to time.Time
}

// lend notes the components in these claims as ones that an agreed swap would take.
func (p *pantry) lend(c claims) {
	for _, held := range c.parts {
		if held.good.recipe != nil {
			s := p.shelf(held.good)
			s.lent, s.lentFrom = s.lent.Add(held.quantity), earlier(s.lentFrom, c.at)
		}
	}
}

// displacementBy errs on the side of too much and too early, so as not to work out who is displaced.
func (b *board) displacementBy(j *job, f Fix) displacement {
	at := b.claimTime(j, f)
	d := displacement{from: at, to: at}
	isLent := func(g *good) bool {
		return g.index >= 0 && b.pantry.shelf(g).lent.Sign() > 0 && b.pantry.shelf(g).lentFrom.Before(at)
	}
	v := b.book.variantFor(j.recipe, f)
	if v == nil || !isLent(v.recipe) && !slices.ContainsFunc(v.recipe.inside, isLent) {
		return d
	}
	v.recipe.explode(j.quantity, func(component *good, wanted Quantity) Quantity {
		ready, s := b.pantry.ready(component, wanted, at, &j.own), b.pantry.shelf(component)
		if isLent(component) && ready.Cmp(wanted) < 0 {
			d.from = earlier(d.from, s.lentFrom)
			for _, p := range component.explode(least(wanted.Sub(ready), s.lent), nil) {
				d.parts = addPart(d.parts, p)
			}
		}
		return ready
	})
	return d
}

// cannotBring returns an ingredient of a displacement that is not there early enough, if there is one.
func (p *pantry) cannotBring(d displacement) *good {
	for _, need := range d.parts {
		s := p.shelf(need.good)
		if from, to := s.period(d.from), s.period(d.to); s.level == Counted && from < to && s.spare.lowest(from, to).Cmp(need.quantity) < 0 {
			return need.good
		}
	}
	return nil
}

// bring sets a displacement's ingredients aside from the earlier time, or with -1 takes that back.
func (p *pantry) bring(d displacement, times int) {
	for _, need := range d.parts {
		q := need.quantity.Mul(Whole(times))
		p.shelf(need.good).take(q, d.from)
		p.shelf(need.good).take(q.Neg(), d.to)
	}
}
