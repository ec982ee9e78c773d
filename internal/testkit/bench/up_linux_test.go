package bench_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/testkit/rig"
)

// BenchmarkUp restarts Hollow Oak, and leaves it alone. The targets are 5 s to be ready, and then 400 MB
// and nearly no processor time, PostgreSQL included.
func BenchmarkUp(b *testing.B) {
	binary, data, address := rig.Build(b), filepath.Join(b.TempDir(), "data"), rig.FreeAddress(b)
	var (
		p        *rig.Process
		restarts laps
	)
	start := func() {
		p = rig.Start(b, nil, binary, "up", "--data", data, "--listen", address, "--kitchen", rig.Root(b)+"/fixtures/hollow-oak")
		awaitReady(b, "http://"+address)
	}
	start()
	for b.Loop() {
		p.Stop()
		restarts.time(start)
	}
	const settling, idling = 10 * time.Second, 30 * time.Second
	time.Sleep(settling)
	before, _ := usage(b, p.Process.Pid)
	time.Sleep(idling)
	after, bytes := usage(b, p.Process.Pid)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(restarts.ms(), "restart-ms")
	b.ReportMetric(float64(bytes)/1e6, "idle-MB")
	b.ReportMetric(100*(after-before)/idling.Seconds(), "idle-%core")
}

// usage adds up a process and its descendants. Memory that they share is counted once.
func usage(b *testing.B, pid int) (seconds float64, bytes uint64) {
	all, err := procfs.AllProcs()
	require.NoError(b, err)
	for _, p := range all {
		switch stat, err := p.Stat(); {
		case err != nil: // it has just ended
		case stat.PID == pid:
			memory, _ := p.ProcSMapsRollup() // likewise
			seconds, bytes = seconds+stat.CPUTime()+float64(stat.CUTime+stat.CSTime)/100, bytes+memory.Pss
		case stat.PPID == pid:
			itsSeconds, itsBytes := usage(b, stat.PID)
			seconds, bytes = seconds+itsSeconds, bytes+itsBytes
		}
	}
	return seconds, bytes
}
