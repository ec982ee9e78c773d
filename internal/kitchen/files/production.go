package files

import (
	"cmp"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/grid"
	"github.com/promisepatch/promisepatch/internal/text/names"
)

func (l *loader) readProduction() {
	rows := l.rows(productionTable)
	seen := register{}
	l.tasks = slices.Grow(l.tasks, len(rows))
	for r := range l.each(productionTable) {
		t := Task{Order: engine.OrderID(r.id("order")), Line: engine.LineID(r.id("line")), Task: engine.Task{
			Start: r.time("start"), End: r.time("end"), Machine: l.machineIn(r), Pinned: r.yesNo("pinned", false),
			State: cmp.Or(choice(r, "state", "state", taskStates...), engine.Scheduled),
		}}
		if !t.End.IsZero() && t.End.Before(t.Start) {
			r.fail("end", "the work ends before it starts; correct the start or the end")
		}
		if !r.need("order", "line") || !l.isFirstFor(r, t, seen) {
			continue
		}
		if o := l.orderIn(r, "so this row schedules nothing"); o != nil {
			o.attach(r, &t)
		}
		l.tasks = append(l.tasks, t)
	}
}

// isFirstFor refuses a second row for a line. Most orders have only one row, which needs no entry.
func (l *loader) isFirstFor(r row, t Task, seen register) bool {
	switch o := l.orders[engine.Fold(string(t.Order))]; {
	case o == nil:
	case o.tasks == 0:
		o.tasks, o.firstTask, o.firstTaskRow = 1, t.Line, r.Number
		return true
	case o.tasks == 1:
		o.tasks++
		seen.first(row{r.table, grid.Record{Number: o.firstTaskRow}}, "line", lineOf(t.Order, o.firstTask))
	}
	return seen.first(r, "line", lineOf(t.Order, t.Line))
}

// attach puts a task on its line, and gives it the ids as the order spells them.
func (o *order) attach(r row, t *Task) {
	t.Order = o.ID
	var ids []engine.LineID
	for i := range o.Lines {
		line := &o.Lines[i]
		if line.ID == t.Line || engine.Fold(string(line.ID)) == engine.Fold(string(t.Line)) {
			t.Line, line.Task = line.ID, t.Task
			return
		}
		ids = append(ids, line.ID)
	}
	r.warn("line", "order %s has no line '%s', so this row schedules nothing; use %s", o.ID, t.Line, names.Join(ids, "or"))
}
