package intake

import (
	"slices"
	"time"

	"github.com/promisepatch/promisepatch/engine"
)

// A draft is what the statements so far come to.
type draft struct {
	*dialogue
	entries []draftEntry // in the order in which they were said
	queue   []statement  // an answer may add to it

	// The next statement may leave these out.
	lastAct      act
	lastThing    engine.Name
	lastDelivery engine.DeliveryID
}

// A draftEntry is a finished fact, or news of one line of a delivery.
type draftEntry struct {
	fact engine.Fact
	news *lineNews
}

func (d *dialogue) resolve(statements []statement) ([]engine.Fact, error) {
	dr := &draft{dialogue: d, queue: statements}
	for len(dr.queue) > 0 {
		s := dr.queue[0]
		dr.queue = dr.queue[1:]
		if err := dr.take(s); err != nil {
			return nil, err
		}
		dr.lastAct = s.act
	}
	if err := dr.reconcile(); err != nil {
		return nil, err
	}
	return dr.facts()
}

func (dr *draft) take(s statement) error {
	if s.act.isAboutDelivery() {
		return dr.takeDelivery(s)
	}
	dr.lastDelivery = ""
	if s.act == actDown || s.act == actWorking {
		return dr.takeOutage(s)
	}
	if s.marks["there"] && !s.marks["left"] && dr.speaksOfArrival() {
		return dr.takeThereIs(s)
	}
	return dr.takeStock(s)
}

// things settles what a statement is about. One that names nothing, as in "…, 2 kg left", is about
// the thing before it.
func (dr *draft) things(s *statement, required bool) (all []engine.Name, err error) {
	if len(s.items) == 0 && required {
		name := string(dr.lastThing)
		if name == "" {
			name, err = ask(dr.dialogue, "Which ingredient is that?", "Answer with its name alone.", nil, func(answer string) (string, bool) {
				return dr.oneName(answer, symThing)
			})
			if err != nil {
				return nil, err
			}
		}
		s.items = []item{{meaning: meaning{names: []string{name}}}}
	}
	if s.lone != nil {
		if len(s.items) != 1 {
			return nil, sayAgain("I cannot tell what that amount is of.")
		}
		s.items[0].amount = s.lone
	}
	for _, it := range s.items {
		name, err := dr.which(it.meaning, symThing)
		if err != nil {
			return nil, err
		}
		all = append(all, engine.Name(name))
	}
	if dr.lastThing = ""; len(all) == 1 {
		dr.lastThing = all[0]
	}
	return all, nil
}

func (dr *draft) takeStock(s statement) error {
	all, err := dr.things(&s, true)
	if err != nil {
		return err
	}
	for i, it := range s.items {
		f := engine.Fact{Kind: engine.FactLoss, Ingredient: all[i]}
		if s.act == actCounted || s.act == actRanOut {
			f.Kind = engine.FactCount
		}
		switch {
		case s.act == actRanOut:
			f.Quantity = new(engine.Quantity)
		case it.amount != nil || it.vague || (s.act == actDropped || s.marks["bench"]) && !it.whole:
			if f.Quantity, err = dr.amountOf(all[i], it, s); err != nil {
				return err
			}
		}
		dr.entries = append(dr.entries, draftEntry{fact: f})
	}
	return nil
}

func (dr *draft) takeOutage(s statement) error {
	name, err := dr.which(s.machine, symMachine)
	if err != nil {
		return err
	}
	f := engine.Fact{Kind: engine.FactOutage, Machine: engine.MachineName(name)}
	switch {
	case s.act == actWorking:
		f.Until = dr.calendar.Now
	case s.when != "":
		f.Until, err = dr.outageEnd(name, s.when)
	}
	dr.lastThing, dr.entries = "", append(dr.entries, draftEntry{fact: f})
	return err
}

func (d *dialogue) outageEnd(machine, said string) (time.Time, error) {
	now := d.calendar.Now
	if until, ok := d.timeOf(said, "", now); ok {
		return until, nil
	}
	return ask(d, "When will the "+machine+" be working again?", `Give a time such as "3pm" or "tomorrow at 9am", or say "don't know".`, plainly("in an hour", "in 3 hours", "don't know"),
		func(answer string) (time.Time, bool) {
			if d.says(answer, "do not know", "i do not know", "we do not know", "no idea", "not sure", "unknown", "until further notice") {
				return time.Time{}, true
			}
			return d.timeOf(answer, said, now)
		})
}

// facts gathers the lines of each delivery. Whatever the order of the words, a loss follows the
// arrival that it may be part of, and counts come last: in "we have 3 kg left, I dropped 2 kg" the
// count already allows for the loss.
func (dr *draft) facts() ([]engine.Fact, error) {
	var facts, losses, counts []engine.Fact
	for _, e := range dr.entries {
		switch {
		case e.news != nil:
			facts = e.news.addTo(facts)
		case slices.ContainsFunc(slices.Concat(facts, counts), func(f engine.Fact) bool { return clash(f, e.fact) }):
			return nil, sayAgain("That says two things about the %s%s.", e.fact.Ingredient, e.fact.Machine)
		case e.fact.Kind == engine.FactCount:
			counts = append(counts, e.fact)
		case len(arrivalsOf(e.fact.Ingredient, dr.entries)) > 0:
			losses = append(losses, e.fact)
		default:
			facts = append(facts, e.fact)
		}
	}
	for i, f := range facts {
		if f.Kind == engine.FactLate && len(f.Ingredients) == len(dr.expected(f.Delivery)) {
			facts[i].Ingredients = nil
		}
	}
	return slices.Concat(facts, losses, counts), nil
}

// clash reports whether one fact would silently replace the other.
func clash(a, b engine.Fact) bool {
	return a.Kind == b.Kind && a.Kind != engine.FactLoss && a.Ingredient == b.Ingredient && a.Machine == b.Machine
}
