package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/promisepatch/promisepatch/internal/app"
	"github.com/promisepatch/promisepatch/internal/channel"
	"github.com/promisepatch/promisepatch/internal/channel/telegram"
	"github.com/promisepatch/promisepatch/internal/sheets"
	"github.com/promisepatch/promisepatch/internal/stack"
	"github.com/promisepatch/promisepatch/internal/staff"
)

type upCommand struct {
	serverFlags
	Data     string `default:"promisepatch-data" help:"The folder that holds all state; ./${default} by default." placeholder:"DIR"`
	Kitchen  string `help:"A folder of CSV files. It is loaded only if the data folder has no kitchen yet." placeholder:"PATH"`
	Practice bool   `help:"Print customers' messages instead of sending them."`

	OwnerPassword string `help:"The password of the user 'owner', at first start. Without it, a set-up link is printed." placeholder:"PASSWORD"`
	AgentToken    string `help:"A bearer token with a service's rights: all but approving." placeholder:"TOKEN"`

	OrdersURL           string `help:"An outside order system. Without it, the bundled order book is used." placeholder:"URL"`
	OrdersToken         string `help:"The order system's bearer token. With the bundled book, it opens the book under /book." placeholder:"TOKEN"`
	OrdersWebhookSecret string `help:"The secret that the outside order system signs its notices with." placeholder:"whsec_…"`

	TelegramToken string `help:"The bot's token. Without it, an order that needs asking goes to the owner." placeholder:"TOKEN"`
	TelegramURL   string `help:"The Bot API's address, if not Telegram's own." placeholder:"URL"`

	DatabaseURL     string `help:"Use this PostgreSQL instead of the embedded one." placeholder:"URL"`
	TemporalAddress string `help:"Use this Temporal instead of the embedded one." placeholder:"HOST:PORT"`
}

const shortestToken = 16

func (c *upCommand) Validate() error {
	switch {
	case c.AgentToken != "" && len(c.AgentToken) < shortestToken:
		return fmt.Errorf("--agent-token needs at least %d characters", shortestToken)
	case c.OrdersURL == "" && c.OrdersToken != "" && len(c.OrdersToken) < shortestToken:
		return fmt.Errorf("--orders-token needs at least %d characters to guard the bundled order book", shortestToken)
	case c.OrdersURL != "" && c.OrdersToken == "":
		return errors.New("--orders-url needs --orders-token")
	case c.Practice && c.OrdersURL != "":
		return errors.New("--practice lets staff answer for customers, so it cannot be used with an outside order system")
	case c.OwnerPassword != "" && staff.CheckPassword(c.OwnerPassword) != nil:
		return fmt.Errorf("--owner-password needs at least %d characters", staff.ShortestPassword)
	}
	return nil
}

func (c *upCommand) Run(ctx context.Context, term terminal) (err error) {
	s := server{
		serverFlags: c.serverFlags, term: term, data: c.Data,
		outside: stack.Servers{DatabaseURL: c.DatabaseURL, TemporalAddress: c.TemporalAddress},
		config: app.Config{
			OwnerPassword: c.OwnerPassword, AgentToken: c.AgentToken,
			Orders: app.OrderSystem{URL: c.OrdersURL, Token: c.OrdersToken, WebhookSecret: c.OrdersWebhookSecret},
		},
	}
	if c.Kitchen != "" {
		s.config.Kitchen = func(now time.Time) (sheets.Loaded, error) { return loadKitchen(c.Kitchen, now, term) }
	}
	switch {
	case c.Practice:
		s.config.Channel = channel.NewConsole(term.out)
	case c.TelegramToken != "":
		if s.config.Channel, err = telegram.New(c.TelegramURL, c.TelegramToken); err != nil {
			return err
		}
	}
	return s.run(ctx, func(r running) error { c.greet(term, r); return nil })
}

func (c *upCommand) greet(term terminal, r running) {
	say := func(format string, args ...any) { fmt.Fprintf(term.out, format+"\n", args...) }
	r.printAddresses(term.out)
	if c.Kitchen != "" && !r.Imported {
		say("The data folder already has a kitchen, so %s was not read.", c.Kitchen)
	}
	public, _ := url.Parse(r.publicURL)
	switch host := public.Hostname(); {
	case c.Practice:
		say("This is practice: customers' messages are printed here, not sent.")
	case c.TelegramToken == "":
		say("No Telegram token is set, so an order that needs asking goes to the owner. To try things out, add --practice.")
	case isLocal(host):
		say("Customers' links begin with %s, which their phones cannot open. Set --public-url.", r.publicURL)
	}
	switch {
	case !r.HasKitchen:
		say("\nNext: stop with Ctrl-C, and start again with --kitchen and a folder of your CSV files.")
	case r.SetupPath != "":
		say("\nNext: choose the owner's password at %s%s", r.url, r.SetupPath)
	default:
		say("\nNext: sign in as %q with POST %s/api/v1/session, and report trouble with POST /api/v1/cases.", staff.Owner, r.url)
	}
	say("Ctrl-C stops it.")
}

func loadKitchen(path string, now time.Time, term terminal) (sheets.Loaded, error) {
	files, err := sheets.LoadPath(path, now)
	for _, warning := range files.Warnings {
		fmt.Fprintln(term.err, "warning:", printable(warning.String()))
	}
	return files, err
}
