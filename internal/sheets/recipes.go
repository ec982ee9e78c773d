package sheets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
)

func (l *loader) readRecipes() {
	rows, seen, skus := l.rows(recipesTable), register{}, register{}
	all := make([]engine.Recipe, 0, len(rows)) // never grown, because goods point into it
	for _, r := range rows {
		g, ok := l.define(r, "recipe", seen)
		if !ok {
			continue
		}
		all = append(all, engine.Recipe{
			Name: g.name, SKU: r.name("sku"), Aliases: r.list("aliases"), Machine: l.machineIn(r),
			LeadTime: r.duration("lead_time"), Duration: r.duration("duration"), NotProduced: !r.yesNo("produced", true),
			Yield: one, YieldUnit: unitIn(r, "yield_unit"),
		})
		recipe := &all[len(all)-1]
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
	for _, r := range l.rows(recipeLinesTable) {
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
	done := map[*good]bool{}
	for _, g := range l.goodsInOrder {
		reportLoops(g, nil, done)
	}
}

// reportLoops blames the one line that closes each loop.
func reportLoops(g *good, path []string, done map[*good]bool) {
	if done[g] {
		return
	}
	path = append(path, string(g.name))
	for _, p := range g.parts {
		if at := slices.Index(path, string(p.good.name)); at >= 0 {
			p.row.fail("ingredient", "%s contains itself (%s → %[1]s); remove one of those lines", p.good.name, strings.Join(path[at:], " → "))
		} else {
			reportLoops(p.good, path, done)
		}
	}
	done[g] = true
}
