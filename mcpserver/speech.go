package mcpserver

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/promisepatch/promisepatch/internal/cases/state"
	"github.com/promisepatch/promisepatch/internal/text/names"
	"github.com/promisepatch/promisepatch/internal/web/apiclient"
)

// standing is as much of a result as its speech is made of. Nothing that a customer wrote is in it.
type standing struct {
	ID               string
	State            state.CaseStatus
	Question         string
	ApprovedBy       string `json:"approved_by"`
	Counts, Verdicts map[string]int
	Untouched        int
	Uncertain        int
	Cases            *[]standing
	Next             *int
}

func (c caller) speak(result document) (json.RawMessage, error) {
	text, err := json.Marshal(result)
	if err != nil {
		return nil, err
	}
	var s standing
	if err := json.Unmarshal(text, &s); err != nil {
		return nil, err
	}
	if s.Cases != nil && s.Next != nil {
		return json.Marshal(speakOfAll(*s.Cases) + " More are open besides.")
	} else if s.Cases != nil {
		return json.Marshal(speakOfAll(*s.Cases))
	}
	return json.Marshal(c.speakOf(s) + doubtOf(s))
}

func (c caller) whereToApprove(id string) string {
	return "Approve it in the console, at " + strings.TrimRight(c.Console, "/") + apiclient.CasePath(id)
}

// A tally says counts as a list, and leaves out those that are 0.
type tally []string

func (t *tally) add(n int, one, many string) {
	if n == 1 {
		*t = append(*t, "1 "+one)
	} else if n > 1 {
		*t = append(*t, fmt.Sprint(n, " ", many))
	}
}

func (t *tally) String() string { return names.Join(*t, "and") }

func (c caller) speakOf(s standing) string {
	var t tally
	t.add(s.Verdicts["auto"], "order can be fixed", "orders can be fixed")
	t.add(s.Verdicts["ask"], "customer would be asked", "customers would be asked")
	t.add(s.Verdicts["owner"], "order would go to the owner", "orders would go to the owner")
	if s.State != state.CasePlanned {
		t.add(s.Counts["recovered"], "order is recovered", "orders are recovered")
		t.add(s.Counts["resolved"], "order is resolved", "orders are resolved")
		t.add(s.Counts["applying"], "order is being changed", "orders are being changed")
		t.add(s.Counts["waiting"], "customer is being asked", "customers are being asked")
		t.add(s.Counts["escalated"], "order needs the owner", "orders need the owner")
		t.add(s.Counts["superseded"], "order is in another case", "orders are in other cases")
		t.add(s.Counts["cleared"], "order is cleared", "orders are cleared")
	}
	switch {
	case s.State == state.CaseReading:
		return "I have your report, and am still working it out."
	case s.State == state.CaseClarifying:
		return s.Question
	case s.State == state.CaseWithdrawn && len(t) > 0:
		return "The case is withdrawn, and its facts stay recorded. Even so, " + t.String() + "."
	case s.State == state.CaseWithdrawn:
		return "The case is withdrawn. Its facts, and whatever it had already changed, stay as they are."
	case s.State == state.CasePlanned && s.ApprovedBy != "":
		return fmt.Sprintf("%s. It is approved by %s. Shall I go ahead?", t.String(), s.ApprovedBy)
	case s.State == state.CasePlanned:
		return t.String() + ". Nothing happens until a person approves. " + c.whereToApprove(s.ID)
	case len(t) == 0:
		return "That is recorded, and no order is threatened."
	}
	t.add(s.Untouched, "is untouched", "are untouched")
	return t.String() + "."
}

func doubtOf(s standing) string {
	var t tally
	if t.add(s.Uncertain, "order", "orders"); len(t) == 0 {
		return ""
	}
	return " For " + t.String() + ", it is uncertain whether the change reached the order system."
}

func speakOfAll(open []standing) string {
	byState := map[state.CaseStatus]int{}
	for _, s := range open {
		byState[s.State]++
	}
	var t tally
	t.add(byState[state.CaseClarifying], "case has a question", "cases have a question")
	t.add(byState[state.CasePlanned], "case has a plan waiting", "cases have a plan waiting")
	t.add(byState[state.CaseReading]+byState[state.CaseRunning], "case is under way", "cases are under way")
	t.add(byState[state.CaseSettled]+byState[state.CaseWithdrawn], "case is with the owner", "cases are with the owner")
	if len(t) == 0 {
		return "No case is open."
	}
	return t.String() + "."
}
