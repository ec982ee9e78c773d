package engine

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// A ruling is a verdict with the rule that gave it.
type ruling struct {
	reason Reason
	why    string
}

func rule(reason Reason, format string, args ...any) ruling {
	return ruling{reason, fmt.Sprintf(format, args...)}
}

// strictness lists the reasons from the strictest to the mildest.
var strictness = []Reason{
	ReasonHandedOver, ReasonUnknown, ReasonStarted, ReasonConflict, ReasonForbidden, ReasonNoPreference, ReasonNoSwap, ReasonExcluded,
	ReasonNoStock, ReasonNote, ReasonNoEquipment, ReasonNoTime,
	ReasonAllergen, ReasonNeedsConsent,
	ReasonAllowed, ReasonNotVisible, ReasonMoved,
}

func (r ruling) stricterThan(other ruling) bool {
	return slices.Index(strictness, r.reason) < slices.Index(strictness, other.reason)
}

func (r ruling) verdict() Verdict {
	switch r.reason {
	case ReasonAllowed, ReasonNotVisible, ReasonMoved:
		return Auto
	case ReasonAllergen, ReasonNeedsConsent:
		return Ask
	default:
		return Owner
	}
}

// Wishes are what is known of what one order's customer wants.
type wishes struct {
	book        *Cookbook
	customer    Customer
	isClear     bool
	preferences []Preference
	notes       string
	notesOnDiet func() bool // the search is slow, and most orders never get to it
}

func (b *board) wishesOf(order *Order) wishes {
	customer, isClear := b.customers().find(order.Customer)
	if b.preferences[customer] == nil { // a wholesale customer may have one for each of many orders
		b.preferences[customer] = customer.preferencesByOrder()
	}
	onDiet := sync.OnceValue(func() bool { return MentionsDiet(order.Notes) })
	return wishes{b.book, *customer, isClear, b.preferences[customer].of(order.ID), order.Notes, onDiet}
}

func (w wishes) has(rule Rule) bool {
	return slices.ContainsFunc(w.preferences, func(p Preference) bool { return p.Rule == rule })
}

// forbidAll returns the ruling, if there is one, that stands in the way of every swap.
func (w wishes) forbidAll(s Settings) (ruling, bool) {
	for _, p := range w.preferences {
		if p.Rule != RuleAllow {
			continue
		}
		if w.has(RuleNever) {
			return rule(ReasonConflict, "The customer's preferences allow %s and also say never to swap.", p.Substitute), true
		}
		if g := w.book.goods[p.Substitute]; g != nil {
			if why := w.exclude(append([]*good{g}, g.inside...)); why != "" {
				return rule(ReasonConflict, "The customer's preferences allow %s, but %s.", p.Substitute, why), true
			}
		}
	}
	switch {
	case w.has(RuleNever):
		return rule(ReasonForbidden, "The customer wants no swaps."), true
	case len(w.preferences) == 0 && !s.AskWithoutPreference:
		return rule(ReasonNoPreference, "Nothing is recorded of what this customer accepts."), true
	}
	return ruling{}, false
}

// exclude says why the customer cannot have one of these goods, or nothing if they can have them all.
// An exclusion is read both as an ingredient and as an allergen, since "eggs" is both.
func (w wishes) exclude(goods []*good) string {
	for _, p := range w.preferences {
		if p.Rule != RuleExclude {
			continue
		}
		named := w.book.byName[Fold(string(p.Ingredient))]
		allergen, known := Allergen(p.Ingredient).Canonical()
		isAllergen := known || named == nil || w.book.listsAllergen(allergen)
		for _, g := range goods {
			itself, _ := Allergen(g.name).Canonical()
			switch {
			case g == named:
				return fmt.Sprintf("the customer excludes %s", g.name)
			case !isAllergen || g.recipe != nil:
			case itself.overlaps(allergen) || slices.ContainsFunc(g.allergens, allergen.overlaps):
				return fmt.Sprintf("the customer excludes %s, which rules out %s", p.Ingredient, g.name)
			case !g.recorded:
				return fmt.Sprintf("the customer excludes %s, and the allergens of %s are not recorded", p.Ingredient, g.name)
			}
		}
	}
	return ""
}

// permit rules on a swap that is possible.
func (w wishes) permit(v *variant) ruling {
	if w.notesOnDiet() {
		return rule(ReasonNote, "The order's notes mention an allergy or a diet.")
	}
	if g := w.mentioned(v); g != nil {
		return rule(ReasonNote, "The order's notes mention %s.", g.name)
	}
	swap := fmt.Sprintf("%s for %s", v.swap.Use, v.swap.InsteadOf)
	covers := func(rule Rule, exactly bool) bool {
		return slices.ContainsFunc(w.preferences, func(p Preference) bool {
			return p.Rule == rule && (p.Ingredient == v.swap.InsteadOf || p.Ingredient == "" && !exactly) &&
				(p.Substitute == v.swap.Use || p.Substitute == "" && !exactly)
		})
	}
	switch {
	case len(v.adds) > 0:
		return rule(ReasonAllergen, "Using %s adds %s, so the customer must agree.", swap, list(v.adds))
	case len(v.unsure) > 0:
		return rule(ReasonAllergen, "The allergens of %s are not recorded, so the customer must agree.", list(v.unsure))
	case covers(RuleAllow, true):
		return rule(ReasonAllowed, "The customer allows %s.", swap)
	case !v.swap.Visible && covers(RuleAskIfVisible, false) && !w.has(RuleAsk):
		return rule(ReasonNotVisible, "Using %s does not show, and the customer wants to be asked only about swaps that do.", swap)
	}
	return rule(ReasonNeedsConsent, "Using %s needs the customer's agreement.", swap)
}

// mentioned returns an incoming good that the notes name.
func (w wishes) mentioned(v *variant) *good {
	if w.notes == "" {
		return nil
	}
	notes := words(w.notes)
	for _, g := range append([]*good{w.book.goods[v.swap.Use]}, v.incoming...) {
		for _, name := range append([]string{string(g.name)}, g.aliases...) {
			if name := words(name); strings.TrimSpace(name) != "" && strings.Contains(notes, name) {
				return g
			}
		}
	}
	return nil
}

// A Permission is the verdict that one authored swap would get, given stock and time enough.
type Permission struct {
	Swap    Swap
	Makes   Name
	Verdict Verdict
}

// Permissions rules on each swap that a plan could offer for a line, in the table's order. The
// preferences are those that hold for its order, which has no notes.
func (b *Cookbook) Permissions(line Line, preferences []Preference, s Settings) []Permission {
	g := b.madeAs(line)
	if g == nil || g.unknown {
		return nil
	}
	w := wishes{book: b, isClear: true, preferences: preferences, notesOnDiet: func() bool { return false }}
	_, isBarred := w.forbidAll(s)
	var all []Permission
	for _, v := range b.variantsOf(g) {
		if v.swap.OneOff {
			continue
		}
		p := Permission{v.swap, v.recipe.name, Owner}
		if !isBarred && w.exclude(v.incoming) == "" {
			p.Verdict = w.permit(v).verdict()
		}
		all = append(all, p)
	}
	return all
}
