package intake

import (
	"fmt"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
)

// When a report also says that a delivery came, its words about stock may mean that delivery or the whole kitchen.
// The functions from here on tell the two apart, or ask.

func (e draftEntry) isArrival() bool { return e.news != nil && e.news.came.Sign() > 0 }

func arrivalsOf(name engine.Name, entries []draftEntry) (all []*lineReport) {
	for _, e := range entries {
		if e.isArrival() && e.news.Ingredient == name {
			all = append(all, e.news)
		}
	}
	return all
}

func totalOf(arrivals []*lineReport) (total engine.Quantity) {
	for _, n := range arrivals {
		total = total.Add(n.came)
	}
	return total
}

func (dr *draft) mentionsArrival() bool {
	return slices.ContainsFunc(dr.entries, draftEntry.isArrival) ||
		slices.ContainsFunc(dr.queue, func(s statement) bool { return s.act == actCame || s.act == actShort })
}

// applyThereIs reads "VP-1 came but there are no raspberries" as a statement about the delivery. Any other "there
// is" beside an arrival could be a count as well.
func (dr *draft) applyThereIs(s statement) error {
	things, err := dr.resolveGoods(&s, true)
	if err != nil {
		return err
	}
	lines := slices.DeleteFunc(slices.Clone(dr.Deliveries), func(line engine.DeliveryLine) bool {
		arrived := func(e draftEntry) bool { return e.isArrival() && e.news.Delivery == line.Delivery }
		return line.Ingredient != things[0] || line.Received != nil || !slices.ContainsFunc(dr.entries, arrived)
	})
	if s.act != actRanOut || len(lines) != 1 || len(things) > 1 {
		return askToRephrase(`I cannot tell whether you mean the %s in the delivery or in the whole kitchen, so please say what "came" and what is "left".`, things[0])
	}
	dr.lastDelivery = lines[0].Delivery
	return dr.addLineReport(lineReport{DeliveryLine: lines[0]})
}

// reconcile asks about each count, and each loss of everything, of an ingredient that also came.
func (dr *draft) reconcile() (err error) {
	for i := range dr.entries {
		f := &dr.entries[i].fact
		switch arrivals := arrivalsOf(f.Ingredient, dr.entries); {
		case len(arrivals) == 0:
			if f.Kind == engine.FactLoss && f.Quantity == nil {
				err = dr.checkNotInDelivery(f.Ingredient)
			}
		case f.Kind == engine.FactLoss && f.Quantity == nil:
			f.Quantity, err = dr.askLostOf(f.Ingredient, totalOf(arrivals))
		case f.Kind != engine.FactCount:
		case len(arrivalsOf(f.Ingredient, dr.entries[i:])) > 0:
			err = askToRephrase("I cannot tell whether that count of %s includes what came, so please say what came first.", f.Ingredient)
		case f.Quantity.Cmp(totalOf(arrivals)) < 0:
			err = dr.askWhatCame(arrivals)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkNotInDelivery refuses "VP-1 came without the raspberries, the strawberries are mouldy", which would write
// off the old strawberries and go on expecting the mouldy ones.
func (dr *draft) checkNotInDelivery(name engine.Name) error {
	for _, e := range dr.entries {
		if n := e.news; n != nil && n.newDue.IsZero() && slices.Contains(ingredientsOf(dr.unmentioned(n.Delivery, nil)), name) {
			return askToRephrase("I cannot tell whether you mean the %s in %s, so please say whether that came too, or how much was lost.", name, n.Delivery)
		}
	}
	return nil
}

// askWhatCame asks how much came of a line that was assumed to have come in full, since a count shows less than
// that in the kitchen.
func (d *dialogue) askWhatCame(arrivals []*lineReport) error {
	n := arrivals[0]
	switch {
	case !slices.ContainsFunc(arrivals, func(n *lineReport) bool { return n.assumed }):
		return nil
	case len(arrivals) > 1:
		return askToRephrase("That leaves less of the %s than was ordered, so please say how much came in each delivery.", n.Ingredient)
	}
	came, err := d.askAmount(n.Ingredient, actCame)
	if err == nil {
		n.came = *came
	}
	return err
}

// askLostOf asks how much was lost of an ingredient that also came, and returns nil for everything. It does not
// accept "all of it", which could mean the delivery or the whole stock.
func (d *dialogue) askLostOf(name engine.Name, came engine.Quantity) (*engine.Quantity, error) {
	g := d.goods[name]
	text := fmt.Sprintf("How much of the %s was lost: what came (%s), old and new alike, or another amount?", name, came.In(g.Unit))
	hint := fmt.Sprintf(`Answer "what came", "old and new", or with an amount such as %q.`, engine.Whole(2).In(g.Unit))
	return ask(d, text, hint, literalChoices("what came", "old and new"), func(answer string) (*engine.Quantity, bool) {
		switch {
		case d.isOneOf(answer, "what came", "just what came", "only what came", "all that came", "new ones", "delivery"):
			return &came, true
		case d.isOneOf(answer, "old and new", "old and new alike", "both"):
			return nil, true
		}
		return amountIn(d.answerTokens(answer, "lost", "only", "just", "of"), g)
	})
}
