package engine

import (
	"slices"
	"strings"
)

// A label is what an ingredient's row says of its allergens.
type label struct {
	words      []Allergen // as they are written, sorted
	isFilledIn bool
	allergens  []Allergen // what the words come to, under the usual names
	unknown    []Allergen // the words that might hide any allergen
}

// isRecorded reports whether an allergen that the label does not list is known to be absent.
func (l label) isRecorded() bool { return l.isFilledIn && len(l.unknown) == 0 }

func labelOf(i Ingredient) label {
	l := label{isFilledIn: i.AllergensRecorded}
	for _, word := range i.Allergens {
		word = Allergen(Fold(string(word)))
		found, isUnderstood := allergensIn(string(word))
		l.words, l.allergens = append(l.words, word), append(l.allergens, found...)
		if !isUnderstood {
			l.allergens, l.unknown = append(l.allergens, word), append(l.unknown, word)
		}
	}
	slices.Sort(l.words)
	l.allergens = sortedSet(l.allergens)
	return l
}

// UnknownAllergens returns the words in the ingredients' allergens that are no known allergen.
func (c Catalog) UnknownAllergens() (unknown []Allergen) {
	for _, i := range c.Ingredients {
		unknown = append(unknown, labelOf(i).unknown...)
	}
	return sortedSet(unknown)
}

// OwnAllergens returns the unknown words that are allergens of the kitchen's own, because some
// customer excludes that very word. A likely misspelling is never one: "diary" would hide milk.
func (k Kitchen) OwnAllergens() []Allergen {
	unknown := k.UnknownAllergens()
	if len(unknown) == 0 {
		return nil
	}
	excluded := map[string]bool{}
	for _, c := range k.Customers {
		for _, p := range c.Preferences {
			if p.Rule == RuleExclude {
				excluded[words(string(p.Ingredient))] = true
			}
		}
	}
	return only(unknown, func(a Allergen) bool {
		if !excluded[words(string(a))] {
			return false
		}
		_, isMisspelt := a.Resembles()
		return !isMisspelt
	})
}

// Cookbook is [NewCookbook] for a kitchen whose customers' exclusions may define allergens of its own: see
// [Kitchen.OwnAllergens].
func (k Kitchen) Cookbook() (*Cookbook, error) {
	book, err := NewCookbook(k.Catalog)
	if own := k.OwnAllergens(); err == nil && len(own) > 0 {
		for _, g := range book.goods {
			g.label.unknown = slices.DeleteFunc(g.label.unknown, func(a Allergen) bool { return slices.Contains(own, a) })
		}
	}
	return book, err
}

// An exclusion is what a customer excludes. It is read both as an ingredient and as an allergen, since "eggs" is both.
type exclusion struct {
	word       Name
	named      *good // nil if the kitchen has nothing of that name
	allergen   Allergen
	isAllergen bool
	// isOnlyASource is set for one of the kitchen's ingredients, such as cream, that is a source of an allergen
	// and not its name. No swap brings that allergen in, but an order is not unsuitable for having it.
	isOnlyASource bool
	// forms are the other goods whose names hold the word, if that is no allergen: "strawberry jam" for strawberries.
	forms []*good
}

func (b *Cookbook) exclusionOf(word Name) exclusion {
	if e, isKnown := b.exclusions[word]; isKnown {
		return e
	}
	e, spelling := exclusion{word: word, named: b.byName[Fold(string(word))]}, words(string(word))
	e.allergen, _ = Allergen(word).Canonical()
	if e.named != nil && allergenByWords[spelling] == "" {
		e.allergen = Allergen(Fold(string(word))) // "salmon fillet" is that ingredient, and not all fish
	}
	e.isAllergen = e.named == nil || allergenByWords[spelling] != "" || slices.ContainsFunc(b.allergens, e.allergen.overlaps)
	e.isOnlyASource = e.named != nil && allergenByWords[spelling] != "" && allergenByName[spelling] == ""
	if allergenByWords[spelling] == "" && strings.TrimSpace(spelling) != "" {
		for _, g := range b.goods {
			if name := words(string(g.name)); strings.Contains(name, spelling) && !strings.Contains(name, spelling+"free ") && !strings.Contains(name, " no"+spelling) {
				e.forms = append(e.forms, g)
			}
		}
	}
	b.exclusions[word] = e
	return e
}

// rulesOut reports whether a good is known to be, or to contain, what is excluded.
func (e exclusion) rulesOut(g *good) bool {
	return g == e.named || len(g.inside) == 0 && slices.Contains(e.forms, g) || e.isAllergen && g.hasAllergen(e.allergen)
}

func (e exclusion) brokenBy(g *good) Message {
	if g == e.named {
		return say(SaysExcludes, g.name)
	}
	return say(SaysRulesOut, say(SaysExcludes, e.word), g.name)
}

// hasAllergen goes by an ingredient's label, and by its name: almonds are nuts, whatever their row says.
func (g *good) hasAllergen(a Allergen) bool {
	return g.recipe == nil && (g.asAllergen.overlaps(a) || slices.ContainsFunc(g.label.allergens, a.overlaps))
}
