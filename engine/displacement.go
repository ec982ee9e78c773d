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

// markDisplaceable records the components in these claims as ones that an agreed swap would take.
func (inv *inventory) markDisplaceable(c claims) {
	for _, held := range c.parts {
		if held.good.recipe != nil {
			s := inv.shelf(held.good)
			s.displaceable, s.displaceableFrom = s.displaceable.Add(held.quantity), earlier(s.displaceableFrom, c.at)
		}
	}
}

// displacementBy returns the displacement that a fix causes. It errs on the side of too much and too early, so as
// not to work out who is displaced.
func (alloc *allocation) displacementBy(j *job, f Fix) displacement {
	at := alloc.claimTime(j, f)
	d := displacement{from: at, to: at}
	isDisplaceable := func(g *good) bool {
		return g.index >= 0 && alloc.inventory.shelf(g).displaceable.Sign() > 0 && alloc.inventory.shelf(g).displaceableFrom.Before(at)
	}
	v := alloc.book.variantFor(j.recipe, f)
	if v == nil || !isDisplaceable(v.recipe) && !slices.ContainsFunc(v.recipe.inside, isDisplaceable) {
		return d
	}
	v.recipe.explode(j.quantity, func(component *good, wanted Quantity) Quantity {
		ready, s := alloc.inventory.alreadyMade(component, wanted, at, &j.own), alloc.inventory.shelf(component)
		if isDisplaceable(component) && ready.Cmp(wanted) < 0 {
			d.from = earlier(d.from, s.displaceableFrom)
			for _, p := range component.explode(least(wanted.Sub(ready), s.displaceable), nil) {
				d.parts = addPart(d.parts, p)
			}
		}
		return ready
	})
	return d
}

// missingEarlier returns an ingredient of a displacement that is not there early enough, if there is one.
func (inv *inventory) missingEarlier(d displacement) *good {
	for _, need := range d.parts {
		s := inv.shelf(need.good)
		if from, to := s.period(d.from), s.period(d.to); s.level == Counted && from < to && s.spare.lowest(from, to).Cmp(need.quantity) < 0 {
			return need.good
		}
	}
	return nil
}

// setAsideEarlier sets a displacement's ingredients aside from the earlier time, or with -1 takes that back.
func (inv *inventory) setAsideEarlier(d displacement, times int) {
	for _, need := range d.parts {
		q := need.quantity.Mul(Whole(times))
		inv.shelf(need.good).take(q, d.from)
		inv.shelf(need.good).take(q.Neg(), d.to)
	}
}
