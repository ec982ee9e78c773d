package storm

import (
	"context"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/promisepatch/promisepatch/internal/app/stack/flock"
	"github.com/promisepatch/promisepatch/internal/app/stack/postgres"
)

// The ground is the PostgreSQL and the Temporal that every kitchen stands on.
type ground struct {
	*storm
	url      string
	firm     sync.RWMutex // held to read by whoever needs PostgreSQL to stay up
	postgres *postgres.Server
	// Temporal is the one inside an `up` that has no kitchen, so that it is a process and can be killed.
	temporal *process
	frontend atomic.Pointer[grpc.ClientConn]
}

func newGround(s *storm) *ground {
	g := &ground{storm: s}
	require.NoError(s.t, g.startPostgres())
	s.t.Cleanup(func() { assert.NoError(s.t, g.postgres.Stop()) })
	g.url = g.postgres.URL()

	isUp := make(chan struct{})
	announce := sync.OnceFunc(func() { close(isUp) })
	g.temporal = &process{
		binary: s.binary, args: []string{"up", "--data", filepath.Join(s.dir, "temporal"), "--listen", "127.0.0.1:0", "--database-url", g.url},
		log: filepath.Join(s.dir, "temporal.log"), ready: regexp.MustCompile(`Temporal +(127\S+)`),
		onReady: func(address string) { g.connect(address); announce() },
	}
	s.t.Cleanup(background(s.t.Context(), func(ctx context.Context) { g.temporal.keepAlive(ctx, newDice("temporal")) }))
	select {
	case <-isUp:
	case <-time.After(patience):
		s.t.Fatal("Temporal did not start")
	}
	return g
}

func (g *ground) startPostgres() (err error) {
	g.postgres, err = postgres.Start(g.t.Context(), filepath.Join(g.dir, "postgres"), zap.NewNop())
	return err
}

func (g *ground) connect(address string) {
	conn, err := grpc.NewClient("passthrough:///"+address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	if err != nil {
		g.t.Error(err)
	} else if old := g.frontend.Swap(conn); old != nil {
		assert.NoError(g.t, old.Close())
	}
}

// shake takes each server down in turn: soon at first, so that a short storm has both.
func (g *ground) shake(ctx context.Context, d *dice) {
	for least, most := 6*time.Second, 12*time.Second; pause(ctx, d.between(least, most)); least, most = 40*time.Second, 80*time.Second {
		g.crashPostgres(d.between(0, 3*time.Second))
		if pause(ctx, d.between(least, most)) && g.temporal.kill() {
			g.tally.count(temporalKilled)
		}
	}
}

// crashPostgres ends it without a checkpoint, so that it starts by recovering.
func (g *ground) crashPostgres(downFor time.Duration) {
	g.firm.Lock()
	defer g.firm.Unlock()
	pid, ok := flock.Recorded(filepath.Join(g.dir, "postgres", "data", "postmaster.pid"))
	if !ok || syscall.Kill(pid, syscall.SIGQUIT) != nil {
		g.t.Error("PostgreSQL is not running")
		return
	}
	<-g.postgres.Done()
	_ = g.postgres.Stop() // it would say how PostgreSQL ended
	pause(g.t.Context(), downFor)
	g.tally.count(postgresCrashed)
	assert.NoError(g.t, g.startPostgres())
}

func (g *ground) newDatabase(ctx context.Context, suffix string) (string, error) {
	g.firm.RLock()
	defer g.firm.RUnlock()
	return postgres.Sibling(ctx, g.url, suffix)
}

func (g *ground) migrate(ctx context.Context, databaseURL string) (said []byte, err error) {
	g.firm.RLock()
	defer g.firm.RUnlock()
	return exec.CommandContext(ctx, g.binary, "migrate", "--no-book", "--database-url", databaseURL).CombinedOutput()
}
