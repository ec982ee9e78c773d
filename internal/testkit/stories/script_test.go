package stories_test

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
)

// A story is read and played here. steps_test.go has its steps, and effects_test.go what `expect` compares.

// A line is one step of a story, with whatever is indented below it.
type line struct {
	number int
	text   string
	block  []string
}

func readScript(t *testing.T, folder fs.FS) (lines []line) {
	t.Helper()
	script, err := fs.ReadFile(folder, "story.txt")
	require.NoError(t, err)
	for i, text := range strings.Split(string(script), "\n") {
		switch trimmed := strings.TrimSpace(text); {
		case trimmed == "" || trimmed[0] == '#':
		case text[0] == ' ':
			lines[len(lines)-1].block = append(lines[len(lines)-1].block, trimmed)
		default:
			lines = append(lines, line{number: i + 1, text: trimmed})
		}
	}
	return lines
}

func (w *world) play(l line) {
	if l.text == "expect" {
		w.expect(l.block...)
		return
	}
	for _, step := range steps {
		if args := regexp.MustCompile("^" + step.pattern + "$").FindStringSubmatch(l.text); args != nil {
			step.play(w, args[1:])
			return
		}
	}
	w.Fatal("no such step")
}

// enact plays some steps of a story.
func (w *world) enact(story string) {
	w.Helper()
	for _, l := range readScript(w.T, fstest.MapFS{"story.txt": {Data: []byte(strings.ReplaceAll(story, "\t", ""))}}) {
		w.Log(l.text)
		w.play(l)
	}
}
