package engine

import (
	"cmp"
	"slices"
	"strings"
)

// A Contact is how a customer is told apart from others.
type Contact struct {
	ID    CustomerID `json:"id,omitempty"`
	Name  string     `json:"name"`
	Email string     `json:"email,omitempty"`
	Phone string     `json:"phone,omitempty"`
}

// A Customer is someone whom the kitchen knows.
type Customer struct {
	Contact
	Telegram    string // a chat id
	Preferences []Preference
}

// A Rule is a kind of preference.
type Rule string

// The rules that a customer may have recorded.
const (
	RuleAllow        Rule = "allow"          // Substitute may replace Ingredient without a question
	RuleAskIfVisible Rule = "ask_if_visible" // a swap that cannot be seen needs no question
	RuleAsk          Rule = "ask"            // ask even then
	RuleNever        Rule = "never"          // no swaps
	RuleExclude      Rule = "exclude"        // nothing may bring in Ingredient, which may name an allergen
)

// A Preference is one thing that a customer has said about swaps. Ingredient and Substitute narrow
// the rules that permit a swap. They do not narrow RuleAsk and RuleNever, which are read widely.
type Preference struct {
	Rule       Rule    `json:"rule"`
	Order      OrderID `json:"order,omitempty"` // if set, it holds for that order only
	Ingredient Name    `json:"ingredient,omitempty"`
	Substitute Name    `json:"substitute,omitempty"`
}

// keys returns the details in the form in which they are compared, strongest first.
func (c Contact) keys() [4]string {
	digits := strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, c.Phone)
	return [4]string{Fold(string(c.ID)), Fold(c.Email), digits, Fold(c.Name)}
}

const nameKey = 3

// Keys returns the keys by which a customer is looked up. An order can only belong to a customer
// with whom it shares one, so a store may leave all others out of a [Kitchen].
func (c Contact) Keys() []string {
	var keys []string
	for i, key := range c.keys() {
		if key != "" {
			keys = append(keys, [...]string{"id:", "email:", "phone:", "name:"}[i]+key)
		}
	}
	return keys
}

// A Directory finds an order's customer.
type Directory struct{ byKey [4]map[string][]*Customer }

// NewDirectory indexes customers.
func NewDirectory(customers []Customer) Directory {
	d := [4]map[string][]*Customer{{}, {}, {}, make(map[string][]*Customer, len(customers))}
	for i := range customers {
		for kind, key := range customers[i].keys() {
			if key != "" {
				d[kind][key] = append(d[kind][key], &customers[i])
			}
		}
	}
	return Directory{d}
}

// Find goes by id, else e-mail, else phone, else name. Someone whom the kitchen does not know is a
// new customer, of whom nothing is recorded; that is clear. Two candidates, or a namesake with other
// details, is not.
func (d Directory) Find(c Contact) (customer Customer, isClear bool) {
	keys := c.keys()
	for kind, key := range keys {
		found := d.byKey[kind][key]
		if len(found) == 0 {
			continue
		}
		if len(found) > 1 && kind != nameKey { // a family may share an address or a number
			found = slices.DeleteFunc(slices.Clone(found), func(c *Customer) bool { return Fold(c.Name) != keys[nameKey] })
		}
		if len(found) != 1 || kind == nameKey && contradicts(keys, found[0].keys()) {
			return Customer{Contact: c}, false
		}
		return *found[0], true
	}
	return Customer{Contact: c}, true
}

func contradicts(a, b [4]string) bool {
	for kind := range nameKey {
		if a[kind] != "" && b[kind] != "" && a[kind] != b[kind] {
			return true
		}
	}
	return false
}

// preferencesFor returns the preferences that hold for an order, in an order that does not depend on the rows'.
func (c Customer) preferencesFor(order OrderID) []Preference {
	var held []Preference
	for _, p := range c.Preferences {
		if p.Order == "" || Fold(string(p.Order)) == Fold(string(order)) {
			p.Order = ""
			held = append(held, p)
		}
	}
	slices.SortFunc(held, func(a, b Preference) int {
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Ingredient, b.Ingredient), cmp.Compare(a.Substitute, b.Substitute))
	})
	return slices.Compact(held)
}
