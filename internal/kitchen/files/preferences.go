package files

import (
	"regexp"
	"slices"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/text/names"
)

func (l *loader) readPreferences() {
	type held struct {
		by *engine.Customer
		engine.Preference
	}
	excludable, diets, seen := l.excludable(), l.dietNames(), map[held]bool{}
	for r := range l.each(preferencesTable) {
		r.need("customer", "rule")
		customers := l.customersIn(r)
		p := engine.Preference{
			Rule:  choice(r, "rule", "rule", rules...),
			Order: engine.OrderID(r.id("order")),
		}
		if o := l.orderIn(r, "so this preference holds for nothing"); o != nil {
			p.Order = o.ID
		}
		var all []engine.Preference
		switch p.Rule {
		case "":
		case engine.RuleExclude:
			for _, p.Ingredient = range l.exclusionsIn(r, excludable) {
				all = append(all, p)
			}
		case engine.RuleDiet:
			for _, p.Ingredient = range customersDietsIn(r, diets) {
				all = append(all, p)
			}
		default:
			p.Ingredient, p.Substitute = l.narrowing(r, p.Rule, "ingredient"), l.narrowing(r, p.Rule, "substitute")
			all = append(all, p)
		}
		if len(customers) > 1 {
			effect := "holds for all of them"
			if p.Rule == engine.RuleAllow || p.Rule == engine.RuleAskIfVisible { // nobody gets a namesake's permission
				effect, all = "is not used", nil
			}
			r.warn("customer", "%d customers are called %s, so this preference %s; give each an id in the %s table, and write the id here",
				len(customers), customers[0].Name, effect, customersTable.name)
		}
		for _, customer := range customers {
			for _, p := range all {
				// Most customers have only the one, which needs no remembering.
				if key := (held{customer, p}); len(customer.Preferences) == 0 {
					customer.Preferences = []engine.Preference{p}
				} else if customer.Preferences[0] != p && !seen[key] {
					seen[key], customer.Preferences = true, append(customer.Preferences, p)
				}
			}
		}
	}
}

func (l *loader) narrowing(r row, rule engine.Rule, column string) engine.Name {
	if rule == engine.RuleAllow && r.blank(column) {
		r.fail(column, "allow names one swap; fill in both ingredient and substitute, or use ask_if_visible")
	}
	if g := l.goodIn(r, column); g != nil {
		return g.name
	}
	return ""
}

// excludable indexes all that an exclusion may name, apart from the other names of known allergens.
func (l *loader) excludable() *names.Index[engine.Name] {
	index := names.New[engine.Name]("ingredient or allergen")
	for _, a := range engine.KnownAllergens() {
		index.Add(engine.Name(a))
	}
	for _, g := range l.goodsInOrder {
		index.Add(g.name, g.row.list("aliases")...)
	}
	for _, i := range l.kitchen.Ingredients {
		for _, a := range i.Allergens {
			index.Add(engine.Name(a))
		}
	}
	return index
}

// exclusionsIn keeps each name as it was written, because the engine reads it both as an ingredient
// and as an allergen: an alias such as "nuts" must not be narrowed to the one ingredient that has it.
func (l *loader) exclusionsIn(r row, excludable *names.Index[engine.Name]) []engine.Name {
	if !r.blank("substitute") {
		r.fail("substitute", "exclude takes no substitute; put what is excluded under ingredient, and leave this blank")
		return nil
	}
	var listed []string
	for _, item := range r.list("ingredient") {
		if _, ok := excludable.Lookup(item); ok {
			listed = append(listed, item)
			continue
		}
		for _, text := range allergenJoiner.Split(item, -1) {
			listed = append(listed, exclusionWording.ReplaceAllString(text, ""))
		}
	}
	listed = slices.DeleteFunc(listed, func(text string) bool { return text == "" })
	if _, ok := excludable.Lookup(r.text("ingredient")); ok {
		listed = []string{r.name("ingredient")} // its name may hold a comma
	}
	if len(listed) == 0 {
		r.fail("ingredient", "exclude needs something to exclude; name an ingredient or an allergen")
	}
	var all []engine.Name
	for _, text := range listed {
		all = append(all, engine.Name(text))
		if _, known := engine.Allergen(text).Canonical(); known || l.isInAnIngredientsName(text) {
			continue
		}
		_, isFound := excludable.Lookup(text)
		if _, isNear := excludable.Nearest(text); isFound || isNear || r.excused("ingredient", text, ingredientsTable, recipesTable) {
			refer(r, "ingredient", text, excludable, ingredientsTable, recipesTable)
			continue
		}
		// To take it would be to promise a protection that no ingredient's row bears out.
		r.fail("ingredient", "no ingredient or allergen '%s'; add it as an ingredient, or to the allergens of those that have it", text)
	}
	return all
}

var exclusionWording = regexp.MustCompile(`(?i)^(?:all|any|no|allergic to) |[ -](?:allergy|allergies|intolerance)$`)

// isInAnIngredientsName takes "pork" for pork belly, as the engine does.
func (l *loader) isInAnIngredientsName(text string) bool {
	return slices.ContainsFunc(l.kitchen.Ingredients, func(i engine.Ingredient) bool {
		return strings.Contains(" "+engine.Fold(string(i.Name))+" ", " "+engine.Fold(text)+" ")
	})
}
