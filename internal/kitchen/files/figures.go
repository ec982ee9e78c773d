package files

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/cell"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/grid"
)

// figure returns a cell that should hold a number, with the notation that it is in.
func (r row) figure(column string) (string, cell.Notation) {
	switch r.kindOf(column) {
	case grid.Number:
		return r.text(column), cell.DecimalPoint
	case grid.MergedNumber:
		r.fail(column, "this number is merged across rows, so it could be for each or for all together; unmerge it, and fill in each row")
		return "", r.notation
	default:
		return r.undated(column), r.notation
	}
}

// okNumber is ok, and names the setting that would have decided.
func (r row) okNumber(column string, err error) bool {
	switch mark := r.loader.kitchen.Settings.DecimalMark; {
	case !errors.Is(err, cell.ErrTwoWays):
	case mark == "":
		err = fmt.Errorf("%w, or set decimal_mark to point or comma in settings", err)
	default:
		err = fmt.Errorf("%w, because other numbers here do not fit the decimal_mark %s", err, mark)
	}
	return r.ok(column, err)
}

// amount reads a number with its unit, which may be in the cell or in unitColumn. If it is in
// neither, the unit is empty, and the caller takes it for the usual one.
func (r row) amount(column, unitColumn string, usual engine.Unit) (q engine.Quantity, unit engine.Unit, ok bool) {
	text, notation := r.figure(column)
	if text == "" {
		return q, "", false
	}
	if r.isVerbatim(column) {
		if q, err := engine.ParseQuantity(text); err == nil {
			return q, "", true
		}
	}
	beside := engine.Unit(r.name(unitColumn))
	q, unit, err := notation.AmountIn(text, cmp.Or(beside, usual))
	switch {
	case !r.okNumber(column, err):
		return q, "", false
	case unit == "":
		unit = beside
	case beside != "" && beside.Canonical() != unit.Canonical():
		r.fail(column, "'%s' disagrees with the %s '%s'; give the unit once", text, cmp.Or(r.headed[unitColumn], unitColumn), beside)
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
	if r.isWritten(column) {
		if t, err := time.Parse(time.RFC3339Nano, text); err == nil {
			return t.UTC()
		}
	}
	t, local, err := r.timeIn(text)
	if err == nil && r.schema == ordersTable && cell.MayMeanAfternoon(text) {
		r.warn(column, "'%s' is read as at night; add pm if it is not, and am if it is", text)
	}
	switch {
	case errors.Is(err, cell.ErrDateOrder):
		if !l.badDates {
			r.faults().addCausedBy("date_order in "+r.String(), r.problem(column, "%v", err))
		}
	case errors.Is(err, cell.ErrNoClock) && r.schema == ordersTable:
		r.faults().addCausedBy("due_time in "+r.String(), r.problem(column, "%v, or set due_time in settings to the hour at which such orders are due", err))
	case r.ok(column, err) && local && !l.zoneSet:
		l.zoneSet = true // to say it once
		r.warn(column, "times such as '%s' are read as UTC; set timezone in settings", text)
	}
	return t
}

// timeIn gives an order that has only a date the kitchen's usual hour. No hour is safe to assume
// without that: an early one would miss an outage, and a late one would count a delivery that comes too late.
func (r row) timeIn(text string) (t time.Time, local bool, err error) {
	calendar, usual := r.loader.calendar, r.loader.kitchen.Settings.DueTime
	if !r.isOwn {
		calendar.Order = r.dateOrder
	}
	if t, local, err = calendar.TimeIn(text); errors.Is(err, cell.ErrNoClock) && r.schema == ordersTable && usual != "" {
		return calendar.TimeIn(cell.At(text, usual))
	}
	return t, local, err
}
