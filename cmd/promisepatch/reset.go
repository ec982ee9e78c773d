package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/internal/app/keys"
	"github.com/promisepatch/promisepatch/internal/app/stack/datadir"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

type resetPasswordCommand struct {
	dataFlag
	DatabaseURL string `help:"The outside PostgreSQL, if there is one, in which to look the user up." placeholder:"URL"`
	SecretKey   string `help:"The roles' secret key, where there is no data folder." placeholder:"KEY"`
	PublicURL   string `help:"With that key, where the console is." placeholder:"URL"`
	User        string `default:"owner" help:"Whose password is lost; ${default} by default." placeholder:"NAME"`
}

func (c *resetPasswordCommand) Run(ctx context.Context, term terminal) error {
	url, key, err := c.site()
	if err != nil {
		return err
	}
	if err := c.lookUpUser(ctx); problem.Is(err, "no_such_user") || ctx.Err() != nil {
		return err
	} else if err != nil { // the way back in must not depend on more than the key
		fmt.Fprintf(term.err, "The name %s could not be looked up, so the link works only if that user exists: %v\n", printable(c.User), err)
	}
	_, err = fmt.Fprintf(term.out, "Choose a new password for %s at\n\n  %s%s%s\n\nThe link works once, for a day, while PromisePatch runs. Using it signs them out everywhere else.\n",
		printable(c.User), strings.TrimRight(url, "/"), staff.SetupPath, staff.Tickets(key.For(keys.Tickets)).For(c.User, time.Now()))
	return err
}

func (c *resetPasswordCommand) lookUpUser(ctx context.Context) error {
	if c.SecretKey != "" && c.DatabaseURL == "" {
		return errors.New("no --database-url was given")
	}
	return withDatabase(ctx, c.Data, c.DatabaseURL, func(url string) error {
		conn, err := store.Schema.Connect(ctx, url) // not a store: before an upgrade, the format is an older one
		if err != nil {
			return err
		}
		defer conn.Close(ctx)
		_, err = staff.TicketUser(ctx, db.New(conn), c.User)
		return err
	})
}

func (c *resetPasswordCommand) site() (url string, key keys.Root, err error) {
	if c.SecretKey == "" {
		return datadir.Peek(c.Data)
	}
	if c.PublicURL == "" {
		return "", key, errors.New("--secret-key needs --public-url")
	}
	key, err = keys.Parse(c.SecretKey)
	return c.PublicURL, key, err
}
