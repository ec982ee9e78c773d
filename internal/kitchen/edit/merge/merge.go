// Package merge works out what a kitchen's files change in the kitchen that is running.
//
// A file is out of date: since it was last imported or exported, stock has moved and staff have
// made edits. So each thing is compared three ways, with how it stood then. What only the file has
// changed is taken, what only the kitchen has changed is kept, and where both have, the owner chooses.
// It is pure, and works on tables as [files.Loaded.Tables] writes them.
package merge

import (
	"cmp"
	"slices"
	"time"

	"github.com/promisepatch/promisepatch/internal/kitchen/table"
)

// A Side is one of the two that are merged.
type Side string

// The sides.
const (
	File    Side = "file"
	Kitchen Side = "kitchen"
)

// A Request is what is to be merged.
type Request struct {
	Here, Files table.Tables
	FromShop    func(key string) bool // whether an order is in a shop's export; nil if none is
	Baselines   Baselines
	Choose      func(Topic) Side // settles a clash
	Zone        *time.Location   // in which changes say their times
}

// A Result is the merged kitchen, and how each difference was dealt with. Each leads from the kitchen to the file.
type Result struct {
	Tables  table.Tables
	Changes []Change  // made only in the file, and taken
	Clashes []Change  // made on both sides, and settled by choice
	Kept    []Change  // made only in the kitchen, so the file's is not taken
	Next    Baselines // those that are to be replaced once this is imported
}

// Merge merges each table that the files hold. The others stay as they are.
func Merge(r Request) Result {
	result := Result{Tables: table.Tables{}, Next: Baselines{}}
	var all []merging
	leaning := 0
	for _, tableName := range table.Names() {
		rows, isGiven := r.Files[tableName]
		result.Tables[tableName] = r.Here[tableName]
		if isGiven {
			m := merging{Request: r, Result: &result, table: tableName, here: entriesOf(tableName, r.Here[tableName]), file: entriesOf(tableName, rows)}
			m.survey()
			all, leaning = append(all, m), leaning+m.leaning
		}
	}
	for _, m := range all {
		// A tie goes to the owner's own files, against which more of the kitchen counts as its own.
		m.lineage = Own
		if cmp.Or(m.leaning, leaning) > 0 {
			m.lineage = Exported
		}
		result.Tables[m.table] = m.run()
	}
	return result
}

// Diff returns every difference between two kitchens.
func Diff(was, now table.Tables, zone *time.Location) (changes []Change) {
	for _, tableName := range table.Names() {
		r := Request{
			Here: table.Tables{tableName: was[tableName]}, Files: table.Tables{tableName: now[tableName]}, Zone: zone,
			Baselines: Remember(Own, table.Tables{tableName: was[tableName]}),
		}
		changes = append(changes, Merge(r).Changes...)
	}
	return changes
}

type merging struct {
	Request
	*Result
	table      table.Name
	here, file entries
	sold, rest Baseline // the files' entries that are from a shop, and the others
	leaning    int      // how much nearer the rest is to the last export than to the owner's own files
	lineage    Lineage  // of the rest
}

func (m *merging) isFromShop(key string) bool {
	return m.table == table.Orders && m.FromShop != nil && m.FromShop(key)
}

// survey splits the file's entries into a shop's and the rest, and measures which baseline the rest is nearer to.
func (m *merging) survey() {
	m.sold, m.rest = Baseline{}, m.file.baseline()
	for _, key := range m.file.keys {
		if m.isFromShop(key) {
			key = digest(key)
			m.sold[key] = m.rest[key]
			delete(m.rest, key)
		}
	}
	if exported, ok := m.Baselines[Slot{m.table, Exported}]; ok {
		m.leaning = m.Baselines[Slot{m.table, Own}].distance(m.rest) - exported.distance(m.rest)
	}
}

