package engine

import (
	"maps"
	"slices"
	"time"
)

// The rest of this file is about rechecking a case after it has been planned: its goods may arrive, or more orders
// may run into its shortage.

// Makeable returns, sorted, the orders that some case has and that can now be made as they are, on
// time and all at once, without taking from any other order. It leaves out those that are disputed or being written.
func (k Kitchen) Makeable(now time.Time) ([]OrderID, error) {
	alloc, err := newAllocation(k, now)
	if err != nil {
		return nil, err
	}
	missed, lacked := map[Name]bool{}, map[*Order]bool{} // what some order is short of that no case knows about
	for _, j := range alloc.jobs {
		lacked[j.order] = lacked[j.order] || len(j.line.Lacks) > 0
		for _, s := range j.own.short {
			missed[s.good.name] = missed[s.good.name] || !slices.Contains(j.line.Lacks, s.good.name)
		}
	}
	can := map[OrderID]bool{}
	for _, j := range alloc.jobs {
		if j.order.Standing != InCase {
			continue
		}
		// An ordinary line claims what it lacked after everyone else. Any other may have pushed ahead.
		pushedAhead := j.tier != tierOrdinary && slices.ContainsFunc(j.line.Lacks, func(name Name) bool { return missed[name] })
		wasWaiting := j.task.State != Started && (len(j.line.Lacks) > 0 || !lacked[j.order])
		soFar, seen := can[j.order.ID]
		can[j.order.ID] = (soFar || !seen) && !alloc.inTrouble(j) && !pushedAhead && (!wasWaiting || j.task.latestStart(j.order.Due).After(now))
	}
	maps.DeleteFunc(can, func(_ OrderID, can bool) bool { return !can })
	return slices.Sorted(maps.Keys(can)), nil
}

// Lasting is as much of a case's trouble as has not ended. What has ended never comes back: if it
// is short again, that is another shortage.
type Lasting struct {
	Goods    map[Name]Lack `json:"goods,omitempty"`
	Machines []MachineName `json:"machines,omitempty"`
}

// A Lack is how a good stood at the last recheck.
type Lack struct {
	OnHand Quantity `json:"on_hand"`
	Eased  bool     `json:"eased,omitempty"` // there was enough for the case's orders, and to sell
}

// Began returns the trouble that an impact starts. The kitchen is the one after the facts.
func (k Kitchen) Began(impact Impact) Lasting {
	l := Lasting{Goods: map[Name]Lack{}, Machines: impact.Machines}
	for _, name := range impact.Touched {
		l.Goods[name] = Lack{OnHand: k.Stock[name].OnHand}
	}
	return l
}

// Of returns what an impact is still to blame for. Where a shortage has eased, that is only the
// orders which would have been served but for it.
func (l Lasting) Of(impact Impact) Impact {
	hasEnded := func(name Name) bool { _, lasts := l.Goods[name]; return !lasts }
	return Impact{
		Touched:    slices.DeleteFunc(slices.Sorted(maps.Keys(l.Goods)), func(name Name) bool { return l.Goods[name].Eased }),
		Machines:   l.Machines,
		Shifts:     slices.DeleteFunc(slices.Clone(impact.Shifts), func(s Shift) bool { return hasEnded(s.Name) }),
		WerePlenty: slices.DeleteFunc(slices.Clone(impact.WerePlenty), hasEnded),
	}
}

// Follow rechecks a case, given the orders that it has. It returns what still lasts of its trouble and, in
// priority order, the orders that this now threatens and that no case has.
func (k Kitchen) Follow(was Lasting, impact Impact, orders []OrderID, now time.Time) (Lasting, []OrderID, error) {
	alloc, err := newAllocation(k, now)
	if err != nil {
		return was, nil, err
	}
	lasting := alloc.remainingTrouble(was, orders)
	if len(lasting.Goods)+len(lasting.Machines) == 0 {
		return lasting, nil, nil
	}
	var newcomers []OrderID
	for _, jobs := range alloc.blame(lasting.Of(impact)).threatened(nil) {
		isUnwaived := func(j *job) bool { _, isTrouble := alloc.unwaivedThreat(j); return isTrouble || !j.isKnown() }
		if order := jobs[0].order; order.Standing == Free && slices.ContainsFunc(jobs, isUnwaived) {
			newcomers = append(newcomers, order.ID)
		}
	}
	return lasting, newcomers, nil
}

// remainingTrouble drops the outages that are over, and each shortage that affects none of the case's orders any
// more. Such a shortage ends when more has come in or, if it had eased, when the stock next moves at all.
func (alloc *allocation) remainingTrouble(was Lasting, orders []OrderID) Lasting {
	felt := map[*good]bool{}
	for _, jobs := range alloc.jobsOf(orders...) {
		for _, j := range jobs {
			for _, s := range j.own.short {
				felt[s.good] = true
			}
		}
	}
	l := Lasting{Goods: map[Name]Lack{}, Machines: slices.DeleteFunc(slices.Clone(was.Machines), func(m MachineName) bool { return !alloc.isOutNow(m) })}
	for name, lack := range was.Goods {
		g, onHand := alloc.book.goods[name], alloc.Stock[name].OnHand
		if g == nil || g.stock(alloc.Stock).Level != Counted {
			continue
		}
		isFelt := felt[g] || slices.ContainsFunc(g.inside, func(part *good) bool { return felt[part] })
		eased := !isFelt && (lack.Eased || len(alloc.stops(map[*good]bool{g: true}, nil)) == 0)
		if change := onHand.Cmp(lack.OnHand); isFelt || change == 0 || change < 0 && !eased {
			l.Goods[name] = Lack{onHand, eased}
		}
	}
	return l
}
