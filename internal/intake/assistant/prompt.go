package assistant

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases/state"
)

// A Prompt identifies the question that a reply asked: the tool that an answer would call, and a digest
// of how the case stood. It is empty if the reply asked nothing. The page keeps it with the reply and
// sends it with the next words, so a question that is no longer shown cannot be answered.
type Prompt string

func (p Prompt) isFor(tool Tool) bool { return strings.HasPrefix(string(p), string(tool)+":") }

// A result is what the assistant reads of a tool's answer. A refusal has only its speech.
type result struct {
	Speech     string           `json:"speech"`
	Case       engine.CaseID    `json:"id"`
	State      state.CaseStatus `json:"state"`
	Question   string           `json:"question"`
	Plan       engine.PlanID    `json:"plan"`
	ApprovedBy string           `json:"approved_by"`
	Counts     map[string]int   `json:"counts"`
}

// prompt returns the Prompt for a question about this result. It differs once the case has moved on, so an answer
// to an earlier question does not match it.
func (r result) prompt(tool Tool) Prompt {
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", r.Case, r.State, r.Plan, r.Question))
	return Prompt(fmt.Sprintf("%s:%x", tool, digest[:16]))
}

func (r result) isApproved() bool { return r.State == state.CasePlanned && r.ApprovedBy != "" }

// reply says the result. The endpoint's speech asks the case's question if it has one, and
// "Shall I go ahead?" if its plan is approved.
func (r result) reply() Reply {
	reply := Reply{Speech: r.Speech, Case: r.Case}
	if r.State == state.CaseClarifying {
		reply.Prompt = r.prompt(clarify)
	} else if r.isApproved() {
		reply.Prompt = r.prompt(confirm)
	}
	return reply
}

// replyAfter says a few words, and then the result.
func (r result) replyAfter(words string) Reply {
	r.Speech = words + " " + r.Speech
	return r.reply()
}

// withdrawalWarning says what withdrawing would do, and asks whether to.
func (r result) withdrawalWarning() Reply {
	if r.State == state.CaseWithdrawn {
		return r.reply()
	}
	speech := "If I withdraw it, its facts and any order that was changed stay as they are. " +
		"An order that is held because the customer's wishes are in doubt stays held, on the owner's desk. Its other holds end."
	if r.Counts["waiting"] > 0 {
		speech += " Customers who were asked are not told."
	}
	return Reply{Speech: speech + " Shall I withdraw it? Say yes or no.", Case: r.Case, Prompt: r.prompt(withdraw)}
}
