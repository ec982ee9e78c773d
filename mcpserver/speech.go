package mcpserver

import (
	"encoding/json"
	"strings"

	"github.com/promisepatch/promisepatch/internal/text"
	"github.com/promisepatch/promisepatch/internal/web/apiclient"
)

// speak returns the speech for an answer of the API, which is either one case or a list of them.
func (c caller) speak(result document) (json.RawMessage, error) {
	whole, err := json.Marshal(result)
	if err != nil {
		return nil, err
	}
	var answer struct {
		text.SpokenCase
		ID    string
		Cases *[]text.Tally
		Next  *int
	}
	if err := json.Unmarshal(whole, &answer); err != nil {
		return nil, err
	}
	if answer.Cases != nil {
		return json.Marshal(text.SpeakOfOpenCases(*answer.Cases, answer.Next != nil))
	}
	return json.Marshal(answer.Speak(c.whereToApprove(answer.ID)))
}

func (c caller) whereToApprove(id string) string {
	return "Approve it in the console, at " + strings.TrimRight(c.Console, "/") + apiclient.CasePath(id)
}
