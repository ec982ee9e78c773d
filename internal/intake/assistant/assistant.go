// Package assistant is the console's simulated voice assistant: an MCP client like any other, with a service's
// rights. Rules choose which tool it calls; a model can only choose which question it asks back. It acts only on
// the page's case, confirms only the plan that it asked about, and passes on the worker's own words.
package assistant

import (
	"context"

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

// Hear acts on a turn. A yes or a no answers only the question that the last reply asked. If that
// asked none, or the case has moved on since, nothing is done and the question is asked now.
func (a Assistant) Hear(ctx context.Context, t Turn) (Reply, error) {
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
