package app_test

import (
	"context"
	"crypto/rand"
	"io/fs"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"go.uber.org/zap/zaptest/observer"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/app"
	"github.com/promisepatch/promisepatch/internal/app/keys"
	"github.com/promisepatch/promisepatch/internal/app/stack/postgres"
	"github.com/promisepatch/promisepatch/internal/cases/view"
	"github.com/promisepatch/promisepatch/internal/kitchen/files"
	"github.com/promisepatch/promisepatch/internal/messaging"
	"github.com/promisepatch/promisepatch/internal/messaging/email"
	"github.com/promisepatch/promisepatch/internal/messaging/email/emailtest"
	"github.com/promisepatch/promisepatch/internal/messaging/telegram"
	"github.com/promisepatch/promisepatch/internal/messaging/telegram/telegramtest"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/temporal/cluster"
)

const (
	ownerPassword = "the-owners-own-password"
	agentToken    = "an-agents-token-0123456789"
	patience      = 90 * time.Second // only a failing test waits this long
)

// A world is one running product, and everything around it.
type world struct {
	*testing.T
	app      *app.App
	config   app.Config
	url      string
	kitchen  engine.Kitchen
	shop     *shop
	telegram *telegramtest.Server
	mail     *emailtest.Server
	db       *pgx.Conn
	logs     *observer.ObservedLogs
	events   chan struct{}

	owner       caller
	stopServing func()
	stopWorker  func() // nil while no worker runs
	cases       []*openCase
	current     *openCase
	offer       view.Offer // that the owner last looked at
	ready       view.Ready // likewise
}

type openCase struct {
	id      string
	plan    engine.PlanID // as it was last looked at
	watched string        // the run of its workflow
}

// seats keeps a machine with many cores within PostgreSQL's connections.
var seats = make(chan struct{}, 4)

func newWorld(t *testing.T, given fs.FS, adjust ...func(*app.Config)) *world {
	t.Helper()
	t.Parallel()
	seats <- struct{}{}
	t.Cleanup(func() { <-seats })

	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	w := &world{T: t, url: "http://" + listener.Addr().String(), telegram: telegramtest.New(t), events: make(chan struct{}, 1)}
	loaded, err := files.Load(given, time.Now().Truncate(time.Second))
	require.NoError(t, err)
	w.kitchen = loaded.Kitchen

	w.shop = newShop(t, newDatabase(t), w.url+"/hooks/orders", w.wake)
	require.NoError(t, w.shop.client.Put(t.Context(), w.kitchen.Orders))
	bot, err := telegram.New(w.telegram.URL, w.telegram.Token)
	require.NoError(t, err)
	w.mail = emailtest.New(t, w.wake)
	mailer, err := email.New(w.mail.URL, "orders@kitchen.example")
	require.NoError(t, err)
	core, logs := observer.New(zap.DebugLevel)
	w.logs, w.config = logs, app.Config{
		DatabaseURL: newDatabase(t), Temporal: cluster.Config{Address: servers.TemporalAddress}, Listener: listener, PublicURL: w.url,
		Key:           keys.New(),
		Kitchen:       func(time.Time) (files.Loaded, error) { return loaded, nil },
		OwnerPassword: ownerPassword, Agent: staff.Agent{Token: agentToken}, Channels: []messaging.Channel{bot, mailer}, Patience: patience,
		AlertPause: time.Second / 10, Log: zap.New(core, zap.Hooks(func(entry zapcore.Entry) error {
			if entry.Level >= zap.WarnLevel {
				w.wake()
			}
			return nil
		})),
		Orders: app.OrderSystem{URL: w.shop.url, Token: shopToken, WebhookSecret: shopSecret},
	}
	for _, change := range adjust {
		change(&w.config)
	}
	w.start()
	if *historiesTo != "" {
		t.Cleanup(w.recordHistories)
	}
	return w
}

func (w *world) start() {
	var err error
	w.app, err = app.Open(w.Context(), w.config)
	require.NoError(w, err)
	w.Cleanup(w.app.Close)
	w.Cleanup(func() { assert.Empty(w, w.logs.FilterLevelExact(zap.ErrorLevel).All()) })
	if w.db == nil {
		w.watchDatabase()
	}
	w.stopServing = background(w.T, w.app.Serve)
	w.Cleanup(w.stopServing)
	w.stopWorker = background(w.T, w.app.Work)
	w.Cleanup(func() {
		if w.shop.mend(); w.stopWorker != nil {
			w.stopWorker()
		}
	})
	select {
	case <-w.app.OrdersRead():
	case <-time.After(patience):
		w.Fatal("the orders were never read:", w.logs.All())
	}
	if w.config.OwnerPassword != "" {
		w.owner = w.signIn("owner", w.config.OwnerPassword)
	}
}

func newDatabase(t *testing.T) string {
	t.Helper()
	url, err := postgres.Sibling(t.Context(), servers.DatabaseURL, strings.ToLower(rand.Text()[:10]))
	require.NoError(t, err)
	return url
}

// background runs a job until the returned function is called.
func background(t *testing.T, job func(context.Context) error) (stop func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(context.WithoutCancel(t.Context()))
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(t, job(ctx)) })
	return func() { cancel(); running.Wait() }
}

func (w *world) wake() {
	select {
	case w.events <- struct{}{}:
	default:
	}
}

// watchDatabase makes every commit that matters an event to wait on.
func (w *world) watchDatabase() {
	connect := func() *pgx.Conn {
		conn, err := pgx.Connect(w.Context(), w.config.DatabaseURL)
		require.NoError(w, err)
		w.Cleanup(func() { _ = conn.Close(context.WithoutCancel(w.Context())) })
		return conn
	}
	w.db = connect()
	w.sql(`CREATE FUNCTION tell_test() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NOTIFY test; RETURN NULL; END $$`)
	for _, table := range []string{"cases", "case_orders", "attempts", "orders", "doorbells", "looks_due", "imports", "alerts", "customers", "till_lines"} {
		w.sql("CREATE TRIGGER tell_test AFTER INSERT OR UPDATE OR DELETE ON " + table + " EXECUTE FUNCTION tell_test()")
	}
	listener := connect()
	_, err := listener.Exec(w.Context(), "LISTEN test")
	require.NoError(w, err)
	w.Cleanup(background(w.T, func(ctx context.Context) error {
		for _, err := listener.WaitForNotification(ctx); err == nil; _, err = listener.WaitForNotification(ctx) {
			w.wake()
		}
		return nil
	}))
}

func (w *world) sql(statement string) (rows int64) {
	w.Helper()
	tag, err := w.db.Exec(w.Context(), statement)
	require.NoError(w, err, statement)
	return tag.RowsAffected()
}

// until looks again after each event, until what it sees is what is wanted.
func (w *world) until(wanted string, look func() string) {
	w.Helper()
	for timeout := time.After(patience); ; {
		message := w.telegram.Changed()
		found := look()
		if found == wanted {
			return
		}
		select {
		case <-w.events:
		case <-message:
		case <-timeout:
			w.Log(w.logs.FilterLevelExact(zap.WarnLevel).All())
			require.Equal(w, wanted, found)
		}
	}
}
