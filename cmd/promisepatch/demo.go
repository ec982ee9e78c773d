package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"text/template"
	"time"

	"github.com/promisepatch/promisepatch/fixtures"
	"github.com/promisepatch/promisepatch/internal/app"
	"github.com/promisepatch/promisepatch/internal/channel"
	"github.com/promisepatch/promisepatch/internal/sheets"
)

type demoCommand struct{ serverFlags }

// Run works in a folder of its own and removes it afterwards, since the example's times count from the moment of loading.
func (c *demoCommand) Run(ctx context.Context, term terminal) (err error) {
	folder, err := os.MkdirTemp("", "promisepatch-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()

	password := rand.Text()
	return server{serverFlags: c.serverFlags, term: term, data: folder, config: app.Config{
		Kitchen:       func(now time.Time) (sheets.Loaded, error) { return sheets.Load(fixtures.Demo(), now) },
		OwnerPassword: password,
		Channel:       channel.NewConsole(term.out),
	}}.run(ctx, func(r running) error {
		r.printAddresses(term.out)
		if err := walk.Execute(term.out, struct {
			fixtures.Story
			URL, Password, Cookies string
		}{fixtures.DemoStory(), r.url, password, r.stack.Dir.Path("cookies")}); err != nil {
			return fmt.Errorf("printing the demo's steps: %w", err)
		}
		return nil
	})
}

var walk = template.Must(template.New("").Parse(`{{.Scene}} Paste these into another terminal, one step at a time.

1. Sign in as the owner.

    api() { curl -sS -b '{{.Cookies}}' -c '{{.Cookies}}' -H "X-CSRF-Token: $CSRF" {{.URL}}/api/v1/"$1" ${2:+-H} ${2:+Content-Type:application/json} ${2:+-d} ${2:+"$2"}; }
    field() { grep -m1 "\"$1\":" | cut -d'"' -f4; }
    CSRF=$(api session '{"user": "owner", "password": "{{.Password}}"}' | field csrf)

2. Say what happened. It asks one question, and records nothing yet.

    CASE=$(api cases "{\"text\": \"{{.Report}}\"}" | field id)
    api cases/$CASE | field question

3. Answer it, and read the plan.

    api cases/$CASE/clarify '{"text": "{{.Answer}}"}' | grep -E '^ {2,6}"(order|verdict|why|untouched)"'

4. Approve the plan and confirm it. The customer's message then appears here: open its link and answer.

    PLAN=$(api cases/$CASE | field plan)
    api cases/$CASE/approve "{\"plan\": \"$PLAN\"}" | field approved_by
    api cases/$CASE/confirm "{\"plan\": \"$PLAN\"}" | field state

5. See how it ended, here and step by step in the Temporal UI.

    api cases/$CASE | grep -E '^ {2,6}"(order|state|why|untouched)"'

Ctrl-C stops the demo and removes its data.

`))
