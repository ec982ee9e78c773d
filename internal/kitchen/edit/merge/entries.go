package merge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/files"
)

// keyColumns are the columns that say what a row is about.
var keyColumns = map[files.TableName][]string{
	files.Units:       {"ingredient", "unit"},
	files.RecipeLines: {"recipe", "ingredient"},
	files.Swaps:       {"recipe", "instead_of", "use", "becomes"},
	files.Preferences: {"customer", "rule", "order", "ingredient", "substitute"},
	files.Deliveries:  {"delivery", "ingredient"},
	files.Production:  {"order", "line"},
}

// byCell lists the tables whose cells are independent of each other. A row of any other but orders
// is taken or kept whole.
var byCell = map[files.TableName]bool{files.Ingredients: true, files.Equipment: true, files.Recipes: true, files.Customers: true}

// Key returns what tells a row's subject from the others of its table.
func Key(table files.TableName, r files.Row) string {
	key := []string{cmp.Or(table.Cell(r, "id"), r[0])}
	if columns := keyColumns[table]; columns != nil {
		for _, column := range columns[1:] {
			key = append(key, table.Cell(r, column))
		}
	}
	return engine.Fold(strings.Join(key, "\x1f"))
}

// entries are a table's rows, by what they are about.
type entries struct {
	table files.TableName
	keys  []string
	byKey map[string][]files.Row
}

func entriesOf(table files.TableName, rows []files.Row) entries {
	e := entries{table: table, byKey: make(map[string][]files.Row, len(rows))}
	for _, r := range rows {
		key := Key(table, r)
		if e.byKey[key] == nil {
			e.keys = append(e.keys, key)
		}
		e.byKey[key] = append(e.byKey[key], r)
	}
	return e
}

func (e entries) among(others entries) []string {
	return slices.DeleteFunc(slices.Clone(e.keys), func(key string) bool { return others.byKey[key] == nil })
}

// partsOf returns the parts of an entry that are compared, each by itself.
func partsOf(table files.TableName, rows []files.Row) (texts []string) {
	if len(rows) > 0 && table == files.Orders {
		return partsOfOrder(rows)
	}
	if len(rows) == 1 && byCell[table] {
		for _, column := range table.Columns() {
			texts = append(texts, WithUnit(table, rows[0], column))
		}
		return texts
	}
	for _, r := range rows {
		texts = append(texts, strings.TrimRight(strings.Join(r, "\x1f"), "\x1f")) // so that a new column changes nothing
	}
	if slices.Sort(texts); len(texts) > 1 {
		return []string{strings.Join(texts, "\x1e")}
	}
	return texts
}

func unitOf(table files.TableName, r files.Row) string {
	return cmp.Or(table.Cell(r, "unit"), table.Cell(r, "yield_unit"), string(engine.Each))
}

// WithUnit returns a cell, with its unit if it is an amount in the unit of its row.
func WithUnit(table files.TableName, r files.Row, column string) string {
	text := table.Cell(r, column)
	if _, err := engine.ParseQuantity(text); column != "on_hand" && column != "yield" || err != nil {
		return text
	}
	return text + " " + unitOf(table, r)
}
