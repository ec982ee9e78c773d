package merge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/sheets"
)

// keyColumns are the columns that say what a row is about.
var keyColumns = map[sheets.TableName][]string{
	sheets.Units:       {"ingredient", "unit"},
	sheets.RecipeLines: {"recipe", "ingredient"},
	sheets.Swaps:       {"recipe", "instead_of", "use", "becomes"},
	sheets.Preferences: {"customer", "rule", "order", "ingredient", "substitute"},
	sheets.Deliveries:  {"delivery", "ingredient"},
	sheets.Production:  {"order", "line"},
}

// byCell lists the tables whose cells are independent of each other. A row of any other but orders
// is taken or kept whole.
var byCell = map[sheets.TableName]bool{sheets.Ingredients: true, sheets.Equipment: true, sheets.Recipes: true, sheets.Customers: true}

// Key returns what tells a row's subject from the others of its table.
func Key(table sheets.TableName, r sheets.Row) string {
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
	table sheets.TableName
	keys  []string
	byKey map[string][]sheets.Row
}

func entriesOf(table sheets.TableName, rows []sheets.Row) entries {
	e := entries{table: table, byKey: make(map[string][]sheets.Row, len(rows))}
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
func partsOf(table sheets.TableName, rows []sheets.Row) (texts []string) {
	if len(rows) > 0 && table == sheets.Orders {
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

func unitOf(table sheets.TableName, r sheets.Row) string {
	return cmp.Or(table.Cell(r, "unit"), table.Cell(r, "yield_unit"), string(engine.Each))
}

// WithUnit returns a cell, with its unit if it is an amount in the unit of its row.
func WithUnit(table sheets.TableName, r sheets.Row, column string) string {
	text := table.Cell(r, column)
	if _, err := engine.ParseQuantity(text); column != "on_hand" && column != "yield" || err != nil {
		return text
	}
	return text + " " + unitOf(table, r)
}
