package files

import (
	"strings"
)

// A schema is the name and the columns of one table.
type schema struct {
	name     TableName
	required []string
	columns  []string           // the required ones first
	meanings map[string]meaning // by heading, squashed and in the singular
}

func newSchema(name TableName, required, optional string) *schema {
	columns := strings.Fields(required + " " + optional)
	return &schema{name, strings.Fields(required), columns, meaningsIn(name, columns)}
}

// positions is for rows that have every column, in order.
func (s *schema) positions() (all positions) {
	for i, column := range s.columns {
		all.set(column, i)
	}
	return all
}

var (
	settingsTable    = newSchema(Settings, "setting value", "")
	ingredientsTable = newSchema(Ingredients, "ingredient unit", "on_hand allergens aliases suits")
	unitsTable       = newSchema(Units, "ingredient unit equals", "")
	equipmentTable   = newSchema(Equipment, "equipment", "alternatives aliases capacity")
	recipesTable     = newSchema(Recipes, "recipe", "sku aliases equipment lead_time duration yield yield_unit on_hand produced diets")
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

	// measuredColumns are those whose heading may give a unit.
	measuredColumns = []string{"quantity", "on_hand", "yield", "equals", "lead_time", "duration"}
)
