package merge_test

import (
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/promisepatch/promisepatch/internal/kitchen/edit/merge"
	"github.com/promisepatch/promisepatch/internal/kitchen/table"
)

// rows reads "a,b; c,d".
func rows(tableName table.Name, text string) table.Tables {
	all := []table.Row{}
	for line := range strings.SplitSeq(text, ";") {
		if row := tableName.Row(nil); line != "" {
			copy(row, strings.Split(strings.TrimSpace(line), ","))
			all = append(all, row)
		}
	}
	return table.Tables{tableName: all}
}

func run(here, file table.Tables, side merge.Side, bases ...table.Tables) merge.Result {
	r := merge.Request{Here: here, Files: file, Zone: time.UTC, Choose: func(merge.Topic) merge.Side { return side }, Baselines: merge.Baselines{}}
	for i, base := range bases {
		maps.Copy(r.Baselines, merge.Remember([]merge.Lineage{merge.Own, merge.Exported}[i], base))
	}
	return merge.Merge(r)
}

func said(changes []merge.Change) string {
	var lines []string
	for _, c := range changes {
		lines = append(lines, c.String())
	}
	return strings.Join(lines, " / ")
}

func TestEachSideKeepsWhatOnlyItHasChanged(t *testing.T) {
	const due = "2027-03-04T18:30:00Z"
	for name, c := range map[string]struct {
		tableName              table.Name
		base, here, file, want string
		changes, clashes, kept string
	}{
		"stock that has moved outlives the old file": {
			tableName: table.Ingredients, base: "figs,kg,10", here: "figs,kg,7", file: "figs,kg,10,none", want: "figs,kg,7,none",
			changes: "figs, allergens: blank → none", kept: "figs: 7 kg → 10 kg",
		},
		"a new figure for stock that has not moved is a count": {
			tableName: table.Ingredients, base: "figs,kg,10", here: "figs,kg,10", file: "figs,kg,12", want: "figs,kg,12", changes: "figs: 10 kg → 12 kg",
		},
		"a new figure for stock that has moved is the owner's to settle": {
			tableName: table.Ingredients, base: "figs,kg,10", here: "figs,kg,7", file: "figs,kg,12", want: "figs,kg,7", clashes: "figs: 7 kg → 12 kg",
		},
		"stock that is kept keeps its unit": {
			tableName: table.Ingredients, base: "figs,kg,10", here: "figs,kg,7", file: "figs,g,10000", want: "figs,g,7 kg",
			changes: "figs, unit: kg → g", clashes: "figs: 7 kg → 10000 g",
		},
		"an exclusion that was typed in outlives a file without it": {
			tableName: table.Preferences, base: "Ada,ask", here: "Ada,ask; Ada,exclude,,nuts", file: "Bo,never", want: "Ada,exclude,,nuts; Bo,never",
			changes: "Ada (ask): removed / Bo (never): added", kept: "Ada (exclude nuts): removed",
		},
		"a delivery that has come is not expected again": {
			tableName: table.Deliveries, base: "D1,Farm," + due + ",figs,2,kg", file: "D1,Farm," + due + ",figs,2,kg",
			kept: "figs in delivery D1: added (supplier Farm; due Thu 4 Mar 18:30; 2 kg)",
		},
		"an order that an export leaves out stays": {
			tableName: table.Orders, base: "A,Ada,Tart,1,,1", here: "A,Ada,Tart,1,,1", file: "B,Bo,Tart,2,,1", want: "A,Ada,Tart,1,,1; B,Bo,Tart,2,,1",
			changes: "Order B: added (Bo; 2 × Tart)",
		},
		"an agreed swap does not keep a new note out": {
			tableName: table.Orders, base: "A,Ada,Tart,1,,1", here: "A,Ada,Tart,1,,1,,,,,,Fig Tart", file: "A,Ada,Tart,1,,1,,no nuts", want: "A,Ada,Tart,1,,1,,no nuts,,,,Fig Tart",
			changes: "Order A: now with notes no nuts",
		},
		"the lines of an order are never mixed": {
			tableName: table.Orders, base: "A,Ada,Tart,1,,1", here: "A,Ada,Tart,3,,1", file: "A,Ada,Cake,1,,1", want: "A,Ada,Tart,3,,1", clashes: "Order A: 3 × Tart → 1 × Cake",
		},
		"a note that was typed in outlives a new quantity": {
			tableName: table.Orders, base: "A,Ada,Tart,1,,1", here: "A,Ada,Tart,1,,1,,no nuts", file: "A,Ada,Tart,2,,1; A,Ada,Bun,1,,2",
			want:    "A,Ada,Tart,2,,1,,no nuts; A,Ada,Bun,1,,2,,no nuts",
			changes: "Order A: 1 × Tart → 2 × Tart; 1 × Bun", kept: "Order A: now without notes no nuts",
		},
		"the file's new order of swaps is taken": {
			tableName: table.Swaps, base: "*,a,b,no; *,a,c,no", here: "*,a,b,no; *,a,c,no", file: "*,a,c,no; *,a,b,no", want: "*,a,c,no; *,a,b,no",
			changes: "Which swap is preferred: reordered",
		},
		"and its old one is not": {
			tableName: table.Swaps, base: "*,a,b,no; *,a,c,no", here: "*,a,c,no; *,a,b,no", file: "*,a,b,no; *,a,c,no", want: "*,a,c,no; *,a,b,no",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := run(rows(c.tableName, c.here), rows(c.tableName, c.file), merge.Kitchen, rows(c.tableName, c.base))
			assert.Equal(t, rows(c.tableName, c.want)[c.tableName], append([]table.Row{}, r.Tables[c.tableName]...))
			assert.Equal(t, []string{c.changes, c.clashes, c.kept}, []string{said(r.Changes), said(r.Clashes), said(r.Kept)})
		})
	}
}

