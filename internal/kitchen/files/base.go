package files

import (
	"cmp"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/cell"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/grid"
)

// Files that are read for a running kitchen may refer to whatever it has. Its own tables stand in
// for those that the files lack, and lend the others the names that they do not define.

// lent lists the tables that define names, with the columns that a row keeps when it is lent.
var lent = map[*schema][]string{
	settingsTable:    {"setting", "value"},
	ingredientsTable: {"ingredient", "unit"},
	recipesTable:     {"recipe", "yield_unit"},
	equipmentTable:   {"equipment"},
	customersTable:   {"customer", "id", "telegram", "email", "phone"},
}

func (l *loader) addBase(base Tables) {
	if len(base) == 0 {
		return
	}
	defined := map[*schema]map[string]bool{settingsTable: {}, ingredientsTable: {}, equipmentTable: {}, customersTable: {}}
	defined[recipesTable] = defined[ingredientsTable] // they share one set of names
	for s := range lent {
		for _, r := range l.rows(s) {
			defined[s][r.defines()], defined[s][engine.Fold(r.id("id"))] = true, true
		}
		delete(defined[s], "")
	}
	for _, s := range schemas {
		own, given := l.ownTable(s), l.tables[s]
		for i, cells := range base[s.name] {
			r := row{own, grid.Record{Number: i + 1, Cells: cells}}
			switch {
			case defined[s][r.defines()], defined[s][engine.Fold(r.raw("id"))]:
			case given == nil:
				own.rows, l.tables[s] = append(own.rows, r), own
			case lent[s] != nil:
				kept := map[string]string{}
				for _, column := range lent[s] {
					kept[column] = r.raw(column)
				}
				r.Cells = s.name.Row(kept)
				given.rows, l.borrowed[nameIn(s.name, r.Cells)] = append(given.rows, r), true
			}
		}
	}
}

func (r row) defines() string {
	if r.schema == settingsTable {
		return engine.Squash(r.raw("setting"))
	}
	return engine.Fold(r.raw(r.schema.columns[0]))
}

// ownTable is for rows that PromisePatch wrote, about whose layout nothing has to be guessed.
func (l *loader) ownTable(s *schema) *table {
	return &table{loader: l, schema: s, place: place{file: string(s.name)}, position: s.positions(), notation: cell.DecimalPoint, isOwn: true}
}

// A definition is a name as one table defines it.
type definition struct {
	table TableName
	name  string
}

func nameIn(table TableName, r Row) definition {
	return definition{table, engine.Fold(cmp.Or(table.Cell(r, "id"), r[0]))}
}

// Given returns the tables that the files hold, as [Loaded.Tables] writes them.
func (l Loaded) Given() Tables {
	all, given := l.Tables(), Tables{}
	for _, table := range l.given {
		given[table] = slices.DeleteFunc(all[table], func(r Row) bool { return l.borrowed[nameIn(table, r)] })
	}
	return given
}
