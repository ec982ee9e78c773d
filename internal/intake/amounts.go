package intake

import (
	"cmp"
	"fmt"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/cell"
)

// amountOf returns an item's amount in its own unit, and asks if it was not given, was rough or
// does not convert. The answer "all of it" is nil.
func (d *dialogue) amountOf(name engine.Name, it item, s statement) (*engine.Quantity, error) {
	if q, ok := d.converted(name, it, s); ok {
		return &q, nil
	}
	return d.askAmount(name, s.act, d.suggestedAmount(name, it, s)...)
}

// suggestedAmount returns the amount that was said, if it could answer "how much?".
func (d *dialogue) suggestedAmount(name engine.Name, it item, s statement) []string {
	if it.amount == nil || s.act == actShort {
		return nil
	}
	exact := *it.amount
	exact.rough = false
	if q, ok := d.converted(name, item{amount: &exact}, s); ok {
		return []string{q.In(d.goods[name].Unit)}
	}
	return nil
}

func (d *dialogue) converted(name engine.Name, it item, s statement) (engine.Quantity, bool) {
	if it.amount == nil || it.amount.rough {
		return engine.Quantity{}, false
	}
	g, a := d.goods[name], *it.amount
	// "12 eggs" is twelve of them, whatever they are counted in. A bare "12" could be either.
	if a.unit == "" && !a.number.IsZero() {
		if s.bareAmount != nil && g.Unit.Canonical() != engine.Each {
			return engine.Quantity{}, false
		}
		a.unit = engine.Each
	}
	return a.inUnitOf(g)
}

// inUnitOf returns an amount in g's own unit, unless it does not convert or could be read two ways.
func (a amount) inUnitOf(g engine.Ingredient) (engine.Quantity, bool) {
	if _, err := cell.LikelyPoint.In(cmp.Or(a.unit, g.Unit)).Number(a.digits); a.digits != "" && err != nil {
		return engine.Quantity{}, false
	}
	q, err := g.Convert(a.number, a.unit)
	return q, err == nil && cell.InRange(q) == nil
}

func (d *dialogue) askAmount(name engine.Name, about act, likely ...string) (*engine.Quantity, error) {
	g := d.goods[name]
	var verb, extra string
	var words []string // that may surround the amount in the answer
	switch about {
	case actLost, actDropped:
		verb, extra, words = "was lost", `, or "all of it"`, []string{"lost"}
	case actCounted:
		verb, extra, words = "is left", `, or "none"`, []string{"we", "have", "got", "there", "is", "are", "'s", "left"}
	case actCame, actShort:
		verb, extra, words = "came", `, or "none"`, []string{"came", "arrived"}
	default:
		return nil, errUnexpectedAct
	}
	text := fmt.Sprintf("How much of the %s %s, in %s?", name, verb, g.Unit)
	if g.Unit.Canonical() == engine.Each {
		text = fmt.Sprintf("How much of the %s %s, as a number?", name, verb)
	}
	hint := fmt.Sprintf("Answer with an amount such as %q%s.", engine.Whole(2).In(g.Unit), extra)
	isLoss := about == actLost || about == actDropped
	choices := literalChoices(append(likely, "none")...)
	if isLoss {
		choices = literalChoices(append(likely, "all of it")...)
	}
	return ask(d, text, hint, choices, func(answer string) (*engine.Quantity, bool) {
		switch {
		case isLoss && d.isOneOf(answer, "all", "all of it", "all of them", "everything", "lot", "whole lot"):
			return nil, true
		case !isLoss && d.isOneOf(answer, "none", "nothing", "none left", "nothing left", "we have none", "we have none left", "we are out"):
			return new(engine.Quantity), true
		}
		return amountIn(d.answerTokens(answer, append(words, "only", "just", "of")...), g)
	})
}

// amountIn understands "2", "500 g" and "2 kg butter". The question has named the unit of a bare number.
func amountIn(tokens []token, g engine.Ingredient) (*engine.Quantity, bool) {
	if len(tokens) == 0 || len(tokens) > 2 || tokens[0].symbol != symAmount {
		return nil, false
	}
	a := tokens[0].amount
	if len(tokens) == 2 {
		if it := tokens[1]; it.symbol != symThing || !it.means(string(g.Name)) {
			return nil, false
		}
		if a.unit == "" {
			a.unit = engine.Each
		}
	}
	q, ok := a.inUnitOf(g)
	return &q, ok
}
