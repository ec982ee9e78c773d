// Package gate judges a change to a kitchen's rules before it is made. It compares what the running
// and the new rules permit, makes past plans again under both, and traces each difference to the
// changes behind it. Like the engine, it has no I/O and no clock.
package gate

import (
	"cmp"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
)

// An Outcome is what the gate says of a change.
type Outcome string

// The outcomes, from the mildest to the gravest.
const (
	Allow Outcome = "ALLOW" // nothing is loosened, and no past order would have gone otherwise
	Warn  Outcome = "WARN"  // something would go otherwise, and somebody would still have a say
	Block Outcome = "BLOCK" // something becomes automatic, or an allergen or an exclusion is dropped
)

func (o Outcome) gravity() int { return slices.Index([]Outcome{Allow, Warn, Block}, o) }

// The bounds on the gate's work and on its report.
const (
	MostCases  = 50  // the newest are replayed
	MostOrders = 200 // of each case's kitchen are kept for that

	mostChanges      = 200
	mostTraced       = 500
	mostFindings     = 50
	mostConsequences = 10 // of one finding
)

// A Report is the gate's answer.
type Report struct {
	Outcome     Outcome       `json:"outcome"`
	Running     engine.Digest `json:"running_rules"`
	New         engine.Digest `json:"new_rules"`
	ChangeCount int           `json:"change_count"`
	Changes     []string      `json:"changes"`  // the first of them
	Findings    []Finding     `json:"findings"` // the gravest first
	// Unlisted counts the consequences that are in no finding. None is graver than those that are.
	Unlisted int `json:"unlisted,omitempty"`
	Replayed int `json:"cases_replayed"` // the newest
	Cases    int `json:"cases"`          // that could have been
}

// A Finding is some changes, and what follows from them.
type Finding struct {
	Outcome      Outcome       `json:"outcome"`
	Changes      []string      `json:"changes"` // none if there were too many to trace
	Count        int           `json:"count"`
	Consequences []Consequence `json:"consequences"` // the first of them
}

// A Consequence is one thing that the new rules do otherwise. Only one that is about a past order has more than its text.
type Consequence struct {
	Text  string         `json:"text"`
	Case  engine.CaseID  `json:"case,omitempty"`
	Order engine.OrderID `json:"order,omitempty"`
	Was   engine.Verdict `json:"was,omitempty"` // empty if the order is untouched
	Now   engine.Verdict `json:"now,omitempty"`
}

// A lead is a consequence that has yet to be traced.
type lead struct {
	Consequence
	outcome Outcome
	causes  func() []*change
}

// Judge compares two kitchens, each with its customers and open orders. The past is the newest of
// so many cases. The only error is a catalog that the engine refuses.
func Judge(running, next engine.Kitchen, past []Case, cases int) (Report, error) {
	r := Report{Outcome: Allow, Running: Digest(running.Catalog), New: Digest(next.Catalog), Changes: []string{}, Findings: []Finding{}, Cases: cases}
	c, err := compare(running, next)
	if err != nil {
		return r, err
	}
	all := c.changes()
	for _, change := range all[:min(len(all), mostChanges)] {
		r.Changes = append(r.Changes, change.text)
	}
	// A kitchen's first rules take nothing away.
	if r.ChangeCount = len(all); len(all) == 0 || len(running.Ingredients)+len(running.Recipes) == 0 {
		return r, nil
	}
	r.Replayed = len(past)
	r.list(slices.Concat(c.allergenLeads(), c.swapLeads(), c.machineLeads(), c.customerLeads(), c.replay(past)))
	return r, nil
}

func (r *Report) list(leads []lead) {
	slices.SortStableFunc(leads, func(a, b lead) int { return cmp.Compare(b.outcome.gravity(), a.outcome.gravity()) })
	r.Unlisted = len(leads)
	for _, l := range leads[:min(len(leads), mostTraced)] {
		changes := []string{}
		for _, cause := range l.causes() {
			changes = append(changes, cause.text)
		}
		at := slices.IndexFunc(r.Findings, func(f Finding) bool { return slices.Equal(f.Changes, changes) })
		if at < 0 && len(r.Findings) == mostFindings {
			continue
		} else if at < 0 {
			at, r.Findings = len(r.Findings), append(r.Findings, Finding{Outcome: l.outcome, Changes: changes})
		}
		f := &r.Findings[at]
		if f.Count++; f.Count <= mostConsequences {
			f.Consequences = append(f.Consequences, l.Consequence)
		}
		r.Unlisted--
	}
	if len(leads) > 0 {
		r.Outcome = leads[0].outcome
	}
}

// BlocksMoreThan reports whether it blocks for a change that an earlier report did not block for.
func (r Report) BlocksMoreThan(earlier Report) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool {
		return f.Outcome == Block && !slices.ContainsFunc(earlier.Findings, func(seen Finding) bool {
			return seen.Outcome == Block && slices.Equal(seen.Changes, f.Changes)
		})
	})
}
