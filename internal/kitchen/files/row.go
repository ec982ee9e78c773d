package files

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/cell"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/grid"
	"github.com/promisepatch/promisepatch/internal/text/names"
)

// A row reads its cells by column. Each reader reports what is wrong with the cell, and then
// returns what it does for a blank one.
type row struct {
	*table
	grid.Record
}

var formulaErrors = []string{"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#ERROR!", "#SPILL!", "#CALC!"}

func (r row) problem(column, format string, args ...any) Problem {
	p := r.place.problem(r.Number, cmp.Or(r.headed[column], column), fmt.Sprintf(format, args...))
	if r.isOwn {
		p.Own = r.schema.name
	}
	return p
}

func (r row) fail(column, format string, args ...any) {
	r.faults().add(r.problem(column, format, args...))
}

// faults are only warnings in a shop's export, where a cell that cannot be read is unknown.
func (r row) faults() *findings {
	if r.isExport {
		return &r.loader.warnings
	}
	return &r.loader.problems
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
	if at, present := r.position.of(column); present {
		return r.Cell(at)
	}
	return ""
}

func (r row) kindOf(column string) grid.Kind {
	if at, present := r.position.of(column); present {
		return r.Kind(at)
	}
	return grid.Text
}

func (r row) blank(column string) bool { return r.raw(column) == "" }

// isWritten reports whether PromisePatch wrote a cell, rather than a person.
func (r row) isWritten(column string) bool { return r.isOwn || r.kindOf(column) == grid.Quoted }

// isVerbatim reports whether a cell is the order system's word, which stands however odd it looks.
func (r row) isVerbatim(column string) bool {
	return isOrderSystems(r.schema, column) && r.isWritten(column)
}

func isOrderSystems(s *schema, column string) bool {
	return s == ordersTable || column == "order" || column == "line"
}

func isFormulaError(text string) bool {
	return strings.HasPrefix(text, "#") && slices.Contains(formulaErrors, text)
}

func (r row) text(column string) string {
	at, present := r.position.of(column)
	switch text, kind := r.Cell(at), r.Kind(at); {
	case !present:
	case kind == grid.Uncalculated:
		r.fail(column, "the cell's formula has no saved result; open the workbook in a spreadsheet, let it calculate, and save it again")
	case kind == grid.Failed || isFormulaError(text) && !r.isVerbatim(column):
		r.fail(column, "the cell holds the spreadsheet error %s; mend its formula, or type the value", text)
	default:
		return text
	}
	return ""
}

// undated is text for a cell that a spreadsheet may have taken for a date, as it does 1/2 and 3-4.
func (r row) undated(column string) string {
	if r.kindOf(column) == grid.Date {
		r.fail(column, "a spreadsheet has turned this into the date %s; format the column as text, and enter it again", r.raw(column))
		return ""
	}
	return r.text(column)
}

// need reports each of the columns that is blank, and whether none is.
func (r row) need(columns ...string) bool {
	complete := true
	for _, column := range columns {
		if r.blank(column) && (!r.isVerbatim(column) || !isOptionalInOrderSystem(column)) {
			r.fail(column, "the cell is blank; fill it in, or delete the row")
			complete = false
		}
	}
	return complete
}

func isOptionalInOrderSystem(column string) bool { return column == "customer" || column == "item" }

// name returns a cell with its spacing made regular.
func (r row) name(column string) string {
	if r.isVerbatim(column) {
		return r.raw(column)
	}
	return plainName(r.text(column))
}

func plainName(text string) string {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == ' ' && (i == 0 || i == len(text)-1 || text[i-1] == ' ') {
			return strings.Join(strings.Fields(text), " ")
		}
	}
	return text
}

const roundedID = "a spreadsheet has rounded this to %s; format the column as text, and enter it again"

// id reads a cell that a program may have taken for a number, though every digit of it matters.
func (r row) id(column string) string {
	if _, present := r.position.of(column); !present || r.isVerbatim(column) {
		return r.raw(column)
	}
	id, isWhole := plainID(r.undated(column))
	if !isWhole {
		r.fail(column, roundedID, id)
		return ""
	}
	return id
}

func plainID(text string) (id string, isWhole bool) {
	if id = plainName(text); strings.Contains(id, "\xef") { // as every full-width digit begins
		id = strings.Map(plainDigit, id)
	}
	if whole, ok := strings.CutSuffix(id, ".0"); ok && whole != "" && strings.Trim(whole, "-0123456789") == "" {
		return whole, true
	}
	return cell.Unrolled(id)
}

// plainDigit undoes the full-width digits of East Asian keyboards.
func plainDigit(c rune) rune {
	if '０' <= c && c <= '９' {
		return c - '０' + '0'
	}
	return c
}

func isSeparator(c rune) bool { return strings.ContainsRune("|,;\n", c) }

func (r row) list(column string) []string {
	var items []string
	for _, item := range strings.FieldsFunc(r.text(column), isSeparator) {
		if item = plainName(item); item != "" {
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

// choice reads one of a few fixed words, however they are spaced or joined.
func choice[W ~string](r row, column, kind string, words ...W) W {
	text := r.text(column)
	if at := slices.Index(words, W(text)); at >= 0 {
		return words[at]
	}
	for _, word := range words {
		if engine.Squash(string(word)) == engine.Squash(text) {
			return word
		}
	}
	if text != "" {
		_, err := names.New(kind, words...).Find(text)
		r.ok(column, err)
	}
	return ""
}