// remember keeps what is known of the entries that a partial table leaves out.
func (m *merging) remember(lineage Lineage, next Baseline) {
	slot := Slot{m.table, lineage}
	if m.table.Describe().Partial {
		for _, key := range m.here.keys {
			key = digest(key)
			if next[key] == nil && m.Baselines[slot][key] != nil {
				next[key] = m.Baselines[slot][key]
			}
		}
	}
	m.Next[slot] = next
}

// base returns how an entry stood in the file's forerunner. One that it lacked may have come by another way.
func (m *merging) base(key string) parts {
	lineages := []Lineage{m.lineage}
	if m.isFromShop(key) {
		lineages = []Lineage{Shop, Own}
	} else if m.table == table.Orders {
		lineages = append(lineages, Shop)
	}
	for _, lineage := range lineages {
		if p := m.Baselines[Slot{m.table, lineage}][digest(key)]; p != nil {
			return p
		}
	}
	return nil
}

func (m *merging) run() (rows []table.Row) {
	m.remember(m.lineage, m.rest)
	if len(m.sold) > 0 {
		m.remember(Shop, m.sold)
	}
	first, second := m.here, m.file
	if m.table == table.Swaps && !slices.Equal(m.Baselines[Slot{m.table, m.lineage}][orderKey], m.file.order()) { // the order of swaps is one of preference
		first, second = second, first
		if !slices.Equal(m.here.among(m.file), m.file.among(m.here)) {
			m.Changes = append(m.Changes, Change{Topic: Topic(m.table), Kind: Reordered, Name: "Which swap is preferred"})
		}
	}
	for _, key := range first.keys {
		rows = append(rows, m.entry(key)...)
	}
	for _, key := range second.keys {
		if first.byKey[key] == nil {
			rows = append(rows, m.entry(key)...)
		}
	}
	return rows
}

func (m *merging) entry(key string) []table.Row {
	here, file := m.here.byKey[key], m.file.byKey[key]
	if file == nil && m.table.Describe().Partial {
		return here
	}
	ours, theirs := partsOf(m.table, here), partsOf(m.table, file)
	if slices.Equal(ours, theirs) {
		return here
	}
	base := m.base(key)
	if m.table == table.Orders && here != nil {
		return m.order(here, file, ours, theirs, base)
	}
	if m.table.Describe().MergedByCell && len(here) == 1 && len(file) == 1 && len(base) != 1 {
		return []table.Row{m.cells(here[0], file[0], ours, theirs, base)}
	}
	isUnread := here == nil && m.table == table.Orders // no order is ever removed here
	if m.settle(changeOf(m.table, here, file, m.Zone), !base.is(ours) && !isUnread, !base.is(theirs)) == File {
		return file
	}
	return here
}

func (m *merging) cells(here, file table.Row, ours, theirs []string, base parts) table.Row {
	row, from := m.table.Row(nil), make([]table.Row, len(ours))
	for i, column := range m.table.Columns() {
		from[i] = here
		if ours[i] != theirs[i] {
			c := Change{Topic: topicOf(m.table, column), Kind: Changed, Name: Name(m.table, here), Key: Key(m.table, here), Column: column.Name, Was: ours[i], Now: theirs[i]}
			if m.settle(c, !base.has(i, ours[i]), !base.has(i, theirs[i])) == File {
				from[i] = file
			}
		}
		row[i] = from[i].At(i)
	}
	for i := range row { // an amount keeps the unit of the side that it came from
		if m.table.UnitOf(from[i]) != m.table.UnitOf(row) {
			row[i] = m.table.WithUnit(from[i], i)
		}
	}
	return row
}

func (m *merging) settle(c Change, changedHere, changedInFile bool) Side {
	switch {
	case !changedHere:
		m.Changes = append(m.Changes, c)
		return File
	case !changedInFile:
		m.Kept = append(m.Kept, c)
		return Kitchen
	}
	m.Clashes = append(m.Clashes, c)
	return m.Choose(c.Topic)
}
