package bench_test

import (
	"context"
	"crypto/rand"
	"flag"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/internal/app/stack/postgres"
	"github.com/promisepatch/promisepatch/internal/messaging/telegram/telegramtest"
	"github.com/promisepatch/promisepatch/internal/temporal/cluster"
	"github.com/promisepatch/promisepatch/internal/testkit/rig"
)

var metricsAt = flag.String("metrics-listen", "", "where the kitchen that is being measured serves its profiles")

const password = "the-owners-own-password"

// The ground is the PostgreSQL and the Temporal of an `up` with no kitchen. The product and its yardstick both run on it.
type ground struct {
	*testing.B
	binary, databaseURL, address string
	temporal                     cluster.Client
}

func newGround(b *testing.B) ground {
	g, data := ground{B: b, binary: rig.Build(b)}, filepath.Join(b.TempDir(), "data")
	g.address = rig.Start(b, nil, g.binary, "up", "--data", data, "--listen", "127.0.0.1:0").Await(`Temporal +(127\S+)`)
	var err error
	g.databaseURL, err = postgres.RunningURL(filepath.Join(data, "postgres"))
	require.NoError(b, err)
	g.temporal, err = cluster.Dial(b.Context(), cluster.Config{Address: g.address}, zap.NewNop())
	require.NoError(b, err)
	b.Cleanup(g.temporal.Close)

	w := worker.New(g.temporal.Client, "bare", worker.Options{})
	w.RegisterWorkflow(bareWorkflow)
	w.RegisterActivity(emptyActivity)
	require.NoError(b, w.Start())
	b.Cleanup(w.Stop)
	for range 5 { // so that the yardstick is not a cold one
		require.NoError(b, g.runBare())
	}
	return g
}

func emptyActivity(context.Context) error { return nil }

func bareWorkflow(ctx workflow.Context) (err error) {
	ctx = workflow.WithStartToCloseTimeout(ctx, time.Minute)
	for i := 0; i < 6 && err == nil; i++ {
		err = workflow.ExecuteActivity(ctx, emptyActivity).Get(ctx, nil)
	}
	return err
}

func (g ground) runBare() error {
	run, err := g.temporal.ExecuteWorkflow(g.Context(), client.StartWorkflowOptions{TaskQueue: "bare"}, bareWorkflow)
	if err != nil {
		return err
	}
	return run.Get(g.Context(), nil)
}

// open starts the product on a new kitchen, with the bundled order book and a stand-in for Telegram.
func (g ground) open(files fs.FS) (k rig.Kitchen, stop func()) {
	folder, telegram := g.TempDir(), telegramtest.New(g)
	require.NoError(g, os.CopyFS(folder, files))
	database, err := postgres.Sibling(g.Context(), g.databaseURL, strings.ToLower(rand.Text()[:8]))
	require.NoError(g, err)
	p := rig.Start(g, nil, g.binary, "up", "--listen", "127.0.0.1:0", "--kitchen", folder, "--owner-password", password, "--metrics-listen", *metricsAt,
		"--database-url", database, "--temporal-address", g.address, "--telegram-url", telegram.URL, "--telegram-token", telegram.Token)
	site := p.Await(`Console +(\S+)`)
	k = rig.Enter(g, site, password, database, telegram)
	awaitReady(g.B, site)
	return k, func() {
		if output, _ := p.Stop(); strings.Contains(output, "WARN") || strings.Contains(output, "ERROR") {
			g.Log(output)
		}
	}
}

// awaitReady polls, as whatever watches /readyz does.
func awaitReady(b *testing.B, site string) {
	require.Eventually(b, func() bool {
		answer, err := http.Get(site + "/readyz")
		return err == nil && answer.Body.Close() == nil && answer.StatusCode == http.StatusOK
	}, rig.Patience, 50*time.Millisecond)
}
