package files

import (
	"io"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/cell"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/grid"
)

// WriteWorkbook writes a kitchen as a workbook that reads back to the same tables, with a sheet for each.
func WriteWorkbook(w io.Writer, tables Tables) error {
	return writeWorkbook(w, tables, exportGuide)
}

func writeWorkbook(w io.Writer, tables Tables, guide grid.Guide) error {
	e := newExporter(tables)
	pages := make([]grid.Page, len(schemas))
	for i, s := range schemas {
		pages[i] = e.page(s, tables[s.name])
	}
	return grid.Write(w, guide, pages)
}

// An exporter writes each cell as plainly as it can without the loader taking it for something else.
type exporter struct {
	calendar    cell.Calendar
	customerIDs map[string]bool   // folded
	spellings   map[string]string // of the ids of orders and lines, by their folded form; blank if there are several
}

func newExporter(tables Tables) exporter {
	e := exporter{customerIDs: map[string]bool{}, spellings: map[string]string{}}
	var settings engine.Settings
	for _, r := range tables[Settings] {
		if Settings.Cell(r, "setting") == "timezone" {
			settings.Timezone = Settings.Cell(r, "value")
		}
	}
	e.calendar, _ = cell.NewCalendar(settings, time.Time{}) // a zone that is unknown is reported when it is read
	for _, r := range tables[Customers] {
		e.customerIDs[engine.Fold(Customers.Cell(r, "id"))] = true
	}
	for _, r := range tables[Orders] {
		for _, id := range []string{Orders.Cell(r, "order"), Orders.Cell(r, "line")} {
			key := engine.Fold(id)
			if first, seen := e.spellings[key]; seen && first != id {
				id = ""
			}
			e.spellings[key] = id
		}
	}
	return e
}

func (e exporter) page(s *schema, rows []Row) grid.Page {
	p := grid.Page{Name: string(s.name), About: tableHelp[s.name].about}
	// A text that is too long for one cell goes on in further columns.
	continuations := make([][]int, len(s.columns))
	for i := range s.columns {
		p.Columns = append(p.Columns, columnOf(s, i, rows))
	}
	for i, column := range s.columns {
		for _, r := range rows {
			if text := s.name.Cell(r, column); grid.MayBeLong(text) {
				for range len(grid.Pieces(text)) - 1 - len(continuations[i]) {
					continuations[i] = append(continuations[i], len(p.Columns))
					p.Columns = append(p.Columns, grid.Column{Heading: column + " (" + continued + ")", Width: widestColumn})
				}
			}
		}
	}
	p.Rows = func(yield func([]string) bool) {
		cells := make([]string, len(p.Columns))
		for _, r := range rows {
			clear(cells)
			for i, column := range s.columns {
				if text := s.name.Cell(r, column); !grid.MayBeLong(text) {
					cells[i] = e.cell(s, r, column, text)
				} else {
					pieces := grid.Pieces(text)
					for n, at := range append([]int{i}, continuations[i]...)[:len(pieces)] {
						cells[at] = pieces[n]
					}
				}
			}
			if isTotal(cells) || slices.Equal(r, s.columns) {
				cells[0] = grid.Quote(r[0])
			}
			if !yield(cells) {
				return
			}
		}
	}
	return p
}

const widestColumn = 44

func columnOf(s *schema, at int, rows []Row) grid.Column {
	const sample, margin = 200, 4
	name := s.columns[at]
	c := grid.Column{
		Heading: name, Note: noteOn(s.name, name), Width: len(name), Required: at < len(s.required),
		Numbers: isNumber(name) || name == "capacity", Choices: choices[name],
	}
	for _, r := range rows[:min(len(rows), sample)] {
		c.Width = max(c.Width, utf8.RuneCountInString(s.name.Cell(r, name)))
	}
	c.Width = min(max(c.Width, 10)+margin, widestColumn)
	return c
}

func (e exporter) cell(s *schema, r Row, column, text string) string {
	switch {
	case IsTime(column) && text != "":
		return e.time(text)
	case isOrderSystems(s, column) && !e.isPlain(s.name, r, column, text):
		return grid.Quote(text)
	case isNumber(column): // a true number would lose its point's meaning too, once it was saved as CSV
		return grid.Guard(cell.Plainly(text))
	}
	return grid.Guard(text)
}

// time is text, because a spreadsheet's own dates have no offset and change their form when saved as CSV.
func (e exporter) time(stored string) string {
	t, err := time.Parse(time.RFC3339Nano, stored)
	if err != nil {
		return grid.Guard(stored)
	}
	layout := "2006-01-02 15:04"
	if !t.Equal(t.Truncate(time.Minute)) {
		layout += ":05.999999999"
	}
	for _, layout := range []string{layout, layout + "-07:00"} {
		text := t.In(e.calendar.Zone).Format(layout)
		if read, err := e.calendar.Time(text); err == nil && read.Equal(t) {
			return text
		}
	}
	return grid.Quote(stored)
}

// isPlain reports whether an order system's text would be read as it is, if a person had typed it.
func (e exporter) isPlain(table TableName, r Row, column, text string) bool {
	blank := func(columns ...string) bool {
		return !slices.ContainsFunc(columns, func(other string) bool { return table.Cell(r, other) != "" })
	}
	if text == "" {
		return (column != "customer" || !blank("customer_id", "email", "phone")) && (column != "item" || !blank("sku"))
	}
	if column == "notes" || isFormulaError(text) {
		return !isFormulaError(text)
	}
	id, isWhole := plainID(text)
	switch column {
	case "customer":
		return text == plainName(text) && (!blank("customer_id") || !e.customerIDs[engine.Fold(id)])
	case "item", "made_as":
		return text == plainName(text)
	case "email":
		return text == addressIn(text)
	case "quantity":
		_, err := cell.DecimalPoint.Number(text)
		return err == nil
	case "phone":
		isWhole = isWhole && isPhone(text)
	case "order", "line":
		spelling, known := e.spellings[engine.Fold(text)]
		isWhole = isWhole && (!known || spelling != "")
	}
	return isWhole && id == text
}
