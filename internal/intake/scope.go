package intake

import (
	"fmt"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/text/names"
)

// mayBeWhole reports whether a statement that names ingredients may be using them as a name for the whole
// delivery, as "the raspberry delivery" does.
func (s statement) mayBeWhole() bool {
	measured := slices.ContainsFunc(s.items, func(it item) bool { return it.amount != nil || it.vague })
	return !s.marks["just"] && !s.marks["echo"] && (s.act == actMissing || s.act == actLate || s.act == actCame && s.marks["van"] && !measured)
}

// askScope returns the lines that a statement is about. It need not ask if the report speaks of
// another line of the delivery too, because then the worker is telling them apart.
func (dr *draft) askScope(s statement, lines []engine.DeliveryLine) ([]engine.DeliveryLine, error) {
	id := lines[0].Delivery
	others := dr.unmentioned(id, lines)
	speaksOfOthers := func(next statement) bool {
		return next.act.isAboutDelivery() && (next.marks["rest"] || next.mentions(others))
	}
	if len(others) == 0 || len(others)+len(lines) < len(dr.expected(id)) || slices.ContainsFunc(dr.queue, speaksOfOthers) {
		return lines, nil
	}
	these, supplier := names.Join(ingredientsOf(lines), "and"), lines[0].Supplier
	text := fmt.Sprintf("Is it just the %s, or the whole %s delivery, which also has %s?", these, supplier, names.Join(ingredientsOf(others), "and"))
	choices := []Choice{{"Just the " + these, "just that"}, {"The whole delivery", "the whole delivery"}}
	if s.act == actMissing {
		choices[0].Label += "; the rest is still to come"
		choices = slices.Insert(choices, 0, Choice{"Just the " + these + "; the rest came", "just that, the rest came"})
	}
	return ask(dr.dialogue, text, `Answer "just that" or "the whole delivery".`, choices, func(answer string) ([]engine.DeliveryLine, bool) {
		said, ok := parse(dr.tokenize(answer), scopeRules())
		if !ok {
			return nil, false
		}
		meant, more := scopeIn(said, s.act, lines, others)
		if meant != nil {
			dr.queue = append(more, dr.queue...)
		}
		return meant, meant != nil
	})
}

// scopeIn returns the lines that an answer chooses, or nil, and the statements in it that are news.
func scopeIn(said []statement, about act, lines, others []engine.DeliveryLine) (meant []engine.DeliveryLine, more []statement) {
	first, more := said[0], said[1:]
	if slices.ContainsFunc(more, func(s statement) bool { return s.act >= actJustThat }) ||
		!first.supplier.allows(lines[0].Supplier) || !first.delivery.allows(string(lines[0].Delivery)) {
		return nil, nil
	}
	repeats := first.act == about && first.when == "" && !first.marks["tomorrow"]
	switch {
	case first.act == actWhole && (about == actMissing || !first.marks["none"]), repeats && len(first.items) == 0 && !first.marks["rest"] && first.bareAmount == nil:
		// "The whole delivery, but the strawberries came" takes back what it says.
		if slices.ContainsFunc(more, func(s statement) bool {
			return s.act.isAboutDelivery() && (s.marks["rest"] || s.mentions(slices.Concat(lines, others)))
		}) {
			return nil, nil
		}
		return slices.Concat(lines, others), more
	case first.act == actJustThat, repeats && first.marks["just"]:
		if len(first.items) == 0 || len(first.items) == len(lines) && first.namesAll(lines) {
			return lines, more
		}
	case first.act.isAboutDelivery() && (first.marks["rest"] || first.mentions(others) && !first.mentions(lines)):
		return lines, said
	}
	return nil, nil
}

// mentions reports whether a statement may be about any of the lines.
func (s statement) mentions(lines []engine.DeliveryLine) bool {
	return slices.ContainsFunc(lines, func(line engine.DeliveryLine) bool {
		fits := s.supplier.allows(line.Supplier) && s.delivery.allows(string(line.Delivery)) && !s.marks["tomorrow"]
		return fits && s.names(line.Ingredient)
	})
}

func (s statement) names(thing engine.Name) bool {
	return slices.ContainsFunc(s.items, func(it item) bool { return it.means(string(thing)) })
}

func (s statement) namesAll(lines []engine.DeliveryLine) bool {
	return !slices.ContainsFunc(lines, func(line engine.DeliveryLine) bool { return !s.names(line.Ingredient) })
}
