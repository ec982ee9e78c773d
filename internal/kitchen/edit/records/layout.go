package records

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/edit/merge"
	"github.com/promisepatch/promisepatch/internal/kitchen/files"
	"github.com/promisepatch/promisepatch/internal/store/pgtext"
	"github.com/promisepatch/promisepatch/internal/text/names"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// A layout says which cells a card has. Its rows may be in its own table, and then each repeats the fields.
type layout struct {
	kind    Kind
	fields  []string
	child   files.TableName
	columns []string
}

var layouts = func() map[Kind]layout {
	all := map[Kind]layout{}
	add := func(kind Kind, fields string, child files.TableName, columns string) {
		all[kind] = layout{kind, strings.Fields(fields), child, strings.Fields(columns)}
	}
	add(files.Orders, "order customer due phone email notes customer_id state", files.Orders, "line item sku quantity made_as")
	add(files.Deliveries, "delivery supplier due", files.Deliveries, "ingredient quantity unit due")
	add(files.Customers, "customer id telegram email phone", files.Preferences, "rule ingredient substitute order")
	add(files.Recipes, "recipe sku aliases equipment lead_time duration yield yield_unit produced diets", files.RecipeLines, "ingredient quantity unit")
	add(files.Ingredients, "ingredient unit allergens suits aliases on_hand", files.Units, "unit equals")
	add(files.Swaps, "recipe instead_of use visible becomes ratio first", "", "")
	add(files.Items, "item recipe needs_nothing", "", "")
	add(files.Equipment, "equipment alternatives aliases capacity", "", "")
	var settings []string
	for _, r := range (files.Loaded{}).Tables()[files.Settings] {
		settings = append(settings, r[0])
	}
	add(files.Settings, strings.Join(settings, " "), "", "")
	return all
}()

const mostRows, longestCell, longestNotes = 1000, 500, 20_000

// check trims an edit, and refuses what no table could hold.
func (l layout) check(e *Edit) (err error) {
	tidy := func(typed Fields, known []string, path string) (Fields, error) {
		fields := Fields{}
		for _, column := range slices.Sorted(maps.Keys(typed)) {
			longest, text := longestCell, strings.TrimSpace(strings.ReplaceAll(typed[column], "\r\n", "\n"))
			if column == "notes" {
				longest = longestNotes
			}
			switch {
			case !slices.Contains(known, column):
				return nil, invalid(path, "There is no field %q here. There are %s.", column, cmp.Or(names.Join(known, "and"), "none"))
			case !pgtext.Valid(text):
				return nil, invalid(path+"."+column, "The text has characters in it that cannot be stored.")
			case utf8.RuneCountInString(text) > longest:
				return nil, invalid(path+"."+column, "The text is longer than %d characters.", longest)
			case text != "":
				fields[column] = text
			}
		}
		return fields, nil
	}
	if len(e.Rows) > mostRows {
		return invalid("rows", "A record has at most %d rows.", mostRows)
	}
	e.Fields, err = tidy(e.Fields, l.fields, "fields")
	e.Rows = slices.Clone(e.Rows)
	for i := 0; err == nil && i < len(e.Rows); i++ {
		e.Rows[i], err = tidy(e.Rows[i], l.columns, fmt.Sprint("rows.", i))
	}
	return err
}

// ownerOf returns what a record's rows in another table begin with.
func (l layout) ownerOf(head files.Row) string { return cmp.Or(l.kind.Cell(head, "id"), head[0]) }

func (l layout) isRowOf(head, r files.Row) bool {
	return engine.Fold(r[0]) == engine.Fold(l.ownerOf(head))
}

// card reads the record that begins with a row.
func (l layout) card(tables files.Tables, head files.Row, key string) Card {
	pick := func(table files.TableName, r files.Row, columns []string) Fields {
		fields := Fields{}
		for _, column := range columns {
			if text := table.Cell(r, column); text != "" && column != "on_hand" { // stock moves by itself, and has its own page
				fields[column] = text
			}
		}
		return fields
	}
	c := Card{Key: key, Title: merge.Name(l.kind, head), Edit: Edit{Fields: pick(l.kind, head, l.fields)}}
	for _, r := range tables[l.child] {
		if l.isRowOf(head, r) {
			c.Rows = append(c.Rows, pick(l.child, r, l.columns))
		}
	}
	if l.kind == files.Deliveries {
		c.Title = "Delivery " + head[0]
		for _, row := range c.Rows {
			maps.DeleteFunc(row, func(column, text string) bool { return column == "due" && text == c.Fields["due"] })
		}
	}
	c.Seen = digestOf(c)
	return c
}

