package files

import (
	"slices"

	"github.com/promisepatch/promisepatch/internal/kitchen/files/cell"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/grid"
)

// readHabits lets the settings, and the cells that can be read only one way, speak for those that cannot.
func (l *loader) readHabits() {
	for _, t := range l.read {
		t.notation = t.notationUnder(l.kitchen.Settings.DecimalMark)
		t.dateOrder = t.dateOrderUnder(l.kitchen.Settings.Dates)
	}
}

// eachCell visits the table's own cells in some of its columns.
func (t *table) eachCell(inColumn func(string) bool, visit func(r row, column string)) {
	for _, column := range t.schema.columns {
		if _, present := t.position.of(column); present && inColumn(column) {
			for _, r := range t.rows {
				if r.table == t && !r.blank(column) {
					visit(r, column)
				}
			}
		}
	}
}

func (t *table) notationUnder(setting string) cell.Notation {
	var point, comma bool
	t.eachCell(isNumber, func(r row, column string) {
		if r.kindOf(column) != grid.Number { // a true number says nothing of how its owner types
			mark := cell.Mark(r.raw(column))
			point, comma = point || mark == '.', comma || mark == ','
		}
	})
	switch {
	case t.isExport && !t.continental && !comma:
		return cell.DecimalPoint
	case setting == "point" && !comma:
		return cell.OnlyPoint
	case setting == "comma" && !point:
		return cell.OnlyComma
	case setting != "":
		return cell.EitherMark // the table contradicts the setting
	case comma && !point:
		return cell.DecimalComma
	case comma, t.continental && !point:
		return cell.EitherMark
	case point:
		return cell.DecimalPoint
	}
	return cell.LikelyPoint
}

func isNumber(column string) bool { return slices.Contains(numberColumns, column) }

// dateOrderUnder holds a person's table to the setting. A shop writes dates in its own way, whatever the kitchen's is.
func (t *table) dateOrderUnder(setting string) string {
	var shown cell.Orders
	t.eachCell(IsTime, func(r row, column string) { shown.Note(r.raw(column)) })
	for _, due := range t.closedDues {
		shown.Note(due)
	}
	if shown.Any() {
		t.doubtTypedDates()
	}
	if setting != "" && (!t.isExport || !shown.Any()) {
		return setting
	}
	return shown.Proven()
}

// doubtTypedDates knows the trace of a spreadsheet that has read day-first dates month first, or the
// reverse: it makes wrong dates of those that it can, and leaves the rest as text.
func (t *table) doubtTypedDates() {
	var first *Problem
	sound := false
	t.eachCell(IsTime, func(r row, column string) {
		if text := r.raw(column); r.kindOf(column) == grid.Date && len(text) >= len("2006-01-02") {
			month, day := text[5:7], text[8:10]
			if sound = sound || day > "12"; first == nil && day != month {
				first = new(r.problem(column, "the spreadsheet may have swapped the day and the month of %s, because it left the dates that would not fit as text; "+
					"check each date, and write the year first", text))
			}
		}
	})
	if first != nil && !sound {
		t.loader.problems.add(*first)
	}
}
