package intake

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/text/names"
)

// todayWindow is how far from now a delivery may be due and still be today's, as in the engine.
const todayWindow = 12 * time.Hour

// resolveDelivery returns the delivery that a statement about these things means.
func (dr *draft) resolveDelivery(s statement, things []engine.Name) (engine.DeliveryID, error) {
	if s.marks["rest"] {
		return dr.lastDelivery, nil
	}
	candidates := dr.candidates(s, things)
	fits := func(line engine.DeliveryLine) bool {
		return slices.Contains(candidates, line.Delivery) && (len(things) == 0 || slices.Contains(things, line.Ingredient))
	}
	unnamed := s.supplier.names == nil && s.delivery.names == nil
	var meant []engine.DeliveryID
	switch {
	case len(candidates) == 0:
		return "", askToRephrase("I know of no %s that is still expected.", describe(s, things))
	case s.delivery.names != nil:
		meant = candidates
	case s.marks["tomorrow"]:
		meant = dr.deliveriesWhere(func(line engine.DeliveryLine) bool { return fits(line) && dr.isDay(line.Due, 1) })
	case unnamed && slices.Contains(candidates, dr.lastDelivery) && len(things) > 0:
		meant = []engine.DeliveryID{dr.lastDelivery}
	default:
		meant = dr.TodaysDelivery(dr.calendar.Now, fits)
		// The nearest is not safe if nothing at all tells it from another, or if the worker may be
		// putting right what was recorded of another.
		alternatives := dr.deliveriesWhere(func(line engine.DeliveryLine) bool {
			return fits(line) && dr.isToday(line) && (line.Received != nil && len(things) > 0 || len(s.supplier.names) > 1 || unnamed && len(things) == 0 && !s.marks["today"])
		})
		if slices.ContainsFunc(alternatives, func(id engine.DeliveryID) bool { return !slices.Contains(meant, id) }) {
			meant = nil
		}
	}
	if len(meant) == 1 {
		return meant[0], nil
	}
	return dr.askWhichDelivery(candidates, things)
}

func (index *kitchenIndex) isToday(line engine.DeliveryLine) bool {
	return line.Due.Sub(index.calendar.Now).Abs() <= todayWindow
}

// deliveriesWhere returns the deliveries that have such a line, the earliest first.
func (index *kitchenIndex) deliveriesWhere(holds func(engine.DeliveryLine) bool) []engine.DeliveryID {
	var ids []engine.DeliveryID
	for _, line := range index.Deliveries {
		if holds(line) && !slices.Contains(ids, line.Delivery) {
			ids = append(ids, line.Delivery)
		}
	}
	return ids
}

// candidates returns the deliveries that fit all that was said. A settled line counts only if it
// is named, and is today's or in a delivery that is named too: then the worker may be correcting it.
func (index *kitchenIndex) candidates(s statement, things []engine.Name) []engine.DeliveryID {
	open := func(line engine.DeliveryLine) bool {
		return line.Received == nil || len(things) > 0 && s.act != actLate && (s.delivery.names != nil || index.isToday(line))
	}
	return index.deliveriesWhere(func(line engine.DeliveryLine) bool {
		lacks := func(thing engine.Name) bool {
			return !slices.ContainsFunc(index.linesOf[line.Delivery], func(l engine.DeliveryLine) bool { return l.Ingredient == thing && open(l) })
		}
		return open(line) && s.supplier.allows(line.Supplier) && s.delivery.allows(string(line.Delivery)) && !slices.ContainsFunc(things, lacks)
	})
}

func describe(s statement, things []engine.Name) string {
	text := strings.TrimSpace("delivery " + names.Join(s.delivery.names, "or"))
	if len(things) > 0 {
		text += " of " + names.Join(things, "and")
	}
	if len(s.supplier.names) > 0 {
		text += " from " + names.Join(s.supplier.names, "or")
	}
	return text
}

func (d *dialogue) askWhichDelivery(candidates []engine.DeliveryID, things []engine.Name) (engine.DeliveryID, error) {
	const mostListed = 4
	lineOf := func(id engine.DeliveryID) engine.DeliveryLine {
		return d.linesOf[id][slices.IndexFunc(d.linesOf[id], func(line engine.DeliveryLine) bool {
			return slices.Contains(things, line.Ingredient) || len(things) == 0 && line.Received == nil
		})]
	}
	var options []string
	var choices []Choice
	for _, id := range candidates[:min(len(candidates), mostListed)] {
		line, state := lineOf(id), ""
		if line.Received != nil {
			state = ", already recorded"
		}
		options = append(options, fmt.Sprintf("%s from %s (due %s%s)", id, line.Supplier, d.formatTime(line.Due), state))
		choices = append(choices, Choice{options[len(options)-1], string(id)})
	}
	text := "Which delivery do you mean: " + names.Join(options, "or") + "?"
	if len(candidates) == 1 {
		text = "Do you mean delivery " + options[0] + "?"
	}
	id, err := ask(d, text, fmt.Sprintf(`Answer with its name, such as %q, or "no".`, candidates[0]), append(choices, noneOfThese), func(answer string) (engine.DeliveryID, bool) {
		if len(candidates) == 1 && PlainYes(answer) {
			return candidates[0], true
		}
		clues := d.answerTokens(answer, "delivery", "from", "'s", "due", "yes")
		fitting := slices.DeleteFunc(slices.Clone(candidates), func(id engine.DeliveryID) bool {
			return engine.Fold(answer) != engine.Fold(string(id)) && !d.matchesAnswer(clues, lineOf(id))
		})
		// "Hill Farm" is today's delivery from them, and not next week's.
		todays := slices.DeleteFunc(slices.Clone(fitting), func(id engine.DeliveryID) bool { return !d.isToday(lineOf(id)) })
		if len(todays) == 1 && lineOf(todays[0]).Received == nil {
			fitting = todays
		}
		if len(fitting) == 1 {
			return fitting[0], true
		}
		return "", d.isOneOf(answer, "no", "neither", "none")
	})
	if err == nil && id == "" {
		err = askToRephrase("Then it is not a delivery that I know of.")
	}
	return id, err
}

// matchesAnswer reports whether every word of an answer such as "tomorrow's one" fits a line's delivery.
func (index *kitchenIndex) matchesAnswer(clues []token, line engine.DeliveryLine) bool {
	for i, t := range clues {
		switch {
		case t.symbol == symDelivery && t.means(string(line.Delivery)):
		case t.symbol == symSupplier && t.means(line.Supplier):
		case t.symbol == "today" && index.isDay(line.Due, 0), t.symbol == "tomorrow" && index.isDay(line.Due, 1):
		case t.text == "one" && len(clues) > 1 && (i == 0 || i == len(clues)-1):
		default:
			return false
		}
	}
	return len(clues) > 0
}
