// Package privacy gathers all that is kept about one customer, to hand it over or to erase it. The
// audit holds only ids and codes, so neither touches it.
package privacy

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/merge"
	"github.com/promisepatch/promisepatch/internal/pgtext"
	"github.com/promisepatch/promisepatch/internal/problem"
	"github.com/promisepatch/promisepatch/internal/sheets"
	"github.com/promisepatch/promisepatch/internal/shop"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// A Registry is where requests about personal data are dealt with.
type Registry shop.Shop

// A Subject names a customer: by the key of their record or, since many have none, by any order of theirs.
type Subject struct {
	Customer string         `json:"customer,omitempty"`
	Order    engine.OrderID `json:"order,omitempty"`
}

// A person is a subject, found.
type person struct {
	db.Customer // its number is 0 if they have no record
	orders      []engine.Order
	ids         []string // of those
	edits       []db.Edit
}

func find(ctx context.Context, q *db.Queries, s Subject) (p person, err error) {
	if p.Customer, err = recordOf(ctx, q, s); err != nil {
		return p, err
	}
	ids, err := ordersOf(ctx, q, p.Customer, s.Order)
	if err != nil {
		return p, err
	}
	if p.orders, err = kitchen.Orders(ctx, q, ids...); err != nil {
		return p, err
	}
	slices.SortFunc(p.orders, func(a, b engine.Order) int { return a.Due.Compare(b.Due) })
	edits, err := q.EditsAboutPeople(ctx)
	p.ids = db.Texts(ids...)
	p.edits = p.among(edits)
	return p, err
}

func recordOf(ctx context.Context, q *db.Queries, s Subject) (db.Customer, error) {
	if (s.Customer == "") == (s.Order == "") || !pgtext.Valid(string(s.Order)) {
		return db.Customer{}, problem.New(problem.Invalid, "customer_or_order", `Say whose, with either "customer" or "order".`)
	}
	if s.Order != "" {
		order, err := kitchen.Order(ctx, q, s.Order)
		if err != nil {
			return db.Customer{}, err
		}
		return kitchen.CustomerFor(ctx, q, order.Customer)
	}
	number, _ := strconv.ParseInt(s.Customer, 10, 64) // there is no customer 0
	row, err := q.Customer(ctx, number)
	if store.IsMissing(err) {
		err = problem.New(problem.NotFound, "no_such_record", "There is no customer %q.", s.Customer)
	}
	return row, err
}

// ordersOf matches orders to a customer as a plan would, so that a namesake's are left alone. For someone
// with no record, a name alone is not enough: it takes the same id, e-mail or phone, or the very same details.
func ordersOf(ctx context.Context, q *db.Queries, who db.Customer, named engine.OrderID) (ids []engine.OrderID, err error) {
	rows, err := q.AllCustomers(ctx)
	if err != nil {
		return nil, err
	}
	if who.CustomerNo == 0 {
		rows = append(rows, db.Customer{Contact: who.Contact})
	}
	customers := make([]engine.Customer, len(rows))
	for i, row := range rows {
		customers[i] = kitchen.CustomerOf(row)
	}
	directory := engine.NewDirectory(customers)
	orders, err := q.OrderContacts(ctx)
	for _, o := range orders {
		found, isClear := directory.Find(o.Contact)
		isTheirs := isClear && found.Contact == who.Contact && len(o.Contact.Keys()) > 0
		if isTheirs && who.CustomerNo == 0 {
			isTheirs = o.Contact == who.Contact || slices.ContainsFunc(o.Contact.Keys(), func(key string) bool {
				return !strings.HasPrefix(key, "name:") && slices.Contains(who.Contact.Keys(), key)
			})
		}
		if isTheirs || o.OrderID == named {
			ids = append(ids, o.OrderID)
		}
	}
	return ids, err
}

// among returns the changes to their record, their preferences and their orders, under any name that they have had.
func (p person) among(edits []db.Edit) (theirs []db.Edit) {
	subjects := map[string]bool{}
	if p.CustomerNo != 0 {
		subjects[p.Contact.Name], subjects[string(p.Contact.ID)] = true, p.Contact.ID != ""
	}
	orders := map[string]bool{}
	for _, id := range p.ids {
		orders["Order "+id] = true
	}
	for _, e := range slices.Backward(edits) {
		c := e.Change
		if c.Topic == merge.Topic(sheets.Customers) && c.Column == "customer" && subjects[c.Now] {
			subjects[c.Was] = true
		}
		whose := c.Name
		if at := strings.LastIndex(whose, " ("); c.Topic == merge.Topic(sheets.Preferences) && at >= 0 {
			whose = whose[:at]
		}
		if isOrder := c.Topic == merge.Topic(sheets.Orders); isOrder && orders[whose] || !isOrder && subjects[whose] {
			theirs = append(theirs, e)
		}
	}
	slices.Reverse(theirs)
	return theirs
}
