// Package assistant is the console's simulated voice assistant: an MCP client like any other, with a
// service's rights. Rules or a model choose its tool, and neither chooses an argument: the case and the
// plan are the page's, and the words are the worker's own.
package assistant

import (
	"context"
	"strings"
	"unicode"

	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/intake"
	"github.com/promisepatch/promisepatch/internal/model"
	"github.com/promisepatch/promisepatch/internal/step"
)

// An Assistant talks to one MCP endpoint.
type Assistant struct {
	Endpoint string
	Model    model.Model // nil unless one is configured
	Log      *zap.Logger
}

// A Turn is one thing that a worker says.
type Turn struct {
	Token     string
	Case      engine.CaseID // of the page that she is on, if it has one
	Plan      engine.PlanID // that the page shows
	Question  string        // likewise
	Words     string
	RequestID string
}

// A Reply is what is said back, and the case that it is about.
type Reply struct {
	Speech string        `json:"speech"`
	Case   engine.CaseID `json:"id"`

	State  step.CaseState `json:"state"`
	Counts map[string]int `json:"counts"`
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

// Hear acts on a turn.
func (a Assistant) Hear(ctx context.Context, t Turn) (Reply, error) {
	s, err := a.Connect(ctx, t.Token)
	if err != nil {
		return Reply{}, err
	}
	defer s.Close()
	said := gist(t.Words)
	if t.Case == "" && (intake.PlainYes(t.Words) || withdrawals[said] || sureWithdrawals[said]) {
		return Reply{Speech: "I did nothing. Open the case first, or tell me what has gone wrong."}, nil
	}
	if t.Case == "" && !statusPhrases[said] {
		return s.use(ctx, report, arguments{Text: t.Words, RequestID: t.RequestID})
	}
	now, err := s.use(ctx, status, arguments{Case: t.Case})
	if err != nil || statusPhrases[said] {
		return now, err
	}
	switch tool := a.pick(ctx, t.Words, now.State); {
	case tool == status:
		return now, nil
	case tool == clarify && t.Question == "": // she has yet to hear it
		return now, nil
	case tool == clarify:
		return s.use(ctx, clarify, arguments{Case: t.Case, Question: t.Question, Text: t.Words, RequestID: t.RequestID})
	case tool == confirm && t.Plan == "":
		return Reply{Speech: "There is no plan on this page to go ahead with. " + now.Speech}, nil
	case tool == confirm: // whoever chose this, the gateway takes only a plain yes
		return s.use(ctx, confirm, arguments{Case: t.Case, Plan: t.Plan, Text: t.Words})
	case tool == withdraw && sureWithdrawals[said]:
		return s.use(ctx, withdraw, arguments{Case: t.Case})
	case tool == withdraw:
		return Reply{Speech: warning(now)}, nil
	}
	return Reply{Speech: `I did nothing. You can ask "how does it stand?", say "go ahead" once the plan is approved, or say "withdraw the case".`}, nil
}

func (a Assistant) pick(ctx context.Context, words string, state step.CaseState) Tool {
	switch said := gist(words); {
	case withdrawals[said] || sureWithdrawals[said]:
		return withdraw
	case state == step.Clarifying:
		return clarify
	case intake.PlainYes(words):
		return confirm
	case a.Model == nil:
		return ""
	}
	tool, err := model.Pick(ctx, a.Model, map[Tool]string{
		status: "they ask how the case stands", confirm: "they want the plan to go ahead", withdraw: "they want the case stopped",
	}, words)
	if err != nil {
		a.Log.Warn("the model was of no help", zap.Error(err))
	}
	return tool
}

func warning(now Reply) string {
	untold := ""
	if now.Counts["waiting"] > 0 {
		untold = " Customers who were asked are not told."
	}
	return "If I withdraw it, its holds end, but its facts and any order that was changed stay as they are." + untold + ` To do that, say "yes, withdraw it".`
}

var (
	statusPhrases = phrases("status|status report|whats the status|what is the status|how does it stand|how is it going|hows it going|where are we|" +
		"whats happening|what is happening|whats open|what is open|any news|whats the plan|what is the plan|read me the plan|say that again|repeat that")
	withdrawals     = phrases("withdraw|withdraw it|withdraw the case|withdraw this case|cancel the case|cancel this case|stop the case|never mind|forget it")
	sureWithdrawals = phrases("yes withdraw|yes withdraw it|yes withdraw the case")
)

func phrases(list string) map[string]bool {
	set := map[string]bool{}
	for phrase := range strings.SplitSeq(list, "|") {
		set[phrase] = true
	}
	return set
}

// gist drops case, punctuation and a wake word or a please at either end.
func gist(words string) string {
	words = strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case r == '\'' || r == '’':
			return -1
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return ' '
	}, words)), " ")
	return strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(words, "alexa "), "please "), " please")
}
