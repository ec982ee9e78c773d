package stories_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/app"
)

// storiesOnTemporal take the workflows down every path that a story can.
var storiesOnTemporal = []string{
	"check-02-order-changed",     // a second plan
	"customer-is-silent",         // a question's deadline
	"forged-signals",             // signals that mean nothing, and a workflow that fails
	"goods-turn-up",              // a recheck closes a question
	"newcomer-to-a-settled-case", // a workflow that has ended starts again
	"other-words",                // a prompt
	"plan-unconfirmed",           // a plan's deadline
	"raspberries-missing",        // a report that needs clarifying
	"telegram-falters",           // a message is retried
	"withdrawn",                  // a notice
	"write-lands-late",           // a write stays uncertain
	"write-retried",              // a write is verified
	"yes-while-no-worker-runs",   // a worker restarts
}

// TestScenarios plays each folder of fixtures/scenarios, whose README describes the language.
func TestScenarios(t *testing.T) {
	t.Parallel()
	scripts, err := filepath.Glob(fixtures + "/scenarios/*/story.txt")
	require.NoError(t, err)
	require.NotEmpty(t, scripts)
	for _, name := range storiesOnTemporal {
		require.DirExists(t, filepath.Join(fixtures, "scenarios", name))
	}
	for _, script := range scripts {
		folder := filepath.Dir(script)
		t.Run(filepath.Base(folder), func(t *testing.T) {
			lines := readScript(t, os.DirFS(folder))
			base, ok := strings.CutPrefix(lines[0].text, "kitchen ")
			require.True(t, ok, "a story begins by naming its kitchen")
			require.Equal(t, "expect", lines[len(lines)-1].text, "a story ends with what it expects")

			if slices.ContainsFunc(lines, func(l line) bool { return l.text == forgeSignals }) {
				skipIfShort(t, "Temporal")
			}
			var adjust []func(*app.Config)
			if slices.Contains(storiesOnTemporal, filepath.Base(folder)) {
				adjust = append(adjust, onTemporal)
			}

			w := newWorld(t, overlay(t, os.DirFS(filepath.Join(fixtures, base)), os.DirFS(folder)), adjust...)
			for _, line := range lines[1:] {
				t.Logf("story.txt:%d: %s", line.number, line.text)
				w.play(line)
			}
			w.audit()
		})
	}
}
