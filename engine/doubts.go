package engine

import (
	"cmp"
	"fmt"
	"slices"
)

// mostDoubts keeps a kitchen that never ticks anything off from burying its plan.
const mostDoubts = 100

func (p *planner) doubts(impact Impact) []Doubt {
	var doubts []Doubt
	for _, line := range p.Deliveries {
		if line.Received == nil && line.Due.Before(p.now) && p.involved[p.book.goods[line.Ingredient]] {
			doubts = append(doubts, Doubt{
				Delivery: line.Delivery, Due: line.Due,
				Why: fmt.Sprintf("Delivery %s is overdue, so its %s counted as nothing. If it came, report that.", line.Delivery, line.Ingredient),
			})
		}
	}
	for _, j := range p.jobs {
		due := j.due
		if due.IsZero() || !due.Before(p.now) {
			continue
		}
		var still string
		switch machine := j.task.Machine; {
		case slices.ContainsFunc(j.own.parts, func(claim part) bool { return p.involved[claim.good] }):
			still = "claims stock"
		case p.diary.wasConsulted(machine) || slices.Contains(impact.Machines, machine):
			still = fmt.Sprintf("takes up the %s", machine)
		default:
			continue
		}
		doubts = append(doubts, Doubt{
			Order: j.order.ID, Due: due,
			Why: fmt.Sprintf("%s for order %s should be finished by now, but still %s. If it is done, say so.", j.line.Item, j.order.ID, still),
		})
	}
	slices.SortFunc(doubts, func(a, b Doubt) int {
		return cmp.Or(cmp.Compare(a.Order, b.Order), a.Due.Compare(b.Due), cmp.Compare(a.Why, b.Why))
	})
	return doubts[:min(len(doubts), mostDoubts)]
}
