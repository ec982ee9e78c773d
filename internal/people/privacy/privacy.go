// Package privacy gathers all that is kept about one customer, to hand it over or to erase it. The
// audit holds only ids and codes, and a receipt signs only digests of personal words, so both outlive an erasure.
package privacy

import (
	"context"
	"slices"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/kitchen/edit/merge"
	"github.com/promisepatch/promisepatch/internal/kitchen/table"
	"github.com/promisepatch/promisepatch/internal/orders/entry"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/store/pgtext"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// Requests answers requests about personal data.
type Requests entry.Service

// A Subject names a customer: by the key of their record or, since many have none, by any order of theirs.
type Subject struct {
	Customer string         `json:"customer,omitempty"`
	Order    engine.OrderID `json:"order,omitempty"`
}

// A person is the customer that a [Subject] names, with their orders and the edits about them.
type person struct {
	db.Customer // its number is 0 if they have no record
	orders      []engine.Order
	ids         []string         // of those
	others      []engine.OrderID // that may be theirs too
	edits       []db.Edit
}

func find(ctx context.Context, q *db.Queries, s Subject) (p person, err error) {
	p.Customer, err = recordOf(ctx, q, s)
	if err != nil {
		return p, err
	}
	rows, err := q.AllCustomers(ctx)
	if err != nil {
		return p, err
	}
	ids, err := p.classifyOrders(ctx, q, rows, s.Order)
	if err != nil {
		return p, err
	}
	p.orders, err = kitchen.Orders(ctx, q, ids...)
	if err != nil {
		return p, err
	}
	slices.SortFunc(p.orders, func(a, b engine.Order) int { return a.Due.Compare(b.Due) })
	edits, err := q.EditsAboutPeople(ctx)
	p.ids = db.Texts(ids...)
	p.edits = p.editsAmong(edits, rows)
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
		row, _, err := kitchen.CustomerFor(ctx, q, order.Customer)
		return row, err
	}
	row, err := kitchen.CustomerByKey(ctx, q, s.Customer)
	if store.IsMissing(err) {
		err = problem.New(problem.NotFound, "no_such_record", "There is no customer %q.", s.Customer)
	}
	return row, err
}

// classifyOrders returns the orders that are surely theirs, and notes those that may be. Neither an export
// nor an erasure can be taken back, so for somebody with no record, a name alone is not enough.
func (p *person) classifyOrders(ctx context.Context, q *db.Queries, everybody []db.Customer, named engine.OrderID) (theirs []engine.OrderID, err error) {
	settings, err := kitchen.Settings(ctx, q)
	if err != nil {
		return nil, err
	}
	customers := make([]engine.Customer, len(everybody))
	for i, row := range everybody {
		customers[i] = kitchen.CustomerOf(row)
	}
	all, alone := engine.NewDirectory(settings, customers), engine.NewDirectory(settings, []engine.Customer{{Contact: p.Contact}})
	orders, err := q.OrderContacts(ctx)
	for _, o := range orders {
		recorded, like := all.Find(o.Contact), alone.Find(o.Contact)
		switch {
		case o.OrderID == named, recorded.Kind == engine.Known && recorded.Customer.Contact == p.Contact:
			theirs = append(theirs, o.OrderID)
		case recorded.Kind == engine.Known && p.CustomerNo != 0, o.Contact == engine.Contact{}: // somebody else's, or erased
		case p.CustomerNo == 0 && recorded.Kind != engine.Known && (o.Contact == p.Contact || like.Kind == engine.Known && !like.IsByNameAlone):
			theirs = append(theirs, o.OrderID)
		case like.Kind != engine.Stranger || o.Contact.Name != "" && engine.IsSameName(o.Contact.Name, p.Contact.Name):
			p.others = append(p.others, o.OrderID)
		}
	}
	slices.Sort(p.others)
	return theirs, err
}

// editsAmong returns the changes to their orders, and to their record and preferences under any name
// or id that these have had and that is nobody else's.
func (p person) editsAmong(edits []db.Edit, everybody []db.Customer) []db.Edit {
	taken := map[string]bool{"": true}
	for _, other := range everybody {
		if other.CustomerNo != p.CustomerNo {
			taken[engine.Fold(other.Contact.Name)], taken[engine.Fold(string(other.Contact.ID))] = true, true
		}
	}
	theirs := map[string]bool{}
	if p.CustomerNo != 0 {
		theirs[engine.Fold(p.Contact.Name)], theirs[engine.Fold(string(p.Contact.ID))] = true, true
	}
	details := []string{"email " + p.Contact.Email, "phone " + p.Contact.Phone}
	for channel, address := range p.Addresses {
		details = append(details, string(channel)+" "+address)
	}
	for _, e := range edits { // a customer with no id who is renamed is one removed and one added
		for _, detail := range details {
			if c := e.Change; p.CustomerNo != 0 && c.Topic == merge.Topic(table.Customers) && c.Kind == merge.Removed && slices.Contains(strings.Split(c.Was, "; "), detail) {
				theirs[e.Subject] = true
			}
		}
	}
	return slices.DeleteFunc(edits, func(e db.Edit) bool {
		if id, ok := strings.CutPrefix(e.Change.Name, "Order "); e.Change.Topic == merge.Topic(table.Orders) {
			return !ok || !slices.Contains(p.ids, id)
		}
		return !theirs[e.Subject] || taken[e.Subject]
	})
}
