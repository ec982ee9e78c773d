package files

import (
	"regexp"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
)

func (l *loader) readIngredients() {
	rows, seen := l.rows(ingredientsTable), register{}
	all := make([]engine.Ingredient, 0, len(rows)) // never grown, because goods point into it
	for r := range l.each(ingredientsTable) {
		g, ok := l.define(r, "ingredient", seen)
		if !ok {
			continue
		}
		r.need("unit")
		i := engine.Ingredient{Name: g.name, Unit: unitIn(r, "unit"), Aliases: r.list("aliases")}
		i.Allergens, i.AllergensRecorded = allergensIn(r)
		i.Suits, i.SuitsRecorded = dietsIn(r, "suits")
		all = append(all, i)
		g.unit, g.measures = i.Unit, &all[len(all)-1].Measures
	}
	l.kitchen.Ingredients = all
}

// Whatever would make "nobody knows" look like a record, or "gluten free" like gluten, is picked out first.
var (
	notRecorded    = regexp.MustCompile(`^(?:[-–—?]+|n/?a|null|nan|unknown|not (?:known|recorded|sure)|tb[cd])$`)
	noAllergens    = regexp.MustCompile(`^(?:none|no|nil|no allergens)$`)
	notAnAllergen  = regexp.MustCompile(`^(?:yes|y|n|x|true|false|[\d.]+)$|\b(?:free|no|not)\b`)
	allergenJoiner = regexp.MustCompile(` ?(?:[/&+()]|\. |\band\b|\bor\b) ?`)
	labelWording   = regexp.MustCompile(`^(?:may contain|traces?)$|^(?:contains:? |may contain:? )?(?:traces of )?|\.$`)
)

func allergensIn(r row) (all []engine.Allergen, recorded bool) {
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
			if a, _ := engine.Allergen(labelWording.ReplaceAllString(text, "")).Canonical(); a != "" && !slices.Contains(all, a) {
				all = append(all, a)
			}
		}
	}
	return all, len(all) > 0
}

// reviewAllergens warns of each word that leaves an ingredient's allergens as good as not recorded.
func (l *loader) reviewAllergens() {
	own := l.kitchen.OwnAllergens()
	for _, i := range l.kitchen.Ingredients {
		for _, a := range i.Allergens {
			if a.IsUnderstood() || slices.Contains(own, a) {
				continue
			}
			fix := "write its usual name or, if it is one of your own, record it as a customer's exclusion"
			if near, ok := a.Resembles(); ok {
				fix = "did you mean " + string(near) + "?"
			}
			l.goods[i.Name].row.warn("allergens", "'%s' is no known allergen, so the allergens count as not recorded; %s", a, fix)
		}
	}
}
