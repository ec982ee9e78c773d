package sheets

import (
	"regexp"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/sheets/names"
)

func (l *loader) readIngredients() {
	rows, seen, known := l.rows(ingredientsTable), register{}, names.New("allergen", engine.KnownAllergens()...)
	all := make([]engine.Ingredient, 0, len(rows)) // never grown, because goods point into it
	for r := range l.each(ingredientsTable) {
		g, ok := l.define(r, "ingredient", seen)
		if !ok {
			continue
		}
		r.need("unit")
		i := engine.Ingredient{Name: g.name, Unit: unitIn(r, "unit"), Aliases: r.list("aliases")}
		i.Allergens, i.AllergensRecorded = allergensIn(r, known)
		all = append(all, i)
		g.unit, g.measures = i.Unit, &all[len(all)-1].Measures
	}
	l.kitchen.Ingredients = all
}

// A word that is not known is taken for the kitchen's own allergen. So whatever would hide a real
// one that way, or make "nobody knows" look like a record, is picked out first.
var (
	notRecorded    = regexp.MustCompile(`^(?:[-–—?]+|n/?a|null|nan|unknown|not (?:known|recorded|sure)|tb[cd])$`)
	noAllergens    = regexp.MustCompile(`^(?:none|no|nil|no allergens)$`)
	notAnAllergen  = regexp.MustCompile(`^(?:yes|y|n|x|true|false|[\d.]+)$|\b(?:free|no|not)\b`)
	allergenJoiner = regexp.MustCompile(` ?(?:[/&+()]|\band\b|\bor\b) ?`)
	labelWording   = regexp.MustCompile(`^(?:contains:? |may contain:? )?(?:traces of )?|\.$`)
)

func allergensIn(r row, known *names.Index[engine.Allergen]) (all []engine.Allergen, recorded bool) {
	listed := r.list("allergens")
	if len(listed) == 0 || len(listed) == 1 && notRecorded.MatchString(engine.Fold(listed[0])) {
		return nil, false
	}
	if len(listed) == 1 && noAllergens.MatchString(engine.Fold(listed[0])) {
		return nil, true
	}
	for _, item := range listed {
		item = engine.Fold(item)
		if notRecorded.MatchString(item) || noAllergens.MatchString(item) || notAnAllergen.MatchString(item) {
			r.fail("allergens", "'%s' is not an allergen; list those that it contains, write none, or leave the cell blank if nobody knows", item)
			continue
		}
		for _, text := range allergenJoiner.Split(item, -1) {
			a, isKnown := engine.Allergen(labelWording.ReplaceAllString(text, "")).Canonical()
			if a == "" || slices.Contains(all, a) {
				continue
			}
			all = append(all, a)
			if isKnown {
				continue
			}
			if near, ok := known.Nearest(string(a)); ok {
				r.warn("allergens", "'%s' is taken for an allergen of the kitchen's own; did you mean %s?", a, near)
			}
		}
	}
	return all, len(all) > 0
}
