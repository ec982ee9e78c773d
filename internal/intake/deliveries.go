package intake

import (
	"fmt"
	"slices"
	"time"

	"github.com/promisepatch/promisepatch/engine"
)

// lineReport is what has been said of one line of a delivery.
type lineReport struct {
	engine.DeliveryLine
	came   engine.Quantity
	newDue time.Time // set if it is late, and zero if it is settled
	// isWholeDelivery is set if it was only said that the delivery came, to which an exception may follow.
	isWholeDelivery bool
	// assumed is set if no amount was said, so that came is what was ordered.
	assumed bool
}

// addTo adds the line to the fact about its delivery, and creates that fact if there is none yet.
func (n *lineReport) addTo(facts []engine.Fact) []engine.Fact {
	f := engine.Fact{Kind: engine.FactLate, Delivery: n.Delivery, Due: n.newDue}
	isSettled := n.newDue.IsZero()
	if isSettled {
		f.Kind, f.Received = engine.FactDelivery, map[engine.Name]engine.Quantity{}
	}
	at := slices.IndexFunc(facts, func(g engine.Fact) bool { return g.Kind == f.Kind && g.Delivery == f.Delivery && g.Due.Equal(f.Due) })
	if at < 0 {
		at, facts = len(facts), append(facts, f)
	}
	if isSettled {
		facts[at].Received[n.Ingredient] = n.came
	} else {
		facts[at].Ingredients = append(facts[at].Ingredients, n.Ingredient)
	}
	return facts
}

// applyDelivery works out which lines of which delivery a statement means, and records what it says of them.
func (dr *draft) applyDelivery(s statement) error {
	contrasts := s.act == actCame && dr.lastAct == actMissing || s.act == actMissing && dr.lastAct == actCame
	if (s.marks["echo"] || s.marks["rest"]) && dr.lastDelivery == "" || s.marks["echo"] && !contrasts {
		return askToRephrase("I cannot tell what the last part of that refers to.")
	}
	if s.marks["lead"] && (len(dr.queue) == 0 || !dr.queue[0].act.isAboutDelivery()) {
		return askToRephrase("I cannot tell whether that is about a delivery.")
	}
	if s.supplier.guess && len(s.supplier.names) > 0 {
		supplier, err := dr.resolveName(s.supplier, symSupplier)
		if err != nil {
			return err
		}
		s.supplier = meaning{names: []string{supplier}}
	}
	things, err := dr.resolveGoods(&s, s.bareAmount != nil || s.act == actShort)
	if err != nil {
		return err
	}
	id, err := dr.resolveDelivery(s, things)
	if err != nil {
		return err
	}
	dr.lastDelivery = id
	lines := dr.linesNamed(id, things)
	switch {
	case s.act == actShort && s.items[0].amount == nil && len(lines) == 1 && len(dr.queue) > 0 && dr.queue[0].isBareArrival():
		return nil // "the figs were short, only 4 kg came": the next statement says it all
	case s.marks["rest"]:
		lines = dr.unmentioned(id, nil)
		if len(lines) == 0 {
			return askToRephrase("Nothing else is expected in %s, so I cannot tell what the rest is.", id)
		}
	case len(things) == 0:
		lines = dr.expected(id)
	case s.mayBeWhole():
		lines, err = dr.askScope(s, lines)
		if err != nil {
			return err
		}
	}
	switch s.act {
	case actLate:
		return dr.recordDelay(s, lines)
	case actMissing, actCame, actShort:
		return dr.recordReceived(s, things, lines)
	default:
		return errUnexpectedAct
	}
}

func (s statement) isBareArrival() bool {
	return s.act == actCame && s.bareAmount != nil && len(s.items) == 0
}

func (index *kitchenIndex) linesNamed(id engine.DeliveryID, things []engine.Name) []engine.DeliveryLine {
	lines := make([]engine.DeliveryLine, len(things))
	for i, thing := range things {
		lines[i] = index.linesOf[id][slices.Index(ingredientsOf(index.linesOf[id]), thing)]
	}
	return lines
}

func (dr *draft) reportOf(line engine.DeliveryLine) *lineReport {
	for _, e := range dr.entries {
		if e.news != nil && e.news.Delivery == line.Delivery && e.news.Ingredient == line.Ingredient {
			return e.news
		}
	}
	return nil
}

