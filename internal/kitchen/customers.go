package kitchen

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/merge"
	"github.com/promisepatch/promisepatch/internal/sheets"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// Customers returns everyone whom an order's contact might mean.
func Customers(ctx context.Context, q *db.Queries, contacts ...engine.Contact) ([]engine.Customer, error) {
	rows, err := q.CustomersByKeys(ctx, slices.Concat(each(contacts, engine.Contact.Keys)...))
	return each(rows, CustomerOf), err
}

// CustomerOf returns the customer that a row holds.
func CustomerOf(row db.Customer) engine.Customer {
	return engine.Customer{Contact: row.Contact, Telegram: row.Telegram, Preferences: row.Preferences}
}

// CustomerByKey returns the row of the customer whose record has this key. For any other key, the error is a missing row.
func CustomerByKey(ctx context.Context, q *db.Queries, key string) (db.Customer, error) {
	number, _ := strconv.ParseInt(key, 10, 64) // there is no customer 0
	return q.Customer(ctx, number)
}

// IsSamePerson asks for more than a plan does, to which a phone number is enough: a household shares one.
func IsSamePerson(a, b engine.Contact) bool {
	same := func(x, y string) bool { return x != "" && engine.Fold(x) == engine.Fold(y) }
	return a == b || same(string(a.ID), string(b.ID)) || same(a.Email, b.Email) || same(a.Name, b.Name)
}

// CustomerFor returns the row of an order's customer. For someone who has none, its number is 0.
func CustomerFor(ctx context.Context, q *db.Queries, contact engine.Contact) (db.Customer, error) {
	rows, err := q.CustomersByKeys(ctx, contact.Keys())
	found, isClear := engine.NewDirectory(each(rows, CustomerOf)).Find(contact)
	if i := slices.IndexFunc(rows, func(row db.Customer) bool { return row.Contact == found.Contact }); i >= 0 && isClear && IsSamePerson(found.Contact, contact) {
		return rows[i], err
	}
	return db.Customer{Contact: contact}, err
}

// EditCustomer stores and logs a change to a customer's chat or preferences. It leaves out a
// preference about something that the kitchen no longer has.
func EditCustomer(ctx context.Context, q *db.Queries, by string, was db.Customer, now engine.Customer) error {
	catalog, err := Catalog(ctx, q)
	if err != nil {
		return err
	}
	isGood := func(name engine.Name) bool {
		return slices.ContainsFunc(catalog.Ingredients, func(i engine.Ingredient) bool { return i.Name == name }) ||
			slices.ContainsFunc(catalog.Recipes, func(r engine.Recipe) bool { return r.Name == name })
	}
	now.Preferences = slices.DeleteFunc(now.Preferences, func(p engine.Preference) bool {
		return !slices.Contains(was.Preferences, p) && (!isGood(p.Ingredient) || !isGood(p.Substitute))
	})
	if sameCustomer(CustomerOf(was), now) {
		return nil
	}
	var before []engine.Customer
	if was.CustomerNo == 0 {
		err = SaveCustomers(ctx, q, nil, now)
	} else {
		before, err = []engine.Customer{CustomerOf(was)}, SaveCustomers(ctx, q, map[int64]engine.Customer{was.CustomerNo: now})
	}
	if err != nil {
		return err
	}
	tablesOf := func(customers ...engine.Customer) sheets.Tables {
		return sheets.Loaded{Kitchen: engine.Kitchen{Customers: customers}}.Tables()
	}
	return Log(ctx, q, Edit{By: by, At: time.Now(), Changes: merge.Diff(tablesOf(before...), tablesOf(now), time.UTC)})
}

// SaveCustomers stores changed customers under their numbers, and adds new ones.
func SaveCustomers(ctx context.Context, q *db.Queries, changed map[int64]engine.Customer, added ...engine.Customer) error {
	keysOf := func(c engine.Customer) []string { return append([]string{}, c.Keys()...) }
	var rows []db.SaveCustomersParams
	for number, c := range changed {
		rows = append(rows, db.SaveCustomersParams{CustomerNo: number, Contact: c.Contact, Telegram: c.Telegram, Preferences: c.Preferences, Keys: keysOf(c)})
	}
	if err := store.Run(q.SaveCustomers(ctx, rows)); err != nil {
		return err
	}
	_, err := q.CreateCustomers(ctx, each(added, func(c engine.Customer) db.CreateCustomersParams {
		return db.CreateCustomersParams{Contact: c.Contact, Telegram: c.Telegram, Preferences: c.Preferences, Keys: keysOf(c)}
	}))
	return err
}

func sameCustomer(a, b engine.Customer) bool {
	return a.Contact == b.Contact && a.Telegram == b.Telegram && slices.Equal(a.Preferences, b.Preferences)
}

// saveCustomers lets each customer keep their number for as long as they keep their id or, without one, their name.
func (r *Revision) saveCustomers(ctx context.Context, q *db.Queries) error {
	if slices.EqualFunc(r.Was.Kitchen.Customers, r.Now.Kitchen.Customers, sameCustomer) {
		return nil
	}
	rows, err := q.AllCustomers(ctx)
	if err != nil {
		return err
	}
	keyOf := func(c engine.Contact) string { return engine.Fold(cmp.Or(string(c.ID), c.Name)) }
	had := make(map[string][]db.Customer, len(rows))
	for _, row := range rows {
		had[keyOf(row.Contact)] = append(had[keyOf(row.Contact)], row)
	}
	changed, added := map[int64]engine.Customer{}, []engine.Customer(nil)
	for _, c := range r.Now.Kitchen.Customers {
		namesakes := had[keyOf(c.Contact)]
		if len(namesakes) == 0 {
			added = append(added, c)
			continue
		}
		at := max(slices.IndexFunc(namesakes, func(row db.Customer) bool { return row.Contact == c.Contact }), 0)
		if !sameCustomer(CustomerOf(namesakes[at]), c) {
			changed[namesakes[at].CustomerNo] = c
		}
		had[keyOf(c.Contact)] = slices.Delete(namesakes, at, at+1)
	}
	var gone []int64
	for _, namesakes := range had {
		gone = append(gone, each(namesakes, func(row db.Customer) int64 { return row.CustomerNo })...)
	}
	if err := q.DropCustomers(ctx, gone); err != nil {
		return err
	}
	return SaveCustomers(ctx, q, changed, added...)
}

// Orphans returns the orders whose customer has preferences now, and would become a stranger with none.
func Orphans(orders []engine.Order, was, now []engine.Customer) (orphans []engine.Order) {
	before, after := engine.NewDirectory(was), engine.NewDirectory(now)
	known := make(map[engine.Contact]bool, len(now))
	for _, c := range now {
		known[c.Contact] = true
	}
	for _, order := range orders {
		if customer, _ := before.Find(order.Customer); len(customer.Preferences) == 0 {
			continue
		}
		if customer, isClear := after.Find(order.Customer); isClear && !known[customer.Contact] {
			orphans = append(orphans, order)
		}
	}
	return orphans
}