func TestAFileThatBeganAsAnExportIsComparedWithThat(t *testing.T) {
	const tableName = table.Ingredients
	imported, exported := rows(tableName, "figs,kg,10"), rows(tableName, "figs,kg,7; pears,kg,1; plums,kg,1")
	here := rows(tableName, "figs,kg,5; pears,kg,1; plums,kg,1")

	edited := run(here, rows(tableName, "figs,kg,7; plums,kg,1"), merge.File, imported, exported)
	assert.Equal(t, rows(tableName, "figs,kg,5; plums,kg,1")[tableName], edited.Tables[tableName])
	assert.Empty(t, edited.Clashes)
	assert.Equal(t, here[tableName], run(here, imported, merge.File, imported, exported).Tables[tableName], "the first file takes nothing away")
}

func TestAFileOfOneLineageDoesNotUndoAnother(t *testing.T) {
	own, sold := rows(table.Ingredients, "figs,kg,10"), rows(table.Orders, "A,Ada,Tart,1,,1")
	here, baselines := table.Tables{}, merge.Baselines{}
	bring := func(given table.Tables, isShop bool) string {
		r := merge.Merge(merge.Request{Here: here, Files: given, Baselines: baselines, FromShop: func(string) bool { return isShop }})
		here = r.Tables
		maps.Copy(baselines, r.Next)
		return said(r.Changes) + said(r.Clashes)
	}
	bring(own, false)
	bring(sold, true)
	maps.Copy(here, rows(table.Orders, "A,Ada,Tart,1,,1,,no nuts"))

	workbook := table.Tables{table.Orders: here[table.Orders], table.Ingredients: here[table.Ingredients]}
	maps.Copy(baselines, merge.Remember(merge.Exported, workbook))
	maps.Copy(workbook, rows(table.Ingredients, "figs,kg,10; pears,kg,1"))
	assert.Equal(t, "pears: added (unit kg; on hand 1 kg)", bring(workbook, false))
	assert.Empty(t, bring(sold, true), "the shop never had the note")
	assert.Empty(t, bring(own, false), "the first file never had the pears")
	assert.Equal(t, workbook[table.Orders], here[table.Orders])
}

func TestOrdersFromTwoShopsAreEachRemembered(t *testing.T) {
	const tableName = table.Orders
	first := rows(tableName, "A,Ada,Tart,1,,1")
	second := run(first, rows(tableName, "B,Bo,Tart,1,,1"), merge.Kitchen, first)
	third := merge.Merge(merge.Request{
		Here: second.Tables, Files: rows(tableName, "A,Ada,Tart,2,,1"), Baselines: second.Next,
	})
	assert.Equal(t, "Order A: 1 × Tart → 2 × Tart", said(third.Changes))
}

func TestARepeatedImportChangesNothingWhateverHappenedSince(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tableName := rapid.SampledFrom(table.Names()).Draw(t, "table")
		word := rapid.SampledFrom([]string{"", "a", "b"})
		tables := rapid.Map(rapid.SliceOfN(rapid.SliceOfN(word, len(tableName.Columns()), len(tableName.Columns())), 0, 4), func(cells [][]string) table.Tables {
			all := []table.Row{}
			for _, row := range cells {
				all = append(all, append(table.Row{"x" + row[0]}, row[1:]...))
			}
			return table.Tables{tableName: all}
		})
		file, later := tables.Draw(t, "file"), tables.Draw(t, "later")
		if tableName == table.Orders { // none is ever removed
			later[tableName] = append(later[tableName], file[tableName]...)
		}
		again := run(later, file, merge.File, file)
		require.Empty(t, said(again.Changes)+said(again.Clashes))
		require.ElementsMatch(t, later[tableName], again.Tables[tableName])
	})
}
