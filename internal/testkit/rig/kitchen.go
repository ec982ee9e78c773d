package rig

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/messaging/telegram/telegramtest"
	"github.com/promisepatch/promisepatch/internal/web/apiclient"
)

// NoRaspberries is the facts of Hollow Oak's story.
const NoRaspberries = `[{"kind": "delivery", "delivery": "VP-1", "received": {"raspberries": "0", "strawberries": "6"}}]`

// A Kitchen is a running product, as its owner, its customers and its database see it.
type Kitchen struct {
	testing.TB
	Owner    apiclient.Client
	Telegram *telegramtest.Server
	DB       *pgx.Conn
}

// Enter signs in as the owner.
func Enter(t testing.TB, site, password, databaseURL string, telegram *telegramtest.Server) Kitchen {
	t.Helper()
	owner, err := apiclient.New(site).SignIn(t.Context(), "owner", password)
	require.NoError(t, err)
	conn, err := pgx.Connect(t.Context(), databaseURL)
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close(context.WithoutCancel(t.Context())) })
	_, err = conn.Exec(t.Context(), "LISTEN promisepatch")
	require.NoError(t, err)
	return Kitchen{t, owner, telegram, conn}
}

// A Case is a case and its plan.
type Case struct {
	ID   engine.CaseID `json:"id"`
	Plan engine.PlanID `json:"plan"`
}

// Report returns once the case has a plan.
func (k Kitchen) Report(facts string) Case {
	k.Helper()
	c, err := apiclient.Post[Case](k.Context(), k.Owner, "/cases", map[string]json.RawMessage{"facts": []byte(facts)})
	if err == nil && c.Plan == "" {
		k.Until("SELECT planned FROM cases WHERE case_id = $1", string(c.ID))
		c, err = apiclient.Get[Case](k.Context(), k.Owner, apiclient.CasePath(c.ID))
	}
	require.NoError(k, err)
	return c
}

// Approve approves the plan.
func (k Kitchen) Approve(c Case) { k.Helper(); k.act(c, "/approve") }

// Confirm sets it going.
func (k Kitchen) Confirm(c Case) { k.Helper(); k.act(c, "/confirm") }

func (k Kitchen) act(c Case, verb string) {
	k.Helper()
	_, err := apiclient.Post[apiclient.Nothing](k.Context(), k.Owner, apiclient.CasePath(c.ID)+verb, map[string]engine.PlanID{"plan": c.Plan})
	require.NoError(k, err)
}

// Until asks the database a question after each change that it announces, until the answer is yes. It
// rests ten times as long as asking took, so that it takes little from what is being measured.
func (k Kitchen) Until(question, argument string) {
	k.Helper()
	for {
		var yes bool
		began := time.Now()
		require.NoError(k, k.DB.QueryRow(k.Context(), question, argument).Scan(&yes))
		if yes {
			return
		}
		rested := time.Now().Add(10 * time.Since(began))
		require.NoError(k, k.hear(time.Now().Add(Patience)), question)
		for time.Now().Before(rested) {
			_ = k.hear(rested) // the next question covers these too
		}
	}
}

func (k Kitchen) hear(by time.Time) error {
	ctx, cancel := context.WithDeadline(k.Context(), by)
	defer cancel()
	_, err := k.DB.WaitForNotification(ctx)
	return err
}

var link = regexp.MustCompile(`http\S+/c/\w+`)

// Links waits for some questions to have been sent, and returns the links in all that have.
func (k Kitchen) Links(atLeast int) (links []string) {
	k.Helper()
	for timeout := time.After(Patience); ; links = nil {
		more := k.Telegram.Changed()
		for _, m := range k.Telegram.Messages() {
			links = append(links, link.FindAllString(m.Text, 1)...)
		}
		if len(links) >= atLeast {
			return links
		}
		select {
		case <-more:
		case <-timeout:
			k.Fatalf("%d questions were sent, not %d", len(links), atLeast)
		}
	}
}

// SayYes answers as a customer does.
func SayYes(browser *http.Client, link string) error {
	answer, err := browser.PostForm(link, url.Values{"answer": {"YES"}}) //nolint:noctx // the product ends every request in time
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	_, err = io.Copy(io.Discard, answer.Body)
	if answer.StatusCode != http.StatusOK {
		return errors.New(answer.Status)
	}
	return err
}
