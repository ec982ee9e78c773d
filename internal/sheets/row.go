package sheets

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/sheets/cell"
	"github.com/promisepatch/promisepatch/internal/sheets/names"
)

// A row reads its cells by column. Each reader reports what is wrong with the cell, and then
// returns what it does for a blank one.
type row struct {
	*table
	record
}

var formulaErrors = []string{"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#ERROR!"}

func (r row) problem(column, format string, args ...any) Problem {
	p := Problem{File: r.file, Row: r.number, Column: column, Message: fmt.Sprintf(format, args...)}
	if r.isOwn {
		p.Own = r.schema.name
	}
	return p
}

func (r row) fail(column, format string, args ...any) {
	r.loader.problems.add(r.problem(column, format, args...))
}

func (r row) warn(column, format string, args ...any) {
	r.loader.warnings.add(r.problem(column, format, args...))
}

// ok reports err, if there is one, as the cell's problem.
func (r row) ok(column string, err error) bool {
	if err != nil {
		r.fail(column, "%v", err)
	}
	return err == nil
}

func (r row) raw(column string) string {
	if at, present := r.position[column]; present && at < len(r.cells) {
		return r.cells[at]
	}
	return ""
}

func (r row) blank(column string) bool { return r.raw(column) == "" }

func (r row) text(column string) string {
	text := r.raw(column)
	if strings.HasPrefix(text, "#") && slices.Contains(formulaErrors, text) {
		r.fail(column, "the cell holds the spreadsheet error %s; mend its formula, or type the value", text)
		return ""
	}
	return text
}

// need reports each of the columns that is blank, and whether none is.
func (r row) need(columns ...string) bool {
	complete := true
	for _, column := range columns {
		if r.blank(column) {
			r.fail(column, "the cell is blank; fill it in, or delete the row")
			complete = false
		}
	}
	return complete
}

// name returns a cell with its spacing made regular.
func (r row) name(column string) string { return strings.Join(strings.Fields(r.text(column)), " ") }

// rounded matches what a spreadsheet makes of a long number, such as 4.47701E+11.
var rounded = regexp.MustCompile(`^\d(?:[.,]\d+)?[eE]\+\d+$`)

// id reads a cell that a program may have taken for a number, though every digit of it matters.
func (r row) id(column string) string {
	id := strings.Map(plainDigit, r.name(column))
	if strings.Contains(id, "+") && rounded.MatchString(id) {
		r.fail(column, "a spreadsheet has rounded this to %s; format the column as text, and enter it again", id)
		return ""
	}
	if whole, ok := strings.CutSuffix(id, ".0"); ok && strings.Trim(whole, "-0123456789") == "" {
		return whole
	}
	return id
}

// plainDigit undoes the full-width digits of East Asian keyboards.
func plainDigit(c rune) rune {
	if '０' <= c && c <= '９' {
		return c - '０' + '0'
	}
	return c
}

func (r row) list(column string) []string {
	var items []string
	for _, item := range strings.FieldsFunc(r.text(column), func(c rune) bool { return strings.ContainsRune("|,;\n", c) }) {
		if item = strings.Join(strings.Fields(item), " "); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func (r row) yesNo(column string, ifBlank bool) bool {
	switch text := r.text(column); engine.Fold(text) {
	case "yes", "y", "true", "1":
		return true
	case "no", "n", "false", "0":
		return false
	case "":
	default:
		r.fail(column, "'%s' is neither yes nor no; write one of them", text)
	}
	return ifBlank
}

// amount reads a number with its unit, which may be in the cell or in unitColumn. If it is in
// neither, the unit is empty, and the caller takes it for the usual one.
func (r row) amount(column, unitColumn string, usual engine.Unit) (q engine.Quantity, unit engine.Unit, ok bool) {
	text := r.text(column)
	if text == "" {
		return q, "", false
	}
	beside := engine.Unit(r.name(unitColumn))
	q, unit, err := r.notation.AmountIn(text, cmp.Or(beside, usual))
	switch {
	case !r.ok(column, err):
		return q, "", false
	case unit == "":
		unit = beside
	case beside != "" && beside.Canonical() != unit.Canonical():
		r.fail(column, "'%s' disagrees with the %s '%s'; give the unit once", text, unitColumn, beside)
		return q, "", false
	}
	return q, unit, true
}

func (r row) duration(column string) *time.Duration {
	if text := r.text(column); text != "" {
		if d, err := cell.Duration(text); r.ok(column, err) {
			return &d
		}
	}
	return nil
}

func (r row) time(column string) time.Time {
	l, text := r.loader, r.text(column)
	if text == "" {
		return time.Time{}
	}
	t, local, err := l.calendar.TimeIn(text)
	switch {
	case errors.Is(err, cell.ErrDateOrder):
		if !l.badDates {
			l.problems.addCausedBy("date_order in "+r.file, r.problem(column, "%v", err))
		}
	case r.ok(column, err) && local && !l.zoneSet:
		l.zoneSet = true // to say it once
		r.warn(column, "times such as '%s' are read as UTC; set timezone in settings", text)
	}
	return t
}

// choice reads one of a few fixed words, however they are spaced or joined.
func choice[W ~string](r row, column, kind string, words ...W) W {
	text := r.text(column)
	for _, word := range words {
		if squash(string(word)) == squash(text) {
			return word
		}
	}
	if text != "" {
		_, err := names.New(kind, words...).Find(text)
		r.ok(column, err)
	}
	return ""
}

// refer returns the exact name of something that one of the tables in homes defines.
func refer[N ~string](r row, column, text string, index *names.Index[N], homes ...*schema) (N, bool) {
	name, ok := index.Lookup(text)
	if !ok && text != "" && !r.excused(column, text, homes...) {
		_, err := index.Find(strings.Join(strings.Fields(text), " "))
		r.ok(column, err)
	}
	return name, ok
}

// excused reports whether a name is unknown only because its table is unreadable or absent. That
// is one problem, however many rows it affects.
func (r row) excused(column, text string, homes ...*schema) bool {
	l := r.loader
	if slices.ContainsFunc(homes, func(s *schema) bool { return l.tables[s] != nil && l.tables[s].incomplete }) {
		return true
	}
	home := homes[0]
	if len(l.rows(home)) > 0 {
		return false
	}
	fix := "list it there"
	if file := l.lookalikes[home]; file != "" {
		fix = "if " + file + " is that table, rename it"
	}
	r.fail(column, "'%s' belongs in %s.csv, which is missing or empty; %s", text, home.name, fix)
	l.tables[home] = &table{loader: l, schema: home, incomplete: true}
	return true
}

// A register finds the rows of a table that say the same thing twice.
type register map[string]int

// first reports whether no earlier row said the same, and the problem if one did. Two rows say the
// same if they agree in what, which the message quotes, and in the details.
func (seen register) first(r row, column, what string, details ...string) bool {
	key := engine.Fold(strings.Join(append([]string{what}, details...), "\x00")) // no cell holds a NUL
	earlier, twice := seen[key]
	if twice {
		r.fail(column, "%s is already in row %d; make the two rows one, or tell them apart", what, earlier)
	} else {
		seen[key] = r.number
	}
	return !twice
}