// A sheaf is a kitchen's tables with an edit put among them.
type sheaf struct {
	files.Tables
	paths map[place]string // where in the edit each of its rows came from
}

type place struct {
	table files.TableName
	row   int
}

// put returns the tables with an edit in the place of the record that begins with old. Either may be nil.
func (l layout) put(tables files.Tables, old files.Row, e *Edit) sheaf {
	s := sheaf{maps.Clone(tables), map[place]string{}}
	replace := func(table files.TableName, isOld func(files.Row) bool, rows []files.Row, paths []string) {
		at := len(tables[table])
		if old != nil {
			if found := slices.IndexFunc(tables[table], isOld); found >= 0 {
				at = found
			}
			s.Tables[table] = slices.DeleteFunc(slices.Clone(tables[table]), isOld)
		}
		if e != nil && e.Fields["first"] != "" {
			at = 0
		}
		s.Tables[table] = slices.Insert(slices.Clone(s.Tables[table]), at, rows...)
		for i, path := range paths {
			s.paths[place{table, at + i + 1}] = path
		}
	}
	var heads, rows []files.Row
	var paths []string
	if e != nil {
		heads = []files.Row{l.kind.Row(e.Fields)}
		for i, typed := range e.Rows {
			if len(typed) == 0 {
				continue
			}
			cells := maps.Clone(e.Fields)
			if l.child != l.kind {
				cells = Fields{l.child.Columns()[0]: l.ownerOf(heads[0])}
			}
			maps.Copy(cells, typed)
			rows, paths = append(rows, l.child.Row(cells)), append(paths, fmt.Sprint("rows.", i))
		}
	}
	if l.child != l.kind {
		replace(l.kind, func(r files.Row) bool { return slices.Equal(r, old) }, heads, slices.Repeat([]string{"fields"}, len(heads)))
	}
	if l.child != "" {
		replace(l.child, func(r files.Row) bool { return l.isRowOf(old, r) }, rows, paths)
	}
	return s
}

// read returns the kitchen that a sheaf describes, and the warnings about the edit. It lays a problem at its field's door.
func (l layout) read(s sheaf, now time.Time) (files.Loaded, []string, error) {
	loaded, err := files.Read(files.Source{Base: s.Tables, Now: now})
	problems, isRefused := errors.AsType[files.Problems](err)
	if !isRefused {
		var warnings []string
		for _, w := range loaded.Warnings {
			if s.paths[place{w.Own, w.Row}] != "" {
				warnings = append(warnings, w.Message)
			}
		}
		return loaded, warnings, err
	}
	var first *problem.Error
	for _, p := range problems {
		path := s.paths[place{p.Own, p.Row}]
		switch {
		case path == "":
			continue
		case l.kind == files.Settings:
			p.Column = s.Tables[files.Settings][p.Row-1][0]
		case l.child == l.kind && slices.Contains(l.fields, p.Column):
			path = "fields"
		}
		refusal := problem.New(problem.Invalid, "bad_record", "%s", forAForm.Replace(p.Message)).In(path + "." + p.Column)
		if first == nil || refusal.Field < first.Field {
			first = refusal
		}
	}
	if first != nil {
		return loaded, nil, first
	}
	others, _ := errors.AsType[files.Problems](merge.Explain(err, s.Tables))
	return loaded, nil, problem.New(problem.Conflict, "record_in_use", "%s", others[0].Message)
}

var forAForm = strings.NewReplacer("the cell is blank; fill it in, or delete the row", "fill this in", "the cell is blank", "this is blank")

// keepTimes puts back the seconds, and the offset, of a time that a browser's picker has sent back unchanged.
func keepTimes(was Card, e *Edit, zone *time.Location) {
	keep := func(old, typed Fields) {
		if t, err := time.Parse(time.RFC3339, old["due"]); err == nil && t.In(zone).Format("2006-01-02T15:04") == typed["due"] {
			typed["due"] = old["due"]
		}
	}
	keep(was.Fields, e.Fields)
	for i := range min(len(was.Rows), len(e.Rows)) {
		keep(was.Rows[i], e.Rows[i])
	}
}

// clone returns an edit that can be changed, and nil for nil, since a transaction may run again.
func (e *Edit) clone() *Edit {
	if e == nil {
		return nil
	}
	c := Edit{Seen: e.Seen, Fields: maps.Clone(e.Fields)}
	for _, row := range e.Rows {
		c.Rows = append(c.Rows, maps.Clone(row))
	}
	return &c
}

func (e *Edit) hasRows() bool {
	return slices.ContainsFunc(e.Rows, func(row Fields) bool { return len(row) > 0 })
}
