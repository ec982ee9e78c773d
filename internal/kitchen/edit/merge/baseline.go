package merge

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/table"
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
	Table   table.Name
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
func Remember(lineage Lineage, tables table.Tables) Baselines {
	all := Baselines{}
	for tableName, rows := range tables {
		all[Slot{tableName, lineage}] = entriesOf(tableName, rows).baseline()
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
	if e.table == table.Swaps {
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

// Key returns what tells a row's subject from the others of its table.
func Key(tableName table.Name, r table.Row) string {
	key, columns := []string{cmp.Or(tableName.Cell(r, "id"), r[0])}, tableName.Columns()
	for i := range columns {
		if columns[i].Key {
			key = append(key, r.At(i))
		}
	}
	return engine.Fold(strings.Join(key, "\x1f"))
}

// entries are a table's rows, by what they are about.
type entries struct {
	table table.Name
	keys  []string
	byKey map[string][]table.Row
}

func entriesOf(tableName table.Name, rows []table.Row) entries {
	e := entries{table: tableName, byKey: make(map[string][]table.Row, len(rows))}
	for _, r := range rows {
		key := Key(tableName, r)
		if e.byKey[key] == nil {
			e.keys = append(e.keys, key)
		}
		e.byKey[key] = append(e.byKey[key], r)
	}
	return e
}

func (e entries) among(others entries) []string {
	return slices.DeleteFunc(slices.Clone(e.keys), func(key string) bool { return others.byKey[key] == nil })
}

// partsOf returns the parts of an entry that are compared, each by itself.
func partsOf(tableName table.Name, rows []table.Row) (texts []string) {
	if len(rows) > 0 && tableName == table.Orders {
		return partsOfOrder(rows)
	}
	if len(rows) == 1 && tableName.Describe().MergedByCell {
		for i := range tableName.Columns() {
			texts = append(texts, tableName.WithUnit(rows[0], i))
		}
		return texts
	}
	for _, r := range rows {
		texts = append(texts, strings.TrimRight(strings.Join(r, "\x1f"), "\x1f")) // so that a new column changes nothing
	}
	slices.Sort(texts)
	if len(texts) > 1 {
		return []string{strings.Join(texts, "\x1e")}
	}
	return texts
}
