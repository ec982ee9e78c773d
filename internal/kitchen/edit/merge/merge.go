// Package merge works out what a kitchen's files change in the kitchen that is running.
//
// A file is a picture of the past: since it was last imported or exported, stock has moved and staff
// have made edits. So each thing is compared three ways, with how it stood then. What only the file has
// changed is taken, what only the kitchen has changed is kept, and where both have, the owner chooses.
// It is pure, and works on tables as [files.Loaded.Tables] writes them.
package merge

import (
	"cmp"
	"slices"
	"time"

	"github.com/promisepatch/promisepatch/internal/kitchen/files"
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
	Here, Files files.Tables
	FromShop    func(key string) bool // whether an order is in a shop's export; nil if none is
	Baselines   Baselines
	Choose      func(Topic) Side // settles a clash
	Zone        *time.Location   // in which changes say their times
}

// A Result is the merged kitchen, and how each difference was dealt with. Each leads from the kitchen to the file.
type Result struct {
	Tables  files.Tables
	Changes []Change  // made only in the file, and taken
	Clashes []Change  // made on both sides, and settled by choice
	Kept    []Change  // made only in the kitchen, so the file's is not taken
	Next    Baselines // those that are to be replaced once this is imported
}

// Merge merges each table that the files hold. The others stay as they are.
func Merge(r Request) Result {
	result := Result{Tables: files.Tables{}, Next: Baselines{}}
	var all []merging
	leaning := 0
	for _, table := range files.TableNames() {
		rows, isGiven := r.Files[table]
		if result.Tables[table] = r.Here[table]; isGiven {
			m := merging{Request: r, Result: &result, table: table, here: entriesOf(table, r.Here[table]), file: entriesOf(table, rows)}
			m.survey()
			all, leaning = append(all, m), leaning+m.leaning
		}
	}
	for _, m := range all {
		// A tie goes to the owner's own files, against which more of the kitchen counts as its own.
		if m.lineage = Own; cmp.Or(m.leaning, leaning) > 0 {
			m.lineage = Exported
		}
		result.Tables[m.table] = m.run()
	}
	return result
}

// Diff returns every difference between two kitchens.
func Diff(was, now files.Tables, zone *time.Location) (changes []Change) {
	for _, table := range files.TableNames() {
		r := Request{
			Here: files.Tables{table: was[table]}, Files: files.Tables{table: now[table]}, Zone: zone,
			Baselines: Remember(Own, files.Tables{table: was[table]}),
		}
		changes = append(changes, Merge(r).Changes...)
	}
	return changes
}

type merging struct {
	Request
	*Result
	table      files.TableName
	here, file entries
	sold, rest Baseline // the files' entries that are from a shop, and the others
	leaning    int      // how much nearer the rest is to the last export than to the owner's own files
	lineage    Lineage  // of the rest
}

func (m *merging) isFromShop(key string) bool {
	return m.table == files.Orders && m.FromShop != nil && m.FromShop(key)
}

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
	if isPartial(m.table) {
		for _, key := range m.here.keys {
			if key = digest(key); next[key] == nil && m.Baselines[slot][key] != nil {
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
	} else if m.table == files.Orders {
		lineages = append(lineages, Shop)
	}
	for _, lineage := range lineages {
		if p := m.Baselines[Slot{m.table, lineage}][digest(key)]; p != nil {
			return p
		}
	}
	return nil
}

func (m *merging) run() (rows []files.Row) {
	if m.remember(m.lineage, m.rest); len(m.sold) > 0 {
		m.remember(Shop, m.sold)
	}
	first, second := m.here, m.file
	if m.table == files.Swaps && !slices.Equal(m.Baselines[Slot{m.table, m.lineage}][orderKey], m.file.order()) { // the order of swaps is one of preference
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

// isPartial holds for the tables of which a file has only some rows: an export of orders covers some
// days, and a setting that is left out is not unset.
func isPartial(table files.TableName) bool {
	return table == files.Orders || table == files.Settings
}

func (m *merging) entry(key string) []files.Row {
	here, file := m.here.byKey[key], m.file.byKey[key]
	if file == nil && isPartial(m.table) {
		return here
	}
	ours, theirs := partsOf(m.table, here), partsOf(m.table, file)
	if slices.Equal(ours, theirs) {
		return here
	}
	base := m.base(key)
	if m.table == files.Orders && here != nil {
		return m.order(here, file, ours, theirs, base)
	}
	if byCell[m.table] && len(here) == 1 && len(file) == 1 && len(base) != 1 {
		return []files.Row{m.cells(here[0], file[0], ours, theirs, base)}
	}
	isUnread := here == nil && m.table == files.Orders // no order is ever removed here
	if m.settle(changeOf(m.table, here, file, m.Zone), !base.is(ours) && !isUnread, !base.is(theirs)) == File {
		return file
	}
	return here
}

func (m *merging) cells(here, file files.Row, ours, theirs []string, base parts) files.Row {
	row, from := m.table.Row(nil), make([]files.Row, len(ours))
	for i, column := range m.table.Columns() {
		if from[i] = here; ours[i] != theirs[i] {
			c := Change{Topic: topicOf(m.table, column), Kind: Changed, Name: Name(m.table, here), Key: Key(m.table, here), Column: column, Was: ours[i], Now: theirs[i]}
			if m.settle(c, !base.has(i, ours[i]), !base.has(i, theirs[i])) == File {
				from[i] = file
			}
		}
		row[i] = m.table.Cell(from[i], column)
	}
	for i, column := range m.table.Columns() { // an amount keeps the unit of the side that it came from
		if unitOf(m.table, from[i]) != unitOf(m.table, row) {
			row[i] = WithUnit(m.table, from[i], column)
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
