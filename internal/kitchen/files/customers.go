package files

import (
	"net/mail"
	"slices"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/messaging"
	"github.com/promisepatch/promisepatch/internal/text/names"
)

// A directory finds the customers that other tables name. It holds positions in Kitchen.Customers.
type directory struct {
	byID    map[string]int
	byName  map[string][]int
	spelled *names.Index[string] // made when the first suggestion is needed
}

func (l *loader) readCustomers() {
	rows, ids := l.rows(customersTable), register{}
	namesakes, isEntered, kept := register{}, map[int]bool{}, make([]row, 0, len(rows))
	isFirst := func(r row, c engine.Customer) bool {
		return c.ID != "" || namesakes.first(r, "customer", c.Name, c.Email, c.Phone, c.Addresses[messaging.Telegram])
	}
	l.kitchen.Customers = slices.Grow(l.kitchen.Customers, len(rows))
	l.customers = directory{byID: map[string]int{}, byName: make(map[string][]int, len(rows))}
	for r := range l.each(customersTable) {
		c := engine.Customer{Contact: contactIn(r)}
		c.ID = engine.CustomerID(r.id("id"))
		if chat := r.id("telegram"); chat != "" {
			c.Addresses = engine.Addresses{messaging.Telegram: chat}
			if err := messaging.Describe(messaging.Telegram).Check(chat); err != nil {
				r.fail("telegram", "%s", err)
			}
		}
		if !r.need("customer") || c.ID != "" && !ids.first(r, "id", "the id "+string(c.ID)) {
			continue
		}
		at, name := len(l.kitchen.Customers), engine.Fold(c.Name)
		named := l.customers.byName[name]
		if len(named) > 0 && !isEntered[named[0]] { // most names are only one customer's, and need no entry
			isEntered[named[0]] = isFirst(kept[named[0]], l.kitchen.Customers[named[0]])
		}
		if len(named) > 0 && !isFirst(r, c) {
			continue
		}
		kept = append(kept, r)
		if c.ID != "" {
			l.customers.byID[engine.Fold(string(c.ID))] = at
		}
		l.customers.byName[name] = append(named, at)
		l.kitchen.Customers = append(l.kitchen.Customers, c)
	}
}

func contactIn(r row) engine.Contact {
	c := engine.Contact{Name: r.name("customer"), Phone: r.id("phone"), Email: r.text("email")}
	if !isPhone(c.Phone) && !r.isVerbatim("phone") {
		r.fail("phone", "'%s' is not a phone number; write one, or leave it blank", c.Phone)
		c.Phone = ""
	}
	if text := c.Email; text != "" && !r.isVerbatim("email") {
		if c.Email = addressIn(text); c.Email == "" {
			r.fail("email", "'%s' is not an e-mail address; write one such as name@example.com, or leave it blank", text)
		}
	}
	return c
}

func isPhone(text string) bool { return text == "" || strings.ContainsAny(text, "0123456789") }

// addressIn returns the e-mail address in "Ada <ada@example.com>", or nothing if there is none that can stand alone.
func addressIn(text string) string {
	address, err := mail.ParseAddress(text)
	if err != nil || address.Address != text && addressIn(address.Address) == "" {
		return ""
	}
	return address.Address
}

// customerWithID returns the customer whose id a row gives in place of a name, or nil.
func (l *loader) customerWithID(r row) *engine.Customer {
	if len(l.customers.byID) == 0 {
		return nil
	}
	id, _ := plainID(r.raw("customer"))
	key := engine.Fold(id)
	at, ok := l.customers.byID[key]
	if !ok {
		return nil
	}
	c := &l.kitchen.Customers[at]
	if named := l.customers.byName[key]; len(named) > 0 && engine.Fold(c.Name) != key {
		r.fail("customer", "'%s' is the id of %s and the name of another customer; change that id", c.ID, c.Name)
	}
	return c
}

// customersIn returns the known customers whom a row may mean.
func (l *loader) customersIn(r row) (meant []*engine.Customer) {
	if c := l.customerWithID(r); c != nil {
		return []*engine.Customer{c}
	}
	text := r.name("customer")
	for _, at := range l.customers.byName[engine.Fold(text)] {
		meant = append(meant, &l.kitchen.Customers[at])
	}
	if len(meant) == 0 {
		refer(r, "customer", text, l.customerSpellings(), customersTable)
	}
	return meant
}

func (l *loader) customerSpellings() *names.Index[string] {
	if l.customers.spelled == nil {
		l.customers.spelled = names.New[string]("customer")
		for _, c := range l.kitchen.Customers {
			l.customers.spelled.Add(c.Name)
			if c.ID != "" {
				l.customers.spelled.Add(string(c.ID))
			}
		}
	}
	return l.customers.spelled
}
