package stories_test

import (
	"flag"
	"fmt"
	"os"
	"runtime/debug"
	"strconv"
	"testing"

	"github.com/promisepatch/promisepatch/internal/testkit/pgtest"
)

var allOnTemporal = flag.Bool("temporal", false, "run the cases of every test on real Temporal")

// worldsAtOnce is more than a small machine has cores, since a world is often waiting, and few enough for
// PostgreSQL's connections.
const worldsAtOnce = 8

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // at the default, a fifth of the time goes on collecting
	// This is the flag's default: m.Run parses the command line afterwards.
	if err := flag.Set("test.parallel", strconv.Itoa(worldsAtOnce)); err != nil {
		panic(err)
	}
	os.Exit(pgtest.Main(suite{m}))
}

// A suite stops Temporal after the last test, while its PostgreSQL is still there.
type suite struct{ *testing.M }

func (s suite) Run() int {
	code := s.M.Run()
	if err := stopTemporal(); err != nil {
		fmt.Fprintln(os.Stderr, "stopping Temporal:", err)
		return 1
	}
	return code
}

func skipIfShort(t *testing.T, need string) {
	t.Helper()
	if testing.Short() {
		t.Skip("it needs " + need)
	}
}
