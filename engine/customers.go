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
	if c == (Contact{Name: c.Name}) {
		return [4]string{nameKey: Fold(c.Name)}
	}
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
type Directory struct {
	byKey [4]map[string]*Customer // nil where several have the key
	// byKeyAndName tells apart a family who share an address or a number.
	byKeyAndName [nameKey]map[[2]string]*Customer
}

// NewDirectory indexes customers.
func NewDirectory(customers []Customer) Directory {
	d := Directory{
		[4]map[string]*Customer{{}, {}, {}, make(map[string]*Customer, len(customers))},
		[nameKey]map[[2]string]*Customer{{}, {}, {}},
	}
	for i := range customers {
		keys := customers[i].keys()
		for kind, key := range keys {
			if key == "" {
				continue
			}
			first := enter(d.byKey[kind], key, &customers[i])
			if first != &customers[i] && kind != nameKey {
				enter(d.byKeyAndName[kind], [2]string{key, keys[nameKey]}, &customers[i])
				if first != nil {
					enter(d.byKeyAndName[kind], [2]string{key, Fold(first.Name)}, first)
				}
			}
		}
	}
	return d
}

// Find goes by id, else e-mail, else phone, else name. Someone whom the kitchen does not know is a
// new customer, of whom nothing is recorded; that is clear. Two candidates, or a namesake with other
// details, is not.
func (d Directory) Find(c Contact) (customer Customer, isClear bool) {
	found, isClear := d.find(c)
	return *found, isClear
}

func (d Directory) find(c Contact) (customer *Customer, isClear bool) {
	keys := c.keys()
	for kind, key := range keys {
		found, known := d.byKey[kind][key]
		if !known {
			continue
		}
		if found == nil && kind != nameKey {
			found = d.byKeyAndName[kind][[2]string{key, keys[nameKey]}]
		}
		if found == nil || kind == nameKey && contradicts(keys, found.keys()) {
			return &Customer{Contact: c}, false
		}
		return found, true
	}
	return &Customer{Contact: c}, true
}

func contradicts(a, b [4]string) bool {
	for kind := range nameKey {
		if a[kind] != "" && b[kind] != "" && a[kind] != b[kind] {
			return true
		}
	}
	return false
}

// preferencesByOrder are a customer's preferences under their folded order ids, "" for every order.
type preferencesByOrder map[string][]Preference

func (c *Customer) preferencesByOrder() preferencesByOrder {
	all := preferencesByOrder{}
	for _, p := range c.Preferences {
		order := Fold(string(p.Order))
		p.Order = ""
		all[order] = append(all[order], p)
	}
	return all
}

// of returns the preferences that hold for an order, in an order that does not depend on the rows'.
func (all preferencesByOrder) of(order OrderID) []Preference {
	held := slices.Concat(all[""], all[Fold(string(order))])
	slices.SortFunc(held, func(a, b Preference) int {
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Ingredient, b.Ingredient), cmp.Compare(a.Substitute, b.Substitute))
	})
	return slices.Compact(held)
}
