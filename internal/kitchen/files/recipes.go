package files

import (
	"cmp"
	"slices"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
)

func (l *loader) readRecipes() {
	rows, seen, skus := l.rows(recipesTable), register{}, register{}
	all := make([]engine.Recipe, 0, len(rows)) // never grown, because goods point into it
	for r := range l.each(recipesTable) {
		g, ok := l.define(r, "recipe", seen)
		if !ok {
			continue
		}
		all = append(all, engine.Recipe{
			Name: g.name, SKU: r.id("sku"), Aliases: r.list("aliases"), Machine: l.machineIn(r),
			LeadTime: r.duration("lead_time"), Duration: r.duration("duration"), NotProduced: !r.yesNo("produced", true),
			Yield: one, YieldUnit: unitIn(r, "yield_unit"),
		})
		recipe := &all[len(all)-1]
		recipe.Diets, _ = dietsIn(r, "diets")
		if recipe.SKU != "" {
			skus.first(r, "sku", "the SKU "+recipe.SKU)
		}
		g.doubtfulUnits = recipe.YieldUnit == "" && !r.blank("yield_unit")
		switch yield, unit, ok := r.amount("yield", "yield_unit", engine.Each); {
		case !ok:
			g.doubtfulUnits = g.doubtfulUnits || !r.blank("yield")
		case yield.IsZero():
			r.fail("yield", "a recipe cannot yield nothing; write how much its lines make")
		default:
			recipe.Yield, recipe.YieldUnit = yield, unit
		}
		g.recipe, g.unit, g.measures = recipe, cmp.Or(recipe.YieldUnit, engine.Each), &recipe.Measures
		l.recipes.Add(g.name, recipe.Aliases...)
	}
	l.kitchen.Recipes = all
}

func (l *loader) readRecipeLines() {
	seen := register{}
	for r := range l.each(recipeLinesTable) {
		r.need("recipe", "ingredient", "quantity")
		whole, used := l.recipeIn(r, "recipe"), l.goodIn(r, "ingredient")
		quantity, _ := used.quantityIn(r, "quantity", "unit")
		switch {
		case whole == nil || used == nil:
			if known := cmp.Or(whole, used); known != nil {
				known.doubtfulLines = true
			}
		case seen.first(r, "ingredient", string(used.name+" in "+whole.name)):
			whole.recipe.Lines = append(whole.recipe.Lines, engine.Need{Name: used.name, Quantity: quantity})
			whole.parts, used.component = append(whole.parts, part{r, used}), true
		}
	}
	levels := map[*good]int{}
	for _, g := range l.goodsInOrder {
		levelsBelow(g, nil, levels)
	}
}

// mostLevels is how deep sub-recipes may go.
const mostLevels = 20

// levelsBelow counts the levels of sub-recipe in g. It blames the one line that closes each loop or
// goes too deep, and then counts on as if that line were not there.
func levelsBelow(g *good, path []string, known map[*good]int) int {
	levels, done := known[g]
	if done {
		return levels
	}
	path = append(path, string(g.name))
	for _, p := range g.parts {
		switch at := slices.Index(path, string(p.good.name)); {
		case p.good.recipe == nil:
		case at >= 0:
			p.row.fail("ingredient", "%s contains itself (%s → %[1]s); remove one of those lines", p.good.name, strings.Join(path[at:], " → "))
		case len(path) > mostLevels || levelsBelow(p.good, path, known) >= mostLevels:
			p.row.fail("ingredient", "sub-recipes go more than %d levels deep here; list the ingredients of some in the recipes that use them", mostLevels)
		default:
			levels = max(levels, 1+known[p.good])
		}
	}
	known[g] = levels
	return levels
}
