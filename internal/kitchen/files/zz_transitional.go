package files

import "github.com/promisepatch/promisepatch/internal/kitchen/table"

// These have moved to package table.
type (
	// TableName is [table.Name].
	TableName = table.Name
	// Tables is [table.Tables].
	Tables = table.Tables
	// Task is [table.Task].
	Task = table.Task
)

// These have moved to package table.
const (
	Settings    = table.Settings
	Ingredients = table.Ingredients
	Equipment   = table.Equipment
	Recipes     = table.Recipes
	Items       = table.Items
	Swaps       = table.Swaps
	Customers   = table.Customers
	Deliveries  = table.Deliveries
	Orders      = table.Orders
)
