package intake

import (
	"slices"
	"time"

	"github.com/promisepatch/promisepatch/engine"
)

func (dr *draft) applyOutage(s statement) error {
	var machines []string
	for _, m := range s.machines {
		// "Both ovens" and "all the ovens" need no question.
		if len(s.machines) == 1 && !m.guess && (s.marks["every"] && len(m.names) > 1 || s.marks["both"] && len(m.names) == 2) {
			machines = m.names
			break
		}
		meant, err := dr.resolveNames(m, symMachine)
		if err != nil {
			return err
		}
		machines = appendNew(machines, meant)
	}
	for _, name := range machines {
		f := engine.Fact{Kind: engine.FactOutage, Machine: engine.MachineName(name)}
		var err error
		switch {
		case s.act == actWorking:
			f.Until = dr.calendar.Now
		case s.when != "":
			f.Until, err = dr.outageEnd(name, s)
		}
		if err != nil {
			return err
		}
		dr.lastThing, dr.entries = "", append(dr.entries, draftEntry{fact: f})
	}
	return nil
}

func (d *dialogue) outageEnd(machine string, s statement) (time.Time, error) {
	now := d.calendar.Now
	if until, ok := d.timeOf(s.when, "", now); ok && !s.marks["hope"] {
		return until, nil
	}
	return ask(d, "When will the "+machine+" be working again?", `Give a time such as "3pm" or "tomorrow at 9am", or say "don't know".`, d.timeChoices(s, "don't know"),
		func(answer string) (time.Time, bool) {
			if d.isOneOf(answer, "do not know", "i do not know", "we do not know", "dunno", "no idea", "not sure", "unknown", "until further notice") {
				return time.Time{}, true
			}
			return d.answeredTime(answer, s.when, now)
		})
}

// withoutNeedlessRepairs drops the news that a machine is working, unless it is recorded as out.
func (index *kitchenIndex) withoutNeedlessRepairs(facts []engine.Fact) ([]engine.Fact, error) {
	now := index.calendar.Now
	news := slices.DeleteFunc(slices.Clone(facts), func(f engine.Fact) bool {
		outage, recorded := index.Outages[f.Machine]
		isOut := recorded && (outage.Until.IsZero() || outage.Until.After(now))
		return f.Kind == engine.FactOutage && f.Until.Equal(now) && !isOut
	})
	if len(news) == 0 && len(facts) > 0 {
		return nil, askToRephrase("The %s is not recorded as out, so there is nothing to put right.", facts[0].Machine)
	}
	return news, nil
}
