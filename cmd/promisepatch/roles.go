package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/promisepatch/promisepatch/internal/app"
	"github.com/promisepatch/promisepatch/internal/app/keys"
	"github.com/promisepatch/promisepatch/internal/orders"
)

// roleFlags are what every gateway and worker of one kitchen is given alike.
type roleFlags struct {
	DatabaseURL string `required:"" help:"The PostgreSQL database, which migrate has prepared." placeholder:"URL"`
	SecretKey   string `required:"" help:"64 hexadecimal digits, from which the keys for links and receipts are derived." placeholder:"KEY"`
	PublicURL   string `required:"" help:"The start of customers' links." placeholder:"URL"`
	temporalFlags
	BookURL string `help:"Where 'serve ordersim' runs. It is used unless the orders are in an outside system." placeholder:"URL"`
	bookFlags
	orderFlags
	messageFlags
	modelFlags
	newKeyFlag
	metricsFlag
	logFlag
}

func (f roleFlags) config(ctx context.Context, term terminal) (app.Config, error) {
	key, err := keys.Parse(f.SecretKey)
	if err != nil {
		return app.Config{}, fmt.Errorf("--secret-key: %w", err)
	}
	temporal, noTemporal := f.temporal()
	if f.TemporalAddress == "" {
		noTemporal = errors.New("a role needs --temporal-address")
	}
	system, noSystem := f.orderSystem()
	system.Book = app.Book{URL: f.BookURL, Token: f.BookToken, WebhookSecret: f.BookWebhookSecret}
	if system.Kind() == orders.Book && (f.BookURL == "" || f.BookToken == "") {
		noSystem = errors.New("say where the orders are: --book-url and --book-token for the bundled book, or else --orders-url, --shopify-* or --woocommerce-*")
	}
	channels, noChannels := f.channels()
	model, noModel := f.model(ctx)
	return app.Config{
		IsRole: true, DatabaseURL: f.DatabaseURL, Temporal: temporal, PublicURL: f.PublicURL, Key: key, KeyIsNew: f.NewKey,
		Orders: system, Channels: channels, Model: model, Log: newLog(term.err, f.LogLevel),
	}, errors.Join(checkURL("--public-url", f.PublicURL), noTemporal, noSystem, noChannels, noModel)
}

type serveGatewayCommand struct {
	Listen string `default:"127.0.0.1:8080" help:"The address to serve on; ${default} by default." placeholder:"HOST:PORT"`
	roleFlags
	accessFlags
	mcpFlags
	kitchenFlag
	siteFlags
}

func (c *serveGatewayCommand) Validate() error {
	return errors.Join(c.accessFlags.Validate(), checkURL("--temporal-ui-url", c.TemporalUIURL))
}

func (c *serveGatewayCommand) Run(ctx context.Context, term terminal) error {
	config, err := c.config(ctx, term)
	if err != nil {
		return err
	}
	config.OwnerPassword, config.Agent, config.MCP, config.TemporalUI, config.Kitchen = c.OwnerPassword, c.agent(), c.mcp(), c.TemporalUIURL, c.kitchen(term)
	config.Proxies = c.TrustedProxy
	config.Listener, err = listen(ctx, "--listen", c.Listen)
	if err != nil {
		return err
	}
	defer config.Listener.Close()
	return c.run(ctx, config, func(a *app.App) error {
		fmt.Fprintf(term.out, "The gateway is served at %s. Ctrl-C stops it.\n", urlOf(c.Listen, config.Listener.Addr().String()))
		if a.SetupPath != "" {
			fmt.Fprintf(term.out, "Next: choose the owner's password at %s%s\n", c.PublicURL, a.SetupPath)
		}
		return a.Serve(ctx)
	})
}

type serveWorkerCommand struct{ roleFlags }

func (c *serveWorkerCommand) Run(ctx context.Context, term terminal) error {
	config, err := c.config(ctx, term)
	if err != nil {
		return err
	}
	return c.run(ctx, config, func(a *app.App) error {
		fmt.Fprintln(term.out, "The worker is running. Ctrl-C stops it.")
		return a.Work(ctx)
	})
}

func (f roleFlags) run(ctx context.Context, config app.Config, role func(*app.App) error) (err error) {
	config.MetricsListener, err = f.metricsListener(ctx)
	if err != nil {
		return err
	}
	a, err := app.Open(ctx, config)
	if err != nil {
		return ignoreInterrupt(ctx, err)
	}
	defer a.Close()
	return role(a)
}

// ignoreInterrupt drops the error that Ctrl-C causes during a start, which is no failure.
func ignoreInterrupt(ctx context.Context, err error) error {
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

func listen(ctx context.Context, flag, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with %s", err, flag)
	}
	return listener, nil
}

func newLog(to io.Writer, level zapcore.Level) *zap.Logger {
	return zap.New(zapcore.NewCore(zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig()), zapcore.Lock(zapcore.AddSync(to)), level))
}
