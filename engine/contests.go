package engine

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// A scarceResource is a good, or a stretch of one machine's time, of which there is too little for all the
// candidates that need it. Resources are joined in a union-find structure: orders that no chain of them connects
// cannot affect each other.
type scarceResource struct {
	good   *good // nil for a machine
	joined *scarceResource
}

// root returns the one scarceResource that stands for all those that are joined to this one.
func (c *scarceResource) root() *scarceResource {
	for c.joined != nil {
		c.joined, c = cmp.Or(c.joined.joined, c.joined), c.joined
	}
	return c
}

func (c *scarceResource) join(other *scarceResource) {
	if root := c.root(); root != other.root() {
		root.joined = other.root()
	}
}

// A demand is the most that any of one job's candidates takes of one good, or of one machine's time.
type demand struct {
	fixNeeds
	candidates []*candidateFix
}

// findScarceResources records in each candidate what it competes for. It sets aside the most that every job could
// take, and sees what is overdrawn. None of the competitors' fixes may be set aside when it is called.
func (alloc *allocation) findScarceResources(competitors []*competitor) {
	var demands []demand
	for _, order := range competitors {
		for _, candidates := range order.candidates {
			demands = append(demands, alloc.demandsOf(candidates)...)
		}
	}
	for _, d := range demands {
		alloc.setAside(d.fixNeeds, 1)
	}
	contested := slices.DeleteFunc(slices.Clone(demands), func(d demand) bool { return !alloc.isOverdrawn(d.fixNeeds) })
	for _, d := range demands {
		alloc.setAside(d.fixNeeds, -1)
	}

	slices.SortStableFunc(contested, func(a, b demand) int { return a.at.Compare(b.at) })
	goods, stretches, until := map[*good]*scarceResource{}, map[MachineName]*scarceResource{}, map[MachineName]time.Time{}
	for _, d := range contested {
		var c *scarceResource
		if len(d.slots) == 0 {
			g := d.parts[0].good
			c = cmp.Or(goods[g], &scarceResource{good: g})
			goods[g] = c
		} else {
			s := d.slots[0]
			if !s.from.Before(until[s.machine]) {
				stretches[s.machine] = &scarceResource{}
			}
			c, until[s.machine] = stretches[s.machine], later(until[s.machine], s.to)
		}
		for _, cand := range d.candidates {
			cand.competesFor = append(cand.competesFor, c)
			if !cand.varies {
				cand.weight = cand.weight.Add(quantityOf(cand.fixNeeds.parts, c.good))
			}
		}
	}
}

func (alloc *allocation) demandsOf(candidates []*candidateFix) (demands []demand) {
	on := func(cand *candidateFix, matches func(demand) bool, fresh fixNeeds) *demand {
		i := slices.IndexFunc(demands, matches)
		if i < 0 {
			i, demands = len(demands), append(demands, demand{fixNeeds: fresh})
		}
		if d := &demands[i]; !slices.Contains(d.candidates, cand) {
			d.candidates, d.at = append(d.candidates, cand), earlier(d.at, fresh.at)
		}
		return &demands[i]
	}
	for _, cand := range candidates {
		var total []part
		var from time.Time
		for _, p := range alloc.mostNeedsOf(cand) {
			for _, need := range p.parts {
				total, from = addPart(total, need), earlier(from, p.at)
			}
		}
		for _, need := range total {
			if need.quantity.Sign() > 0 {
				d := on(cand, func(d demand) bool { return len(d.parts) > 0 && d.parts[0].good == need.good }, fixNeeds{parts: []part{need}, at: from})
				d.parts[0].quantity = greatest(d.parts[0].quantity, need.quantity)
			}
		}
		for _, s := range cand.fixNeeds.slots {
			if s.machine != "" {
				d := on(cand, func(d demand) bool { return len(d.slots) > 0 && d.slots[0].machine == s.machine }, fixNeeds{slots: []slot{s}, at: s.from})
				d.at = earlier(d.at, s.from)
				d.slots[0].from, d.slots[0].to = d.at, later(d.slots[0].to, s.to)
			}
		}
	}
	return demands
}

// isOverdrawn reports whether more is set aside than there is, of any stock or machine time that p takes.
func (alloc *allocation) isOverdrawn(p fixNeeds) bool {
	return slices.ContainsFunc(p.slots, func(s slot) bool { return alloc.machineSchedule.freeCapacity(s).Sign() < 0 }) ||
		slices.ContainsFunc(p.parts, func(need part) bool {
			s := alloc.inventory.shelf(need.good)
			return s.level != Plenty && s.spare.lowest(s.period(p.at), s.spare.size).Sign() < 0
		})
}

// independentGroups splits competitors into groups that share no scarce resource, each in priority order.
func independentGroups(competitors []*competitor) (groups [][]*competitor) {
	own := make([]*scarceResource, len(competitors))
	for i, order := range competitors {
		own[i] = &scarceResource{}
		for c := range order.resources() {
			own[i].join(c)
		}
	}
	position := map[*scarceResource]int{}
	for i, order := range competitors {
		root := own[i].root()
		if _, seen := position[root]; !seen {
			position[root], groups = len(groups), append(groups, nil)
		}
		groups[position[root]] = append(groups[position[root]], order)
	}
	return groups
}

// numberEquivalentCandidates gives the same kind to candidates that take the same from the same deliveries and
// machines, so that the search can recognise a state that it has already been in.
func (alloc *allocation) numberEquivalentCandidates(competitors []*competitor) {
	kinds := map[string]int{}
	for _, order := range competitors {
		for line, candidates := range order.candidates {
			for i, cand := range candidates {
				var key []byte
				if cand.varies {
					key = fmt.Append(key, order.rank, line, i)
				}
				for _, need := range cand.fixNeeds.parts {
					key = fmt.Appendf(key, ",%d %d %s", need.good.index, alloc.inventory.shelf(need.good).period(cand.fixNeeds.at), need.quantity)
				}
				for _, s := range cand.fixNeeds.slots {
					key = fmt.Appendf(key, ",%q %d %d", s.machine, s.from.Unix(), s.to.Unix())
				}
				if kinds[string(key)] == 0 {
					kinds[string(key)] = len(kinds) + 1
				}
				cand.kind = kinds[string(key)]
			}
		}
	}
}