// unmentioned returns the expected lines of a delivery, besides some, of which the report has said nothing yet.
func (dr *draft) unmentioned(id engine.DeliveryID, besides []engine.DeliveryLine) []engine.DeliveryLine {
	return slices.DeleteFunc(dr.expected(id), func(line engine.DeliveryLine) bool {
		return dr.reportOf(line) != nil || slices.Contains(ingredientsOf(besides), line.Ingredient)
	})
}

// addLineReport records what was said of a line. A statement about the line overrides one about its whole
// delivery; any other contradiction is refused.
func (dr *draft) addLineReport(n lineReport) error {
	switch earlier := dr.reportOf(n.DeliveryLine); {
	case earlier == nil:
		dr.entries = append(dr.entries, draftEntry{news: &n})
	case earlier.isWholeDelivery && !n.isWholeDelivery:
		*earlier = n
	case !earlier.came.Equal(n.came) || !earlier.newDue.Equal(n.newDue):
		return askToRephrase("That says two things about the %s in %s.", n.Ingredient, n.Delivery)
	}
	return nil
}

// recordReceived records how much came of each line. After "only", the other lines are recorded as missing.
func (dr *draft) recordReceived(s statement, things []engine.Name, lines []engine.DeliveryLine) error {
	for _, line := range lines {
		n := lineReport{DeliveryLine: line, isWholeDelivery: s.act == actCame && len(things) == 0}
		if s.act != actMissing {
			var it item
			if at := slices.Index(things, line.Ingredient); at >= 0 {
				it = s.items[at]
			}
			n.assumed = s.act == actCame && it.amount == nil && !it.vague
			var err error
			n.came, err = dr.amountReceived(s, it, line)
			if err != nil {
				return err
			}
		}
		if err := dr.addLineReport(n); err != nil {
			return err
		}
	}
	if s.marks["only"] {
		return dr.recordReceived(statement{act: actMissing}, nil, dr.unmentioned(dr.lastDelivery, nil))
	}
	return nil
}

func (d *dialogue) amountReceived(s statement, it item, line engine.DeliveryLine) (engine.Quantity, error) {
	if s.act == actCame && it.amount == nil && !it.vague {
		return line.Quantity, nil
	}
	if s.act == actShort && it.amount != nil {
		if by, ok := d.converted(line.Ingredient, it, s); ok && by.Cmp(line.Quantity) <= 0 {
			return line.Quantity.Sub(by), nil
		}
		it.amount = nil
	}
	q, err := d.amountOf(line.Ingredient, it, s)
	if err != nil {
		return engine.Quantity{}, err
	}
	return *q, nil
}

// recordDelay records the lines' new due time, and asks for it unless it is certain. If the answer is that they
// are not coming, they are recorded as received with a quantity of 0.
func (dr *draft) recordDelay(s statement, lines []engine.DeliveryLine) error {
	dues := func(read func(text, earlier string, base time.Time) (time.Time, bool), text, earlier string) ([]time.Time, bool) {
		all := make([]time.Time, len(lines))
		for i, line := range lines {
			var ok bool
			all[i], ok = read(text, earlier, line.Due)
			if !ok {
				return nil, false
			}
		}
		return all, true
	}
	all, ok := dues(dr.timeOf, s.when, "")
	if !s.marks["eta"] && byNumber.MatchString("by "+timePhrase(s.when)) {
		ok = false // "running 10 late" is not until ten o'clock
	}
	if first := lines[0]; !ok || s.marks["hope"] || !all[0].After(first.Due) { // a time that is no later is more likely misheard than true
		text := fmt.Sprintf("The %s delivery was due %s. When is it expected now?", first.Supplier, dr.formatTime(first.Due))
		var err error
		all, err = ask(dr.dialogue, text, `Give a time such as "3pm" or "tomorrow at 9am", or say "not coming" to plan without it.`, dr.timeChoices(s, "not coming"),
			func(answer string) ([]time.Time, bool) {
				if dr.isOneOf(answer, "not coming", "it is not coming", "it 's not coming", "they are not coming", "never", "cancelled") {
					return make([]time.Time, len(lines)), true
				}
				return dues(dr.answeredTime, answer, s.when)
			})
		if err != nil {
			return err
		}
	}
	for i, line := range lines {
		if err := dr.addLineReport(lineReport{DeliveryLine: line, newDue: all[i]}); err != nil {
			return err
		}
	}
	return nil
}
