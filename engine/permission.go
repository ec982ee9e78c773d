package engine

import (
	"fmt"
	"slices"
	"strings"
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
	ReasonNoStock, ReasonNote, ReasonDiet, ReasonNoEquipment, ReasonNoTime,
	ReasonAllergen, ReasonNeedsConsent, ReasonHasNote,
	ReasonAllowed, ReasonNotVisible, ReasonMoved,
}

func (r ruling) stricterThan(other ruling) bool {
	return slices.Index(strictness, r.reason) < slices.Index(strictness, other.reason)
}

func (r ruling) verdict() Verdict {
	switch r.reason {
	case ReasonAllowed, ReasonNotVisible, ReasonMoved:
		return Auto
	case ReasonAllergen, ReasonNeedsConsent, ReasonHasNote:
		return Ask
	default:
		return Owner
	}
}

// nearness ranks a line's possible swaps, the lowest first. One that only a note keeps from being
// automatic is one that the customer has already accepted.
func (r ruling) nearness() int {
	if r.reason == ReasonHasNote {
		return 1
	}
	return 2 * slices.Index([]Verdict{Auto, Ask, Owner}, r.verdict())
}

// Wishes are what is known of what one order's customer wants.
type wishes struct {
	book        *Cookbook
	match       Match
	preferences []Preference
	notes       notes
	clearance   NoteClearance
}

func (b *board) wishesOf(order *Order) wishes {
	match := b.customers().Find(order.Customer)
	return wishes{book: b.book, match: match, preferences: b.preferences.of(match, order.ID), notes: notesOf(order, b.Settings)}
}

func (w wishes) isClear() bool { return w.match.Kind != Unclear }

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
	case (len(w.preferences) == 0 || w.match.Kind != Known) && !s.AskWithoutPreference:
		return rule(ReasonNoPreference, "Nothing is recorded of what this customer accepts."), true
	}
	return ruling{}, false
}

// ruleOut says why a swap is excluded, by what the customer excludes or by a diet, or nothing if it is not.
func (w wishes) ruleOut(v *variant, line *Line) string {
	if why := w.exclude(v.incoming); why != "" {
		return why
	}
	if g, need := w.firstNotSuiting(v, line, unsuited); g != nil {
		return need.brokenBy(g)
	}
	return ""
}

// exclude says why the customer cannot have one of these goods, or nothing if they can have them all.
func (w wishes) exclude(goods []*good) string {
	for _, p := range w.preferences {
		if p.Rule != RuleExclude {
			continue
		}
		e := w.book.exclusionOf(p.Ingredient)
		for _, g := range goods {
			if e.rulesOut(g) {
				return e.brokenBy(g)
			}
			if e.isAllergen && g.recipe == nil && !g.label.isRecorded() {
				return fmt.Sprintf("the customer excludes %s, and the allergens of %s are not recorded", p.Ingredient, g.name)
			}
		}
	}
	return ""
}

// permit rules on a swap that is possible.
func (w wishes) permit(v *variant, line *Line) ruling {
	if w.notes.mentionDiet() {
		return rule(ReasonNote, "%s an allergy or a diet.", either(MentionsDiet(w.notes.onOrder), "The order's notes mention", "What the customer has written mentions"))
	}
	if g := w.book.goodNamedIn(w.notes.onOrder, v); g != nil {
		return rule(ReasonNote, "The order's notes mention %s.", g.name)
	}
	if doubt := w.doubtOnDiet(v, line); doubt != "" {
		return rule(ReasonDiet, "%s", doubt)
	}
	r := w.permitByPreference(v)
	// Somebody who is asked anyway may well have named the substitute in reply.
	if g := w.book.goodNamedIn(strings.Join(w.notes.said, "\n"), v); g != nil && r.verdict() == Auto {
		return rule(ReasonNote, "What the customer has written mentions %s.", g.name)
	}
	if r.verdict() == Auto && !w.notes.isEmpty() && !w.clearance.covers(w.notes, v.recipe.name) {
		return rule(ReasonHasNote, "%s But the order has a note, so they are asked.", r.why)
	}
	return r
}

func (w wishes) permitByPreference(v *variant) ruling {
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
	w := wishes{book: b, match: Match{Kind: Known}, preferences: preferences}
	_, isBarred := w.forbidAll(s)
	var all []Permission
	for _, v := range b.variantsOf(g) {
		if v.swap.OneOff {
			continue
		}
		p := Permission{v.swap, v.recipe.name, Owner}
		if !isBarred && w.ruleOut(v, &line) == "" {
			p.Verdict = w.permit(v, &line).verdict()
		}
		all = append(all, p)
	}
	return all
}
