package main

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/promisepatch/promisepatch/internal/app"
	"github.com/promisepatch/promisepatch/ordersim"
)

// bookFlags are what the bundled order book shares with the roles that use it.
type bookFlags struct {
	BookToken         string `help:"The bundled order book's bearer token." placeholder:"TOKEN"`
	BookWebhookSecret string `help:"What it signs its notices with: whsec_ and a key in base64." placeholder:"SECRET"`
}

type serveOrdersimCommand struct {
	Listen          string `default:"127.0.0.1:8082" help:"The address to serve on; ${default} by default." placeholder:"HOST:PORT"`
	BookDatabaseURL string `required:"" help:"The book's own database, which migrate makes as NAME_orders." placeholder:"URL"`
	NoticeURL       string `help:"A gateway's /hooks/orders. Without it, changes are found only by polling." placeholder:"URL"`
	bookFlags
	logFlag
}

func (c *serveOrdersimCommand) Validate() error {
	switch {
	case len(c.BookToken) < shortestToken:
		return fmt.Errorf("--book-token needs at least %d characters", shortestToken)
	case c.NoticeURL != "" && c.BookWebhookSecret == "":
		return errors.New("--notice-url needs --book-webhook-secret")
	}
	return nil
}

func (c *serveOrdersimCommand) Run(ctx context.Context, term terminal) error {
	log := newLog(term.err, c.LogLevel)
	book, err := ordersim.Open(ctx, ordersim.Config{
		DatabaseURL: c.BookDatabaseURL, Token: c.BookToken, NoticeURL: c.NoticeURL, NoticeSecret: c.BookWebhookSecret, Log: log,
	})
	if err != nil {
		return ignoreInterrupt(ctx, err)
	}
	defer book.Close()
	listener, err := listen(ctx, "--listen", c.Listen)
	if err != nil {
		return err
	}
	fmt.Fprintf(term.out, "The order book is served at %s. Ctrl-C stops it.\n", urlOf(c.Listen, listener.Addr().String()))
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return app.ServeHTTP(ctx, listener, book, log) })
	group.Go(func() error { return book.Run(ctx) })
	return group.Wait()
}
