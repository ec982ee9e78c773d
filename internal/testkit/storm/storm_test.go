package storm

import (
	"context"
	"flag"
	"fmt"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/promisepatch/promisepatch/internal/testkit/rig"
)

var (
	seed  = flag.Uint64("seed", 1, "fixes the kitchens, the incidents and the dice; the timing is the machine's")
	cases = flag.Int("cases", 12, "how many cases to open")
	keep  = flag.Bool("keep", false, "keep the logs even if all is well")
)

const (
	casesAKitchen = 20
	// longStorm is the number of cases from which every fault must have fired, at every boundary.
	longStorm = 500
	patience  = rig.Patience
)

func TestStorm(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs the real binary")
	}
	// Debugging information would double the time that linking takes.
	s := &storm{binary: rig.Build(t, "-ldflags=-w"), cases: *cases, atOnce: 4}
	s.blow(t)
	t.Log(s.tally)
	assert.Empty(t, s.violations)
	assert.Equal(t, *cases, s.tally.of(casesOpened))
	for _, figure := range []figure{amendmentsMade, postgresCrashed, temporalKilled} {
		assert.Positive(t, s.tally.of(figure), figure)
	}
	assert.Positive(t, s.tally.kills())
	if *cases >= longStorm {
		assert.Empty(t, s.tally.neverFired())
	}
}

// A storm is one run: kitchen after kitchen, on one PostgreSQL and one Temporal.
type storm struct {
	binary string
	cases  int
	atOnce int     // kitchens
	until  promise // it ends early once this is broken

	t      *testing.T
	dir    string
	ground *ground
	tally  *tally

	mu         sync.Mutex
	violations []violation
}

func (s *storm) blow(t *testing.T) {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "storm-") //nolint:usetesting // sockets need a short path, and a failure's evidence is kept
	require.NoError(t, err)
	require.NoError(t, os.Chmod(dir, 0o711)) // for PostgreSQL's account
	t.Cleanup(func() {
		if t.Failed() || *keep {
			t.Logf("The logs, each kitchen's record and the database are in %s.", dir)
		} else {
			assert.NoError(t, os.RemoveAll(dir))
		}
	})
	s.t, s.dir, s.tally = t, dir, newTally()
	s.ground = newGround(s)

	defer background(t.Context(), func(ctx context.Context) { s.ground.shake(ctx, newDice("ground")) })()
	var kitchens errgroup.Group
	kitchens.SetLimit(s.atOnce)
	for n := 0; n*casesAKitchen < s.cases; n++ {
		kitchens.Go(func() error {
			if name := fmt.Sprintf("kitchen-%d", n+1); !s.hasBroken(s.until) {
				t.Run(name, func(t *testing.T) { s.note(name, s.weather(t, name, min(casesAKitchen, s.cases-n*casesAKitchen))) })
			}
			return nil
		})
	}
	require.NoError(t, kitchens.Wait())
}

func (s *storm) hasBroken(p promise) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.violations, func(v violation) bool { return v.promise == p })
}

func (s *storm) note(kitchen string, found []violation) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, v := range found {
		v.kitchen = kitchen
		s.t.Log(v)
		s.violations = append(s.violations, v)
	}
}

// background runs a job until the returned function is called.
func background(ctx context.Context, job func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { job(ctx) })
	return func() { cancel(); running.Wait() }
}

// pause is how people and faults take their time. Nothing that is asserted depends on its length.
func pause(ctx context.Context, d time.Duration) (goOn bool) {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return ctx.Err() == nil
	}
}
