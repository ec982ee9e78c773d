package intake_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/intake"
	"github.com/promisepatch/promisepatch/internal/kitchen/files"
)

// A morning is an example kitchen at 06:00 on a Thursday, by its own clock.
type morning struct {
	engine.Kitchen
	now time.Time
}

func morningAt(t *testing.T, kitchen string) morning {
	t.Helper()
	given := os.DirFS(filepath.Join("..", "..", "fixtures", kitchen))
	loaded, err := files.Load(given, now)
	require.NoError(t, err)
	zone, err := time.LoadLocation(loaded.Kitchen.Settings.Timezone)
	require.NoError(t, err)
	six := time.Date(2027, 6, 3, 6, 0, 0, 0, zone)
	loaded, err = files.Load(given, six)
	require.NoError(t, err)
	return morning{loaded.Kitchen, six}
}

func (m morning) hear(text string, answers ...string) (facts, question string) {
	got := intake.Read(m.Kitchen, intake.Report{Text: text, Answers: answers}, m.now)
	return briefIn(m.now.Location(), got.Facts), got.Question
}

func TestTheCorpusIsReadWithNoWrongFact(t *testing.T) {
	plain, read, traps := hearAll(t, "testdata/corpus.txt")
	assert.GreaterOrEqual(t, plain+traps, 150)
	assert.GreaterOrEqual(t, 3*traps, plain+traps, "a third are traps")
	assert.GreaterOrEqual(t, 10*read, 9*plain, "90% of the plain ones are read")
}

func TestSpeechOutsideTheCorpusGivesNoWrongFact(t *testing.T) {
	_, read, _ := hearAll(t, "testdata/unseen.txt")
	assert.Positive(t, read)
}

// hearAll fails the test on any wrong fact.
func hearAll(t *testing.T, file string) (plain, read, traps int) {
	t.Helper()
	corpus, err := os.ReadFile(file)
	require.NoError(t, err)
	var m morning
	var kind string
	var wrong int
	for line := range strings.Lines(string(corpus)) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if line[0] == '[' {
			heading := strings.Fields(strings.Trim(line, "[]"))
			m, kind = morningAt(t, heading[0]), heading[1]
			continue
		}
		cells, want := strings.Split(line, " | "), ""
		facts, question := m.hear(cells[0])
		if kind == "trap" {
			require.Len(t, cells, 1, line)
			traps++
		} else {
			require.Contains(t, []int{2, 4}, len(cells), line)
			plain++
		}
		switch {
		case len(cells) == 2:
			want = cells[1]
		case len(cells) == 4 && strings.Contains(question, cells[1]):
			want = cells[3]
			facts, question = m.hear(cells[0], cells[2])
		}
		switch {
		case facts != "" && facts != want:
			wrong++
			t.Errorf("wrong: %s\n\tgot %s", line, facts)
		case facts != "":
			read++
		case kind != "trap":
			t.Logf("not read: %s\n\tasked %s", cells[0], question)
		}
	}
	t.Logf("%d sentences: %d of %d plain ones read, %d traps, %d with a wrong fact", plain+traps, read, plain, traps, wrong)
	return plain, read, traps
}
