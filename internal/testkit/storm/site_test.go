package storm

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	publicURL     = "http://kitchen.invalid" // every request for it goes to the gateway's latest port
	ownerPassword = "the-owners-own-password"
	agentToken    = "an-agents-token-0123456789"
)

// A site is one kitchen at work: its processes, its shop, its bot and its people.
type site struct {
	t       *testing.T
	ctx     context.Context
	storm   *storm
	name    string
	kitchen kitchen
	journal journal

	gateway   *process
	processes []*process
	api       client

	isStormy atomic.Bool
	strikes  chan struct{}  // each is leave to kill at the next boundary that is due
	running  sync.WaitGroup // everything that was spawned
	pending  atomic.Int64   // the things that will yet happen, such as a late answer
}

// weather takes one kitchen through the storm and the calm after it, and returns what it did wrong.
func (s *storm) weather(t *testing.T, name string, incidents int) []violation {
	ctx, cancel := context.WithCancel(t.Context())
	w := &site{t: t, ctx: ctx, storm: s, name: name, strikes: make(chan struct{}, 1)}
	w.kitchen = randomKitchen(w.dice("kitchen"), incidents)
	stop := sync.OnceFunc(func() { cancel(); w.running.Wait() })
	defer stop()

	shop := newShop(w)
	w.start(shop, newBot(w))
	staff := newStaff(w)

	w.isStormy.Store(true)
	w.running.Go(staff.watch)
	d := w.dice("mischief")
	staff.report(func() { // mischief keeps pace with the work, or it would leave none undisturbed
		w.later(d.between(0, 4*time.Second), shop.meddle)
		if d.percent(20) {
			w.later(d.between(0, 4*time.Second), func() { w.killAtRandom(d) })
		}
		if d.percent(45) {
			select {
			case w.strikes <- struct{}{}:
			default:
			}
		}
	})
	w.isStormy.Store(false)

	outcome := staff.awaitOutcome()
	stop()
	r := w.journal.record
	r.Kitchen, r.Outcome = w.kitchen, outcome
	for _, p := range w.processes {
		r.Crashes = append(r.Crashes, p.crashes...)
	}
	text, err := json.MarshalIndent(r, "", " ")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(w.path("record.json"), text, 0o600))
	r.addTo(s.tally)
	return r.check()
}

func (w *site) dice(purpose string) *dice { return newDice(w.name + " " + purpose) }
func (w *site) path(name string) string   { return filepath.Join(w.storm.dir, w.name, name) }
func (w *site) count(f figure)            { w.storm.tally.count(f) }

// draw returns a fault only while it is stormy.
func (w *site) draw(d *dice, table []odds) figure {
	if !w.isStormy.Load() {
		return ""
	}
	return d.draw(table)
}

// later does something after a while. The outcome is not read until it has been done.
func (w *site) later(wait time.Duration, do func()) {
	w.pending.Add(1)
	go func() {
		defer w.pending.Add(-1)
		if pause(w.ctx, wait) {
			do()
		}
	}()
}

func (w *site) start(shop *shop, bot *bot) {
	require.NoError(w.t, os.CopyFS(w.path("files"), w.kitchen.files()))
	database, err := w.storm.ground.newDatabase(w.ctx, strings.ReplaceAll(w.name, "-", "_"))
	require.NoError(w.t, err)
	said, err := w.storm.ground.migrate(w.ctx, database)
	require.NoError(w.t, err, string(said))

	role := func(name, ready string, args ...string) *process {
		p := &process{binary: w.storm.binary, log: w.path(name + ".log"), ready: regexp.MustCompile(ready)}
		reach := func(at boundary) bool { return w.killAt(p, at) }
		p.args = slices.Concat(args, shop.flags(name, reach), bot.flags(reach), []string{
			"--public-url", publicURL, "--secret-key", strings.Repeat("5a", 32),
			"--database-url", tapPostgres(w.t, database, w.path(name), reach), "--temporal-address", tapTemporal(w.t, w.storm.ground, reach),
		})
		w.processes = append(w.processes, p)
		return p
	}
	w.gateway = role("gateway", `served at http://(\S+)\.`, "serve", "gateway", "--listen", "127.0.0.1:0",
		"--kitchen", w.path("files"), "--owner-password", ownerPassword, "--agent-token", agentToken)
	role("worker-1", "is running", "serve", "worker")
	role("worker-2", "is running", "serve", "worker")
	w.api = newClient(w)
	for _, p := range w.processes {
		w.running.Go(func() { p.keepAlive(w.ctx, w.dice(filepath.Base(p.log))) })
	}
	_, isReady := w.api.insist(request{path: "/readyz"})
	require.True(w.t, isReady, "the gateway did not start")
}

func (w *site) killAt(p *process, at boundary) (killed bool) {
	if !w.isStormy.Load() {
		return false
	}
	isDue, isOverdue := w.storm.tally.cross(at)
	if isDue && !isOverdue {
		select {
		case <-w.strikes:
		default:
			return false
		}
	}
	killed = isDue && p.kill()
	if killed {
		w.storm.tally.strike(at)
	}
	return killed
}

func (w *site) killAtRandom(d *dice) {
	if w.isStormy.Load() && oneOf(d, w.processes...).kill() {
		w.count(killedAtRandom)
	}
}
