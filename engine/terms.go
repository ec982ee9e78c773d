package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Terms are what a swap was agreed on. If they change before the work is done, the agreement no longer
// holds. How the customer is reached is no part of them.
type Terms struct {
	CustomerID   CustomerID   `json:"customer_id,omitempty"`
	CustomerName string       `json:"customer"`
	Notes        string       `json:"notes,omitempty"`
	Restrictions []Preference `json:"restrictions,omitempty"` // exclusions and diets
	Lines        []Line       `json:"lines"`                  // those that are swapped, by their ids, items and SKUs

	who string // whose the restrictions are
}

// TermsOf returns the terms of an order's swaps, as the order and its customer are now.
func TermsOf(order Order, customer Match, fixes []Fix) Terms {
	t := Terms{
		CustomerID: cmp.Or(customer.Customer.ID, order.Customer.ID), CustomerName: cmp.Or(order.Customer.Name, customer.Customer.Name), Notes: order.Notes,
		Restrictions: only(customer.Customer.preferencesByOrder().of(order.ID), Preference.IsDietary), who: customer.whoRestricts(),
	}
	for _, l := range order.Lines {
		if slices.ContainsFunc(fixes, func(f Fix) bool { return f.Line == l.ID && f.ConcernsCustomer() }) {
			t.Lines = append(t.Lines, Line{ID: l.ID, Item: l.Item, SKU: l.SKU})
		}
	}
	return t
}

// ChangesTo says, a sentence each, how later terms break with these. It is empty if the agreement holds.
func (t Terms) ChangesTo(now Terms, s Settings) (changes []string) {
	say := func(format string, args ...any) { changes = append(changes, fmt.Sprintf(format, args...)) }
	isSameCustomer := IsSameName(t.CustomerName, now.CustomerName)
	if t.CustomerID != "" && now.CustomerID != "" {
		isSameCustomer = Fold(string(t.CustomerID)) == Fold(string(now.CustomerID))
	}
	if !isSameCustomer {
		say("It is now another customer's order.")
	}
	if Fold(s.NotesIn(t.Notes)) != Fold(s.NotesIn(now.Notes)) {
		say("Its notes have changed.")
	}
	for _, p := range restrictionsOnlyIn(now, t) {
		say(either(p.Rule == RuleDiet, "%s's diet is now %s.", "%s now excludes %s."), strings.ToUpper(now.who[:1])+now.who[1:], p.Ingredient)
	}
	for _, was := range t.Lines {
		switch at := slices.IndexFunc(now.Lines, func(l Line) bool { return l.ID == was.ID }); {
		case at < 0:
			say("%s is no longer on it.", was.Item)
		case Fold(now.Lines[at].Item) != Fold(was.Item):
			say("%s is now %s.", was.Item, now.Lines[at].Item)
		case Fold(now.Lines[at].SKU) != Fold(was.SKU):
			say("%s has another SKU.", was.Item)
		}
	}
	return changes
}

func restrictionsOnlyIn(t, other Terms) []Preference {
	return only(t.Restrictions, func(p Preference) bool {
		return !slices.ContainsFunc(other.Restrictions, func(q Preference) bool {
			return p.Rule == q.Rule && strings.EqualFold(string(p.Ingredient), string(q.Ingredient))
		})
	})
}
