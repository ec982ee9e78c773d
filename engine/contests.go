package engine

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// A contest is a good, or a stretch of one machine's time, of which there is too little for every way
// that wants it. Orders that no chain of contests joins cannot get in each other's way.
type contest struct {
	good   *good // nil for a machine
	joined *contest
}

// root returns the one contest that stands for all those that are joined to this one.
func (c *contest) root() *contest {
	for c.joined != nil {
		c.joined, c = cmp.Or(c.joined.joined, c.joined), c.joined
	}
	return c
}

func (c *contest) join(other *contest) {
	if root := c.root(); root != other.root() {
		root.joined = other.root()
	}
}

// A demand is the most that any of one job's ways takes of one good, or of one machine's time.
type demand struct {
	portion
	ways []*way
}

// findContests tells each way what it competes for. None of the rivals' portions is set aside.
func (b *board) findContests(rivals []*rival) {
	var demands []demand
	for _, r := range rivals {
		for _, ways := range r.ways {
			demands = append(demands, b.demandsOf(ways)...)
		}
	}
	for _, d := range demands {
		b.setAside(d.portion, 1)
	}
	contested := slices.DeleteFunc(slices.Clone(demands), func(d demand) bool { return !b.isOverdrawn(d.portion) })
	for _, d := range demands {
		b.setAside(d.portion, -1)
	}

	slices.SortStableFunc(contested, func(a, b demand) int { return a.at.Compare(b.at) })
	goods, stretches, until := map[*good]*contest{}, map[MachineName]*contest{}, map[MachineName]time.Time{}
	for _, d := range contested {
		var c *contest
		if len(d.slots) == 0 {
			g := d.parts[0].good
			c = cmp.Or(goods[g], &contest{good: g})
			goods[g] = c
		} else {
			s := d.slots[0]
			if !s.from.Before(until[s.machine]) {
				stretches[s.machine] = &contest{}
			}
			c, until[s.machine] = stretches[s.machine], later(until[s.machine], s.to)
		}
		for _, w := range d.ways {
			w.wants = append(w.wants, c)
			if !w.varies {
				w.weight = w.weight.Add(quantityOf(w.portion.parts, c.good))
			}
		}
	}
}

func (b *board) demandsOf(ways []*way) (demands []demand) {
	on := func(w *way, matches func(demand) bool, fresh portion) *demand {
		i := slices.IndexFunc(demands, matches)
		if i < 0 {
			i, demands = len(demands), append(demands, demand{portion: fresh})
		}
		if d := &demands[i]; !slices.Contains(d.ways, w) {
			d.ways, d.at = append(d.ways, w), earlier(d.at, fresh.at)
		}
		return &demands[i]
	}
	for _, w := range ways {
		var total []part
		var from time.Time
		for _, p := range b.mostOf(w) {
			for _, need := range p.parts {
				total, from = addPart(total, need), earlier(from, p.at)
			}
		}
		for _, need := range total {
			if need.quantity.Sign() > 0 {
				d := on(w, func(d demand) bool { return len(d.parts) > 0 && d.parts[0].good == need.good }, portion{parts: []part{need}, at: from})
				d.parts[0].quantity = greatest(d.parts[0].quantity, need.quantity)
			}
		}
		for _, s := range w.portion.slots {
			if s.machine != "" {
				d := on(w, func(d demand) bool { return len(d.slots) > 0 && d.slots[0].machine == s.machine }, portion{slots: []slot{s}, at: s.from})
				d.at = earlier(d.at, s.from)
				d.slots[0].from, d.slots[0].to = d.at, later(d.slots[0].to, s.to)
			}
		}
	}
	return demands
}

// isOverdrawn reports whether more is set aside than there is, at some time that a portion takes from.
func (b *board) isOverdrawn(p portion) bool {
	return slices.ContainsFunc(p.slots, func(s slot) bool { return b.diary.places(s).Sign() < 0 }) ||
		slices.ContainsFunc(p.parts, func(need part) bool {
			s := b.pantry.shelf(need.good)
			return s.level != Plenty && s.spare.lowest(s.period(p.at), s.spare.size).Sign() < 0
		})
}

// groupsOf splits rivals into groups that share no contest, each in priority order.
func groupsOf(rivals []*rival) (groups [][]*rival) {
	own := make([]*contest, len(rivals))
	for i, r := range rivals {
		own[i] = &contest{}
		for c := range r.contests() {
			own[i].join(c)
		}
	}
	position := map[*contest]int{}
	for i, r := range rivals {
		root := own[i].root()
		if _, seen := position[root]; !seen {
			position[root], groups = len(groups), append(groups, nil)
		}
		groups[position[root]] = append(groups[position[root]], r)
	}
	return groups
}

// sortIntoKinds numbers the ways, alike where they take the same from the same deliveries and machines.
func (b *board) sortIntoKinds(rivals []*rival) {
	kinds := map[string]int{}
	for _, r := range rivals {
		for line, ways := range r.ways {
			for i, w := range ways {
				var key []byte
				if w.varies {
					key = fmt.Append(key, r.rank, line, i)
				}
				for _, need := range w.portion.parts {
					key = fmt.Appendf(key, ",%d %d %s", need.good.index, b.pantry.shelf(need.good).period(w.portion.at), need.quantity)
				}
				for _, s := range w.portion.slots {
					key = fmt.Appendf(key, ",%q %d %d", s.machine, s.from.Unix(), s.to.Unix())
				}
				if kinds[string(key)] == 0 {
					kinds[string(key)] = len(kinds) + 1
				}
				w.kind = kinds[string(key)]
			}
		}
	}
}
