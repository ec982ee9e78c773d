package console

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/intake/typed"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/text"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// statement reads a sentence, or the form of one fact.
func (v *visit) statement() (cases.Statement, error) {
	if err := v.by.May(staff.Work); err != nil { // before any fault is found with what they may not send at all
		return cases.Statement{}, err
	}
	blank := func(field, what string) (cases.Statement, error) {
		return cases.Statement{}, problem.New(problem.Invalid, "bad_facts", "%s", what).In(field)
	}
	f := typed.Fact{
		Kind: engine.FactKind(v.typed("kind")), Delivery: v.typed("facts.delivery"), Due: v.typed("facts.due"), Ingredient: v.typed("facts.ingredient"),
		Quantity: strings.TrimSpace(v.typed("facts.quantity")), Equipment: v.typed("facts.equipment"), Until: cmp.Or(v.typed("back-on"), v.typed("facts.until")),
		Received: typedUnder[engine.Name](v, "came."),
	}
	for name, amount := range typedUnder[engine.Name](v, "facts.received.") {
		if _, isTapped := f.Received[name]; isTapped {
			return blank("facts.received."+string(name), "Either choose above or give an amount, not both.")
		}
		f.Received[name] = amount
	}
	for name := range typedUnder[engine.Name](v, "late.") {
		f.Ingredients = append(f.Ingredients, name)
	}
	slices.Sort(f.Ingredients)
	switch {
	case f.Kind == "" && strings.TrimSpace(v.typed("text")) == "":
		return blank("text", "Type a few words first.")
	case f.Kind == "":
		return cases.Statement{Text: v.typed("text")}, nil
	case f.Kind == engine.FactDelivery && len(f.Received) == 0:
		return blank("", "Say what came of at least one line.")
	case f.Kind == engine.FactLate && len(f.Ingredients) == 0:
		return blank("", "Tick what is late.")
	case f.Kind == engine.FactLate && f.Due == "":
		return blank("facts.due", "Say when it is now due.")
	case v.hasPassed(f.Due):
		return blank("facts.due", "That time has passed.")
	case v.hasPassed(f.Until):
		return blank("facts.until", "That time has passed.")
	case f.Kind == engine.FactCount && f.Quantity == "":
		return blank("facts.quantity", "Say how much there is, and 0 for none.")
	case f.Kind == engine.FactLoss && (f.Quantity == "") == (v.typed("all") == ""):
		return blank("facts.quantity", "Either say how much, or tick that it is all gone.")
	}
	return cases.Statement{Facts: f.List()}, nil
}

// hasPassed reports whether a picked time is in the past. Such a mistake would record the end of an outage instead
// of its start.
func (v *visit) hasPassed(picked string) bool {
	catalog, _ := v.Board.Catalog(v.ctx()) // without it, the report itself fails and says why
	at, err := time.ParseInLocation(pickerLayout, picked, text.Of(catalog).Zone)
	return err == nil && at.Before(v.Clock.Now())
}

// awaitCase waits a moment for the plan, so that the page does not open on a case that is still being read.
func (v *visit) awaitCase(id engine.CaseID, err error) (string, error) {
	if err == nil {
		_, err = v.Views.AwaitReading(v.ctx(), v.by.Actor, id, v.Patience/5)
	}
	return path("/cases", id), err
}

func (v *visit) report() (string, error) {
	if v.typed("uncovered") != "" {
		return v.awaitCase(v.Cases.Reports.Open(v.ctx(), v.by, cases.Report{Uncovered: true}))
	}
	s, err := v.statement()
	if err != nil {
		return "", err
	}
	return v.awaitCase(v.Cases.Reports.Open(v.ctx(), v.by, cases.Report{Statement: s}))
}

func (v *visit) clarify() (string, error) {
	s, err := v.statement()
	if err != nil {
		return "", err
	}
	return v.awaitCase(v.caseID(), v.Cases.Reports.Clarify(v.ctx(), v.by, v.caseID(), cases.Clarification{Statement: s, Question: v.typed("question")}))
}

func (v *visit) correct() (string, error) {
	correction := cases.Correction{Facts: json.RawMessage("[]")}
	correction.Entry, _ = strconv.ParseInt(v.typed("entry"), 10, 64) // there is no entry 0
	if v.typed("kind") != "" {
		s, err := v.statement()
		if err != nil {
			return "", err
		}
		correction.Facts = s.Facts
	}
	return v.awaitCase(v.caseID(), v.Cases.Reports.Correct(v.ctx(), v.by, v.caseID(), correction))
}
