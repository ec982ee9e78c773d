package files

import (
	"cmp"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/text/names"
)

// An order is an order with the row of each of its lines.
type order struct {
	*engine.Order
	rows  []row
	notes []string
	noted map[string]bool // made for the second note

	tasks, firstTaskRow int
	firstTask           engine.LineID
}

func (l *loader) readOrders() {
	rows := l.rows(ordersTable)
	all := make([]engine.Order, 0, len(rows)) // never grown, because orders point into it
	lines := register{}
	l.orders, l.ordersInOrder = make(map[string]*order, len(rows)), make([]*order, 0, len(rows))
	for r := range l.each(ordersTable) {
		id := r.id("order")
		if !r.need("order") || id == "" {
			continue
		}
		key := engine.Fold(id)
		if closed, isClosed := l.closed[key]; isClosed {
			r.refuseTwice(closed.id, closed.in)
		}
		if o := l.orders[key]; o != nil && string(o.ID) != id && (r.isVerbatim("order") || l.orders[verbatim(id)] != nil) {
			key = verbatim(id)
		}
		o := l.orders[key]
		if o != nil && o.rows[0].table != r.table {
			r.refuseTwice(o.ID, o.rows[0].place)
			continue
		}
		if o == nil {
			all = append(all, engine.Order{ID: engine.OrderID(id), Version: 1, State: engine.Open})
			o = &order{Order: &all[len(all)-1]}
			l.orders[key], l.ordersInOrder = o, append(l.ordersInOrder, o)
		}
		o.rows = append(o.rows, r)
		l.readOrderDetails(o, r)
		line := l.lineIn(r, len(o.rows))
		// Most orders have one line, which can repeat none.
		if o.Lines = append(o.Lines, line); len(o.Lines) == 2 {
			o.enterLine(lines, 0)
		}
		if len(o.Lines) >= 2 {
			o.enterLine(lines, len(o.Lines)-1)
		}
	}
	for _, o := range l.ordersInOrder {
		o.Notes = strings.Join(o.notes, "\n")
		switch first := o.rows[0]; {
		case o.Customer != (engine.Contact{}):
		case first.isExport:
			first.warn("customer", "the order names no customer, so nobody can be asked about it")
		default:
			first.need("customer")
		}
		if o.Due.IsZero() && o.rows[0].blank("due") {
			o.rows[0].warn("due", "the due time is blank, so unless production gives its start the order goes to the owner whenever it may be short; fill it in")
		}
	}
	l.kitchen.Orders = all
}

func (o *order) enterLine(lines register, at int) {
	if r := o.rows[at]; !r.isOwn {
		lines.first(r, "line", lineOf(o.ID, o.Lines[at].ID), spelling(r, "order"), spelling(r, "line"))
	}
}

// verbatim is the key of an id that an order system tells from another by its case or spacing alone.
func verbatim(id string) string { return "\x00" + id }

// spelling tells such ids apart in a register, which folds what it is given.
func spelling(r row, column string) string {
	if !r.isVerbatim(column) {
		return ""
	}
	return hex.EncodeToString([]byte(r.raw(column)))
}

// readOrderDetails reads what belongs to the whole order. Any one of its rows may give each detail,
// and the notes of all are kept, because any of them may mention an allergy.
func (l *loader) readOrderDetails(o *order, r row) {
	differs := func(column string) {
		r.fail(column, "an earlier row of order %s has another %s; make them the same, or give this row another order", o.ID, column)
	}
	agree := func(column string, have *string, text string) {
		if *have == "" {
			*have = text
		} else if text != "" && engine.Fold(text) != engine.Fold(*have) {
			differs(column)
		}
	}
	c := contactIn(r)
	if c.ID = engine.CustomerID(r.id("customer_id")); c.ID == "" && !r.isVerbatim("customer") && !r.isExport {
		if known := l.customerWithID(r); known != nil {
			c.ID, c.Name = known.ID, known.Name
		}
	}
	agree("customer", (*string)(&o.Customer.ID), string(c.ID))
	agree("customer", &o.Customer.Name, c.Name)
	agree("email", &o.Customer.Email, c.Email)
	agree("phone", &o.Customer.Phone, c.Phone)
	if due := r.time("due"); o.Due.IsZero() {
		o.Due = due
	} else if !due.IsZero() && !due.Equal(o.Due) {
		differs("due")
	}
	if note := r.text("notes"); note != "" && !o.hasNote(note) {
		o.notes = append(o.notes, note)
	}
}

// hasNote remembers what it is asked about.
func (o *order) hasNote(note string) bool {
	if len(o.notes) == 0 || o.notes[0] == note {
		return len(o.notes) > 0
	}
	if o.noted == nil {
		o.noted = map[string]bool{}
	}
	known := o.noted[note]
	o.noted[note] = true
	return known
}

func (l *loader) lineIn(r row, position int) engine.Line {
	line := engine.Line{ID: engine.LineID(r.id("line")), Item: r.name("item"), SKU: r.id("sku"), Recipe: engine.Name(r.name("made_as"))}
	if line.ID == "" {
		line.ID = engine.LineID(strconv.Itoa(position))
	}
	if line.SKU == "" {
		r.need("item")
	}
	if r.blank("quantity") {
		r.warn("quantity", "the quantity is blank, so the order goes to the owner whenever it may be short; fill it in")
	}
	made := l.madeAs(line)
	quantity, unit, ok := r.amount("quantity", orderUnitColumn, made.ownUnit())
	if ok && unit != "" {
		quantity, ok = made.quantityIn(r, "quantity", orderUnitColumn)
	}
	if ok {
		line.Quantity = &quantity
	}
	return line
}

func lineOf(order engine.OrderID, line engine.LineID) string {
	return "line " + string(line) + " of order " + string(order)
}

// madeAs returns the recipe that a line is made as, or nil if it has none or the catalog has problems.
func (l *loader) madeAs(line engine.Line) *good {
	if l.book == nil {
		return nil
	}
	name, _ := l.book.MadeAs(line)
	return l.goods[name]
}

// orderIn returns the order that a row names, if it is in the files. Without any, they
// are all in an outside order system, and nothing can be said.
func (l *loader) orderIn(r row, consequence string) *order {
	text := r.id("order")
	if text == "" || l.tables[ordersTable] == nil || l.tables[ordersTable].isBare {
		return nil
	}
	key := engine.Fold(text)
	if o := l.orders[key]; o != nil && string(o.ID) == text {
		return o
	} else if o = cmp.Or(l.orders[verbatim(text)], o); o != nil {
		return o
	}
	// A running kitchen has more orders than a file need list.
	if _, isClosed := l.closed[key]; isClosed || r.isOwn && l.isGiven(ordersTable) {
		return nil
	}
	if l.orderIDs == nil {
		l.orderIDs = names.New[engine.OrderID]("order")
		for _, o := range l.ordersInOrder {
			l.orderIDs.Add(o.ID)
		}
	}
	fix := "correct it, or delete the row"
	if near, ok := l.orderIDs.Nearest(text); ok {
		fix = "did you mean " + string(near) + "?"
	}
	r.warn("order", "no order '%s', %s; %s", text, consequence, fix)
	return nil
}
