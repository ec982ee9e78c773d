// Package assistant is the console's simulated voice assistant: an MCP client like any other, with a service's
// rights. Rules choose which tool it calls; a model can only choose which question it asks back. It acts only on
// the page's case, confirms only the plan that it asked about, and passes on the worker's own words.
package assistant

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases/state"
	"github.com/promisepatch/promisepatch/internal/intake/llm"
)

// An Assistant talks to one MCP endpoint.
type Assistant struct {
	Endpoint string
	Model    llm.Model // nil unless one is configured
	Log      *zap.Logger
}

// A Turn is one thing that a worker says.
type Turn struct {
	Token     string
	Case      engine.CaseID // of the page that she is on, if it has one
	Question  string        // the case's, as the page shows it
	Prompt    Prompt        // of the reply that the page shows
	Words     string
	RequestID string
}

// A Reply is what is said back, and the case that it is about.
type Reply struct {
	Speech string
	Case   engine.CaseID
	Prompt Prompt
}

// A Tool is the name of one of the endpoint's tools.
type Tool string

const (
	report   Tool = "report"
	clarify  Tool = "clarify"
	confirm  Tool = "confirm"
	withdraw Tool = "withdraw"
	status   Tool = "status"
)

type arguments struct {
	Case      engine.CaseID `json:"case,omitempty"`
	Plan      engine.PlanID `json:"plan,omitempty"`
	Question  string        `json:"question,omitempty"`
	Text      string        `json:"text,omitempty"`
	RequestID string        `json:"request_id,omitempty"`
}

const (
	reportHelp = `Tell me what has gone wrong: what didn't come, what went off, or what is down. Or ask "what's open?".`
	caseHelp   = `You can ask "how does it stand?", say "go ahead" once the plan is approved, or say "withdraw the case".`
)

// Respond acts on a turn. A yes or a no answers only the question that the last reply asked. If that
// asked none, or the case has moved on since, nothing is done and the question is asked now.
func (a Assistant) Respond(ctx context.Context, t Turn) (Reply, error) {
	s, err := a.Connect(ctx, t.Token)
	if err != nil {
		return Reply{}, err
	}
	defer s.Close()
	if t.Case == "" {
		return s.handleWithoutCase(ctx, t)
	}
	current, err := s.callTool(ctx, status, arguments{Case: t.Case})
	if err != nil {
		return Reply{}, err
	}
	said := intentOf(t.Words)
	switch {
	case said == asksStatus || current.Case == "": // a result with no case is a refusal
		return current.reply(), nil
	case t.Prompt.isFor(withdraw):
		return s.handleAfterWarning(ctx, t, current)
	case said == asksToWithdraw || said == saysYesWithdraw || said == saysNeverMind:
		return current.withdrawalWarning(), nil
	case current.State == state.CaseClarifying:
		return s.handleAnswer(ctx, t, current)
	case said == saysYes || said == saysGoAhead:
		return s.handleYes(ctx, t, current)
	case said == makesSmallTalk:
		return Reply{Speech: caseHelp}, nil
	case said == saysOtherWords && a.Model != nil:
		return a.askModel(ctx, t.Words, current), nil
	}
	return Reply{Speech: "I did nothing. " + caseHelp}, nil
}

func (s Session) handleWithoutCase(ctx context.Context, t Turn) (Reply, error) {
	switch intentOf(t.Words) {
	case saysOtherWords:
		return s.replyWith(ctx, report, arguments{Text: t.Words, RequestID: t.RequestID})
	case asksStatus:
		return s.replyWith(ctx, status, arguments{})
	case makesSmallTalk:
		return Reply{Speech: reportHelp}, nil
	default:
		return Reply{Speech: "I did nothing. Open the case first, or tell me what has gone wrong."}, nil
	}
}

// handleAfterWarning calls no tool but withdraw, since the words were an answer to that question alone.
func (s Session) handleAfterWarning(ctx context.Context, t Turn, current result) (Reply, error) {
	switch intentOf(t.Words) {
	case saysYes, saysYesWithdraw:
		if t.Prompt != current.prompt(withdraw) {
			return current.withdrawalWarning(), nil
		}
		return s.replyWith(ctx, withdraw, arguments{Case: t.Case})
	case asksToWithdraw, saysGoAhead: // "go ahead" could mean the plan, and a withdrawal cannot be undone
		return current.withdrawalWarning(), nil
	default:
		return Reply{Speech: "I did nothing. The case stays as it is."}, nil
	}
}

// handleAnswer passes words on to the case's question. Words that say what they are about may answer
// the question on the page; "yes", "no" or "ok" only one that the assistant has just asked.
func (s Session) handleAnswer(ctx context.Context, t Turn, current result) (Reply, error) {
	fitsAnyQuestion := intentOf(t.Words) != saysOtherWords
	if t.Question == "" || fitsAnyQuestion && t.Prompt != current.prompt(clarify) {
		return current.reply(), nil
	}
	return s.replyWith(ctx, clarify, arguments{Case: t.Case, Question: t.Question, Text: t.Words, RequestID: t.RequestID})
}

func (s Session) handleYes(ctx context.Context, t Turn, current result) (Reply, error) {
	switch {
	case current.State != state.CasePlanned:
		return current.replyAfter("There is no plan to go ahead with."), nil
	case !current.isApproved():
		return Reply{Speech: "Nobody has approved this plan, and I cannot. Approve it on this page."}, nil
	case t.Prompt != current.prompt(confirm):
		return current.replyAfter("I have not started it yet."), nil
	}
	return s.replyWith(ctx, confirm, arguments{Case: t.Case, Plan: current.Plan, Text: t.Words})
}

// askModel lets the model choose what is said back. It has no session, so no choice changes anything.
func (a Assistant) askModel(ctx context.Context, words string, current result) Reply {
	tool, err := llm.Pick(ctx, a.Model, map[Tool]string{
		status: "they ask how the case stands", confirm: "they want the plan to go ahead", withdraw: "they want the case stopped",
	}, words)
	if err != nil {
		a.Log.Warn("the model was of no help", zap.Error(err))
	}
	switch tool {
	case status:
		return current.reply()
	case confirm:
		return current.replyAfter("That is not a plain yes, so nothing is confirmed.")
	case withdraw:
		return current.withdrawalWarning()
	default:
		return Reply{Speech: "I did nothing. " + caseHelp}
	}
}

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
