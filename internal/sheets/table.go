package sheets

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/promisepatch/promisepatch/internal/sheets/cell"
	"github.com/promisepatch/promisepatch/internal/sheets/names"
)

// A table is a grid whose headings have been found.
type table struct {
	loader   *loader
	schema   *schema
	file     string
	position map[string]int // of each column that the file has
	rows     []row
	notation cell.Notation
	// incomplete is set if some rows could not be read, so that a name may be missing for that reason alone.
	incomplete bool
	isOwn      bool // its rows are the running kitchen's, not a file's
}

// rows returns the rows of a table, which are none if the kitchen does not have it.
func (l *loader) rows(s *schema) []row {
	if t := l.tables[s]; t != nil {
		return t.rows
	}
	return nil
}

// isGiven reports whether the files hold a table.
func (l *loader) isGiven(s *schema) bool { return l.tables[s] != nil && !l.tables[s].isOwn }

// refuse reports a problem that keeps rows from being read.
func (t *table) refuse(row int, column, format string, args ...any) {
	t.incomplete = true
	t.loader.problems.add(Problem{File: t.file, Row: row, Column: column, Message: fmt.Sprintf(format, args...)})
}

func (t *table) fill(g grid) {
	records := slices.DeleteFunc(g.records, func(r record) bool {
		for i, text := range r.cells {
			r.cells[i] = tidy(text)
		}
		return filled(r.cells) == 0 || isRemark(r.cells)
	})
	if len(records) == 0 {
		t.loader.warnings.add(Problem{File: t.file, Message: "the file is empty; if an export failed, export it again"})
		return
	}
	at := t.findHeadings(records)
	head, body := records[at], records[at+1:]
	if !t.readHeadings(head) {
		return
	}
	for _, title := range records[:at] {
		if r := (row{t, title}); filled(title.cells) > 1 && !slices.ContainsFunc(t.schema.required, r.blank) {
			t.refuse(title.number, "", "this row is above the headings in row %d; move it below them, or delete it", head.number)
		}
	}
	if len(body) == 0 {
		t.loader.warnings.add(Problem{File: t.file, Message: "the file has only its headings; if an export failed, export it again"})
	}
	width := widthOf(head, body)
	for _, r := range body {
		switch {
		case slices.Equal(r.cells, head.cells): // two files were joined
		case isTotal(r.cells):
			row{t, r}.warn("", "this row looks like a total, so it is not read; delete it, or use a fuller name if it is none")
		case len(r.cells) > width || filled(r.cells[min(len(head.cells), len(r.cells)):]) > 0:
			t.refuse(r.number, "", "this row has more cells than there are headings; put quotes round a cell that holds a comma, or remove the extra cell")
		default:
			t.rows = append(t.rows, row{t, r})
		}
	}
	t.notation = t.notationOf(g)
}

// tidy trims a cell, and undoes the two ways in which people keep a spreadsheet from changing one.
func tidy(text string) string {
	text = strings.TrimSpace(text)
	if len(text) > 2 && strings.HasPrefix(text, `="`) && strings.HasSuffix(text, `"`) {
		return text[2 : len(text)-1]
	}
	if len(text) > 1 && text[0] == '\'' && strings.ContainsAny(text[1:2], "+-0123456789") {
		return text[1:]
	}
	return text
}

func filled(cells []string) (n int) {
	for _, text := range cells {
		if text != "" {
			n++
		}
	}
	return n
}

// isRemark needs the space, because an order may well be called #1001.
func isRemark(cells []string) bool {
	return (strings.HasPrefix(cells[0], "# ") || strings.HasPrefix(cells[0], "```")) && filled(cells) == 1
}

var totalLabel = regexp.MustCompile(`(?i)^(?:(?:grand |sub[- ]?)?totals?|sum)(?:[: (]+\d*\)?)?$`)

// isTotal wants nothing but figures beside the label, because Total is also a yoghurt and a company.
func isTotal(cells []string) bool {
	at := slices.IndexFunc(cells, func(text string) bool { return text != "" })
	return totalLabel.MatchString(cells[at]) && !slices.ContainsFunc(cells[at+1:], func(text string) bool {
		return strings.IndexFunc(text, unicode.IsLetter) == 0
	})
}

func (t *table) findHeadings(records []record) (at int) {
	most := 0
	for i, r := range records[:min(len(records), headingsWithin)] {
		// Of two rows that name as many columns, the shorter is a title such as "Recipes".
		if n := t.schema.headings(r.cells); n > most || n == most && n > 0 && filled(records[at].cells) == 1 && filled(r.cells) > 1 {
			at, most = i, n
		}
	}
	return at
}

// widthOf allows blank cells past the headings only if every row has them. In one row alone they
// are the trace of a comma that has pushed the other cells along.
func widthOf(head record, body []record) int {
	if len(body) < 2 {
		return len(head.cells)
	}
	shortest := slices.MinFunc(body, func(a, b record) int { return len(a.cells) - len(b.cells) })
	return max(len(head.cells), len(shortest.cells))
}

func (t *table) readHeadings(head record) (ok bool) {
	t.position = map[string]int{}
	var strays []string
	for i, heading := range head.cells {
		column, known := t.schema.column(heading)
		switch _, twice := t.position[column]; {
		case twice:
			t.refuse(head.number, column, "two columns have this heading; keep one of them")
		case known:
			t.position[column] = i
		case heading != "":
			strays = append(strays, heading)
		}
	}
	if len(t.position) == 0 {
		t.refuse(head.number, "", "there are no headings; the first row should name the columns: %s", strings.Join(t.schema.required, ", "))
		return false
	}
	meant := t.misspelt(strays)
	for _, column := range t.schema.columns {
		_, present := t.position[column]
		switch required := slices.Contains(t.schema.required, column); {
		case present:
		case required && meant[column] != "":
			t.refuse(head.number, meant[column], "there is no column '%s'; is this it? Then rename it", column)
		case required:
			t.refuse(head.number, column, "there is no column '%s'; add it", column)
		case meant[column] != "":
			t.loader.warnings.add(Problem{File: t.file, Row: head.number, Column: meant[column], Message: fmt.Sprintf("this column is not read; did you mean %s?", column)})
		}
	}
	return !t.incomplete
}

// misspelt returns, for each absent column, the unknown heading that may stand for it.
func (t *table) misspelt(strays []string) map[string]string {
	absent := names.New[string]("column")
	for _, column := range t.schema.columns {
		if _, present := t.position[column]; !present {
			absent.Add(column, append(strings.Fields(likelyHeadings[column]), strings.ReplaceAll(column, "_", " "))...)
		}
	}
	meant := map[string]string{}
	for _, heading := range strays {
		if column, ok := absent.Nearest(strings.ReplaceAll(heading, "_", " ")); ok && meant[column] == "" {
			meant[column] = heading
		}
	}
	return meant
}

// notationOf lets the numbers that can be read only one way speak for those that cannot.
func (t *table) notationOf(g grid) cell.Notation {
	marks := map[byte]bool{}
	for _, column := range numberColumns {
		if _, present := t.position[column]; present {
			for _, r := range t.rows {
				marks[cell.Mark(r.raw(column))] = true
			}
		}
	}
	switch {
	case marks[','] && !marks['.']:
		return cell.DecimalComma
	case marks[','], g.continental && !marks['.']:
		return cell.EitherMark
	case marks['.']:
		return cell.DecimalPoint
	}
	return cell.LikelyPoint
}
