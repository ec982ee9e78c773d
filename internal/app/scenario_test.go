package app_test

import (
	"bytes"
	"encoding/csv"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
)

const fixtures = "../../fixtures"

// TestScenarios plays each folder of fixtures/scenarios, whose README describes the language.
func TestScenarios(t *testing.T) {
	t.Parallel()
	scripts, err := filepath.Glob(fixtures + "/scenarios/*/story.txt")
	require.NoError(t, err)
	require.NotEmpty(t, scripts)
	for _, script := range scripts {
		folder := filepath.Dir(script)
		t.Run(filepath.Base(folder), func(t *testing.T) {
			lines := readScript(t, os.DirFS(folder))
			base, ok := strings.CutPrefix(lines[0].text, "kitchen ")
			require.True(t, ok, "a story begins by naming its kitchen")
			require.Equal(t, "expect", lines[len(lines)-1].text, "a story ends with what it expects")

			w := newWorld(t, overlay(t, os.DirFS(filepath.Join(fixtures, base)), os.DirFS(folder)))
			for _, line := range lines[1:] {
				t.Logf("story.txt:%d: %s", line.number, line.text)
				w.play(line)
			}
			w.audit()
		})
	}
}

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

// overlay returns a kitchen in which a scenario's own tables replace the base's, and its more_ tables add rows to them.
func overlay(t *testing.T, folders ...fs.FS) fs.FS {
	t.Helper()
	kitchen := fstest.MapFS{}
	for _, folder := range folders {
		files, err := fs.Glob(folder, "*.csv")
		require.NoError(t, err)
		for _, name := range files {
			data, err := fs.ReadFile(folder, name)
			require.NoError(t, err)
			if table, isMore := strings.CutPrefix(name, "more_"); isMore {
				name, data = table, appendRows(t, kitchen[table].Data, data)
			}
			kitchen[name] = &fstest.MapFile{Data: data}
		}
	}
	return kitchen
}

func appendRows(t *testing.T, tables ...[]byte) []byte {
	t.Helper()
	var header []string
	var rows []map[string]string
	for _, table := range tables {
		records, err := csv.NewReader(bytes.NewReader(table)).ReadAll()
		require.NoError(t, err)
		for _, record := range records[1:] {
			row := map[string]string{}
			for i, column := range records[0] {
				if row[column] = record[i]; !slices.Contains(header, column) {
					header = append(header, column)
				}
			}
			rows = append(rows, row)
		}
	}
	records := [][]string{header}
	for _, row := range rows {
		record := make([]string, len(header))
		for i, column := range header {
			record[i] = row[column]
		}
		records = append(records, record)
	}
	var joined bytes.Buffer
	require.NoError(t, csv.NewWriter(&joined).WriteAll(records))
	return joined.Bytes()
}
