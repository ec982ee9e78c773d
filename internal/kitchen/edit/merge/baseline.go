package merge

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/promisepatch/promisepatch/internal/kitchen/files"
)

// A Lineage is where a file began. Each is compared with its own forerunner, because what one has
// brought in, another has never heard of.
type Lineage string

// The lineages.
const (
	Own      Lineage = "own"      // the owner's own files
	Exported Lineage = "exported" // a workbook that we wrote
	Shop     Lineage = "shop"     // a shop's exports
)

// A Slot names a baseline.
type Slot struct {
	Table   files.TableName
	Lineage Lineage
}

// Baselines holds how each table stood when a file of each lineage was last read or written.
type Baselines map[Slot]Baseline

// A Baseline is how one table stood. It is stored, and holds only digests, so it keeps nobody's details.
type Baseline map[string]parts

// parts are the digests of an entry's parts, and none for an entry that was not there.
type parts []string

const orderKey = "order"

// Remember returns the baseline of each table.
func Remember(lineage Lineage, tables files.Tables) Baselines {
	all := Baselines{}
	for table, rows := range tables {
		all[Slot{table, lineage}] = entriesOf(table, rows).baseline()
	}
	return all
}

func (e entries) baseline() Baseline {
	b := make(Baseline, len(e.keys))
	for key, rows := range e.byKey {
		texts := partsOf(e.table, rows)
		for i := range texts {
			texts[i] = digest(texts[i])
		}
		b[digest(key)] = texts
	}
	if e.table == files.Swaps {
		b[orderKey] = e.order()
	}
	return b
}

func (e entries) order() parts { return parts{digest(strings.Join(e.keys, "\x1e"))} }

func (b Baseline) distance(other Baseline) (differing int) {
	for key, p := range b {
		if !slices.Equal(p, other[key]) {
			differing++
		}
	}
	for key := range other {
		if b[key] == nil {
			differing++
		}
	}
	return differing
}

func (p parts) has(i int, text string) bool {
	return i < len(p) && p[i] == digest(text) || i >= len(p) && p != nil && text == ""
}

func (p parts) is(texts []string) bool {
	for i, text := range texts {
		if !p.has(i, text) {
			return false
		}
	}
	return len(p) <= len(texts)
}

func digest(text string) string {
	if text == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(text))
	return base64.RawStdEncoding.EncodeToString(sum[:9])
}
