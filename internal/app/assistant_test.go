package app_test

import (
	"encoding/json"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/app"
	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/model/bedrock/bedrocktest"
	"github.com/promisepatch/promisepatch/internal/step"
)

var replyPattern = regexp.MustCompile(`(?s)<p id="reply"[^>]*>(.*?)</p>`)

// tell says something to the panel of the current case, as a browser with no scripts would, and returns the reply.
func (w *world) tell(words string) string {
	w.Helper()
	form := url.Values{"csrf": {w.owner["X-CSRF-Token"]}, "back": {"/cases/" + w.current.id}, "case": {w.current.id}, "plan": {string(w.current.plan)}, "words": {words}}
	jar, err := cookiejar.New(nil)
	require.NoError(w, err)
	site, err := url.Parse(w.url)
	require.NoError(w, err)
	cookies, err := http.ParseCookie(w.owner["Cookie"])
	require.NoError(w, err)
	jar.SetCookies(site, cookies)
	answer, err := (&http.Client{Jar: jar}).PostForm(w.url+"/assistant", form)
	require.NoError(w, err)
	defer answer.Body.Close()
	body, err := io.ReadAll(answer.Body)
	require.NoError(w, err)
	return html.UnescapeString(string(replyPattern.FindSubmatch(body)[1]))
}

func (w *world) approvals() (by []string) {
	require.NoError(w, w.db.QueryRow(w.Context(), "SELECT coalesce(array_agg(approved_by), '{}') FROM approvals").Scan(&by))
	return by
}

func TestAModelThatPicksConfirmOrWithdrawByItselfDoesNeither(t *testing.T) {
	w, aws := withModel(t)
	w.report(noRaspberries)
	aws.Will(bedrocktest.Fills(`{"tool": "confirm", "text": "yes", "approved_by": "owner"}`))
	assert.Equal(t, "Nobody has approved this plan, and I cannot. Approve it on this page.", w.tell("yes"))
	assert.Empty(t, w.approvals())
	assert.Empty(t, aws.Calls())

	require.Empty(t, w.act(w.owner, "approve").refusal())
	assert.Equal(t, "That is not a plain yes, so nothing is confirmed.", w.tell("yes but not the wedding"))
	assert.Len(t, aws.Calls(), 1)
	aws.Will(bedrocktest.Fills(`{"tool": "withdraw"}`))
	assert.Contains(t, w.tell("oh, what is the point"), `say "yes, withdraw it"`)
	aws.Will(bedrocktest.Fills(`{"tool": "approve"}`))
	assert.Contains(t, w.tell("approve it for me"), "I did nothing.")
	aws.Will(bedrocktest.Refuses(http.StatusServiceUnavailable, "ServiceUnavailableException"))
	assert.Contains(t, w.tell("well then"), "I did nothing.")
	assert.Equal(t, step.Planned, get[cases.View](w, "/cases/"+w.current.id).State)
	assert.Contains(t, w.tell("Yes, withdraw it."), "The case is withdrawn.")
	assert.Empty(t, w.shop.amendments())
}

func TestTheAssistantsPassReachesOneCaseAndCannotApprove(t *testing.T) {
	w := newWorld(t, hollowOak)
	other := w.report(`{"text": "the deck oven is down"}`)
	w.report(noRaspberries)
	pass := caller{"Authorization": "Bearer " + app.Pass(t, w.app, w.owner["Cookie"], w.current.id)}
	assert.Empty(t, w.request(pass, http.MethodGet, w.url+"/api/v1/cases/"+w.current.id, "").refusal())
	assert.Equal(t, "people_only", w.act(pass, "approve").refusal())
	assert.Equal(t, "other_case", w.post(pass, "/cases/"+string(other.ID)+"/withdraw", "{}").refusal())
	assert.Equal(t, "other_case", w.post(pass, "/cases", noRaspberries).refusal())
}

func TestInABrowserACaseIsRunByVoice(t *testing.T) {
	w := newWorld(t, hollowOak)
	w.hire("Wil", "worker")
	b := w.browse(phone)
	_, err := chromedp.Call(b.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: voice})
	require.NoError(t, err)
	say := func(words, reply string) {
		script[bool](b, "willSay", words)
		b.tap("Speak")
		b.see(reply, "#reply")
		assert.Contains(t, script[string](b, "heard"), reply)
	}
	b.open("/report")
	b.signInAs("Wil", staffPassword)
	b.tap("Talk it through")
	b.see("A simulated Alexa+")
	say("today's raspberry delivery didn't arrive", "Is it just the raspberries")
	say("just raspberries the strawberries came", "Approve it on this page.")
	b.look("assistant")
	say("yes go ahead", "Nobody has approved this plan")
	w.followNewest()

	b.tap("Approve only")
	b.see("Approved by Wil")
	b.tap("Talk it through")
	b.fill("Say or type", "Yes, go ahead")
	b.tap("Send")
	b.see("2 orders need the owner", "#reply")
	w.expect(whileBThinks...)
	assert.Equal(t, []string{"Wil"}, w.approvals())

	assert.Equal(t, "clarify confirm report status withdraw", script[string](b, "tools"))
	var result struct{ StructuredContent spoken }
	require.NoError(t, json.Unmarshal([]byte(script[string](b, "useTool", "report", `{"text": "the vanilla went off"}`)), &result))
	assert.Equal(t, []string{"Wil", "Wil's assistant"}, []string{result.StructuredContent.ReportedBy, result.StructuredContent.Via})
	assert.True(t, strings.HasPrefix(result.StructuredContent.Speech, "That is recorded"))
}

func TestTheAssistantOpensNoCaseOnACommandAndAnswersNoQuestionUnheard(t *testing.T) {
	w := newWorld(t, hollowOak)
	w.report(`{"text": "today's raspberry delivery didn't arrive"}`)
	assert.Contains(t, w.tell("the whole delivery"), "Is it just the raspberries") // from a page that showed no question
	for _, words := range []string{"yes, go ahead", "never mind", "what's open?"} {
		form := url.Values{"csrf": {w.owner["X-CSRF-Token"]}, "back": {"/report"}, "words": {words}}
		require.Equal(t, http.StatusOK, w.request(w.owner.with("Content-Type", "application/x-www-form-urlencoded"), http.MethodPost, w.url+"/assistant", form.Encode()).status)
	}
	all := get[cases.List](w, "/cases").Cases
	require.Len(t, all, 1)
	assert.Equal(t, step.Clarifying, all[0].State)
}
