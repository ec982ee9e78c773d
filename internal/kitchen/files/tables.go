package files

import "slices"

// A TableName names one of a kitchen's tables.
type TableName string

// The tables.
const (
	Settings    TableName = "settings"
	Ingredients TableName = "ingredients"
	Units       TableName = "units"
	Equipment   TableName = "equipment"
	Recipes     TableName = "recipes"
	RecipeLines TableName = "recipe_lines"
	Items       TableName = "items"
	Swaps       TableName = "swaps"
	Customers   TableName = "customers"
	Preferences TableName = "preferences"
	Deliveries  TableName = "deliveries"
	Orders      TableName = "orders"
	Production  TableName = "production"
)

// TableNames returns every table, each after those that it refers to.
func TableNames() []TableName {
	all := make([]TableName, len(schemas))
	for i, s := range schemas {
		all[i] = s.name
	}
	return all
}

// Columns returns the table's columns, in the order in which a [Row] holds them.
func (n TableName) Columns() []string { return n.schema().columns }

func (n TableName) schema() *schema {
	return schemas[slices.IndexFunc(schemas, func(s *schema) bool { return s.name == n })]
}

// Tables are a kitchen in the one form in which PromisePatch writes it, so that equal things have
// equal cells: numbers have a decimal point, and times are RFC 3339 in UTC.
type Tables map[TableName][]Row

// A Row is a cell for each of its table's columns. Rows are stored, so a new column goes last.
type Row []string

// Cell returns one cell of a row of the table.
func (n TableName) Cell(r Row, column string) string {
	if at := slices.Index(n.Columns(), column); at >= 0 && at < len(r) {
		return r[at]
	}
	return ""
}

// Row returns a row of the table with these cells, and the others blank.
func (n TableName) Row(cells map[string]string) Row {
	r := make(Row, len(n.Columns()))
	for i, column := range n.Columns() {
		r[i] = cells[column]
	}
	return r
}

// With returns a copy of a row of the table in which one cell is different.
func (n TableName) With(r Row, column, text string) Row {
	changed := make(Row, len(n.Columns()))
	copy(changed, r)
	changed[slices.Index(n.Columns(), column)] = text
	return changed
}

// IsTime reports whether a column holds times.
func IsTime(column string) bool { return column == "due" || column == "start" || column == "end" }
