package sheets

import (
	"slices"
	"strings"
	"unicode"
)

// A schema is the name and the columns of one table.
type schema struct {
	name     TableName
	required []string
	columns  []string // the required ones first
}

func newSchema(name TableName, required, optional string) *schema {
	return &schema{name, strings.Fields(required), strings.Fields(required + " " + optional)}
}

var (
	settingsTable    = newSchema(Settings, "setting value", "")
	ingredientsTable = newSchema(Ingredients, "ingredient unit", "on_hand allergens aliases")
	unitsTable       = newSchema(Units, "ingredient unit equals", "")
	equipmentTable   = newSchema(Equipment, "equipment", "alternatives aliases capacity")
	recipesTable     = newSchema(Recipes, "recipe", "sku aliases equipment lead_time duration yield yield_unit on_hand produced")
	recipeLinesTable = newSchema(RecipeLines, "recipe ingredient quantity", "unit")
	itemsTable       = newSchema(Items, "item recipe", "")
	swapsTable       = newSchema(Swaps, "recipe instead_of use visible", "becomes ratio one_off")
	customersTable   = newSchema(Customers, "customer", "id telegram email phone")
	preferencesTable = newSchema(Preferences, "customer rule", "order ingredient substitute")
	deliveriesTable  = newSchema(Deliveries, "delivery supplier due ingredient quantity", "unit")
	ordersTable      = newSchema(Orders, "order customer item quantity due", "line sku notes email phone customer_id made_as")
	productionTable  = newSchema(Production, "order line", "start end equipment state pinned")

	schemas = []*schema{
		settingsTable, ingredientsTable, unitsTable, equipmentTable, recipesTable, recipeLinesTable, itemsTable,
		swapsTable, customersTable, preferencesTable, deliveriesTable, ordersTable, productionTable,
	}

	// numberColumns are those that show whether a table is written with decimal commas.
	numberColumns = []string{"quantity", "on_hand", "equals", "yield", "ratio"}

	// likelyHeadings are not read, but earn a warning, because it would be costly to pass them over.
	likelyHeadings = map[string]string{
		"unit": "measure", "on_hand": "stock inventory", "allergens": "contains", "notes": "comments remarks instructions",
	}

	otherHeadings = map[string]string{"qty": "quantity", "uom": "unit", "alias": "aliases", "allergies": "allergens"}
)

// column returns the column that a heading means, in the singular or the plural.
func (s *schema) column(heading string) (string, bool) {
	key := squash(heading)
	if usual, ok := otherHeadings[key]; ok {
		key = usual
	}
	at := slices.IndexFunc(s.columns, func(column string) bool {
		return strings.TrimSuffix(squash(column), "s") == strings.TrimSuffix(key, "s")
	})
	if at < 0 {
		return "", false
	}
	return s.columns[at], true
}

// headings counts the different columns that the cells of a row name.
func (s *schema) headings(cells []string) int {
	found := map[string]bool{}
	for _, heading := range cells {
		if column, ok := s.column(heading); ok {
			found[column] = true
		}
	}
	return len(found)
}

// squash keeps only letters and digits, so that "Lead time", "lead_time" and "leadTime" are one.
func squash(name string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
