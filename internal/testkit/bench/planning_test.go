package bench_test

import (
	"encoding/csv"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/intake"
	"github.com/promisepatch/promisepatch/internal/kitchen/files"
	"github.com/promisepatch/promisepatch/internal/testkit/bench"
	"github.com/promisepatch/promisepatch/internal/testkit/rig"
)

// laps are the times that one thing took.
type laps []time.Duration

func (l *laps) time(do func()) {
	began := time.Now()
	do()
	*l = append(*l, time.Since(began))
}

func (l laps) ms() float64 { return slices.Sorted(slices.Values(l))[len(l)/2].Seconds() * 1000 } // the median

// report gives a time, and how many times its yardstick that is.
func report(b *testing.B, name string, ms, yardstick float64) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ms, name+"-ms")
	b.ReportMetric(ms/yardstick, name+"-ratio")
}

// planner returns a function that applies the facts and plans.
func planner(t testing.TB, c bench.Commissary) func() engine.Plan {
	now := time.Now().Truncate(time.Second)
	files, err := files.Load(c.Files(), now)
	require.NoError(t, err)
	k := files.Kitchen
	facts, err := intake.ParseFacts([]byte(bench.NoRaspberries), k, now)
	require.NoError(t, err)
	return func() engine.Plan {
		after, impact, err := k.Apply(facts, now)
		require.NoError(t, err)
		plan, err := after.Plan(engine.Request{Impact: impact, Now: now})
		require.NoError(t, err)
		require.Len(t, plan.Orders, c.Orders/10)
		return plan
	}
}

func TestTheCommissaryHasItsShape(t *testing.T) {
	for isScarce, fixable := range map[bool]float64{false: 720, true: 400} {
		verdicts := map[engine.Verdict]int{}
		for _, p := range planner(t, bench.Commissary{Orders: 10_000, IsScarce: isScarce, Tarts: 2})().Orders {
			verdicts[p.Verdict]++
		}
		assert.InDelta(t, fixable/2, verdicts[engine.Auto], 40)
		assert.InDelta(t, fixable/2, verdicts[engine.Ask], 40)
	}
}

func eachSubstitute(b *testing.B, run func(b *testing.B, isScarce bool)) {
	b.Run("plenty", func(b *testing.B) { run(b, false) })
	b.Run("scarce", func(b *testing.B) { run(b, true) })
}

// BenchmarkEngine plans 100,000 orders on one core. The target is 20 times the time for 10,000.
func BenchmarkEngine(b *testing.B) {
	eachSubstitute(b, func(b *testing.B, isScarce bool) {
		planSmall, planLarge := planner(b, bench.Commissary{Orders: 10_000, IsScarce: isScarce}), planner(b, bench.Commissary{Orders: 100_000, IsScarce: isScarce})
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		var small, large laps
		for b.Loop() {
			runtime.GC()
			small.time(func() { planSmall() })
			runtime.GC()
			large.time(func() { planLarge() })
		}
		b.ReportMetric(small.ms(), "10k-ms")
		report(b, "100k", large.ms(), small.ms())
	})
}

// BenchmarkPlanCommand's targets are 8 times what ReadAll needs for the same files, start-up aside, and 1 GB.
// ReadAll is timed in a process of its own, as plan is, and also "warm", in this one, which has its memory already.
func BenchmarkPlanCommand(b *testing.B) {
	binary := rig.Build(b)
	eachSubstitute(b, func(b *testing.B, isScarce bool) {
		folder, facts := b.TempDir(), filepath.Join(b.TempDir(), "facts.json")
		require.NoError(b, os.CopyFS(folder, bench.Commissary{Orders: 100_000, IsScarce: isScarce}.Files()))
		require.NoError(b, os.WriteFile(facts, []byte(`{"facts": `+bench.NoRaspberries+"}"), 0o600))
		var (
			warm, reading, readingNothing, starting, planning laps
			peak                                              int64
		)
		run := func(args ...string) {
			command := exec.CommandContext(b.Context(), binary, args...)
			require.NoError(b, command.Run())
			peak = max(peak, command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
		}
		read := func(folder string) {
			command := exec.CommandContext(b.Context(), os.Args[0])
			command.Env = append(os.Environ(), readAllIn+"="+folder)
			require.NoError(b, command.Run())
		}
		for b.Loop() {
			warm.time(func() { require.NoError(b, readAll(folder)) })
			runtime.GC()
			readingNothing.time(func() { read(filepath.Dir(facts)) })
			reading.time(func() { read(folder) })
			starting.time(func() { run("version") })
			planning.time(func() { run("plan", folder, "--facts", facts, "--json") })
		}
		b.ReportMetric(reading.ms()-readingNothing.ms(), "readall-ms")
		b.ReportMetric((planning.ms()-starting.ms())/warm.ms(), "warm-ratio")
		b.ReportMetric(starting.ms(), "startup-ms")
		b.ReportMetric(float64(peak)/map[bool]float64{false: 1e3, true: 1e6}[runtime.GOOS == "darwin"], "peak-MB")
		report(b, "plan", planning.ms()-starting.ms(), reading.ms()-readingNothing.ms())
	})
}

// readAllIn makes this test binary a program that only reads a folder's files.
const readAllIn = "BE_READALL_IN"

func TestMain(m *testing.M) {
	folder, isReader := os.LookupEnv(readAllIn)
	if !isReader {
		os.Exit(m.Run())
	}
	if err := readAll(folder); err != nil {
		log.Fatal(err)
	}
}

func readAll(folder string) error {
	paths, err := filepath.Glob(folder + "/*.csv")
	tables := make([][][]string, len(paths))
	for i := 0; err == nil && i < len(paths); i++ {
		var file *os.File
		file, err = os.Open(paths[i])
		if err == nil {
			tables[i], err = csv.NewReader(file).ReadAll()
			err = errors.Join(err, file.Close())
		}
	}
	return err
}
