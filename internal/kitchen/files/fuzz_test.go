package files_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/files"
)

// requireSound holds for any files: they have problems that say where, or load as a kitchen that
// can be stored and read again.
func requireSound(t *testing.T, loaded files.Loaded, err error) {
	t.Helper()
	if err != nil {
		var problems files.Problems
		require.ErrorAs(t, err, &problems)
		require.NotEmpty(t, problems)
		for _, p := range problems {
			require.NotEmpty(t, p.File, "only the engine noticed: %s", p)
		}
		return
	}
	tables := loaded.Tables()
	again, err := files.Read(files.Source{Base: tables})
	require.NoError(t, err)
	require.Equal(t, tables, again.Tables())
	for _, o := range loaded.Kitchen.Orders {
		require.NotContains(t, loaded.Closed, o.ID)
		require.NotEmpty(t, o.Lines)
		seen := map[engine.LineID]bool{"": true}
		for _, line := range o.Lines {
			require.False(t, seen[line.ID], "line %q of order %q", line.ID, o.ID)
			seen[line.ID] = true
		}
	}
}

func FuzzAnyFileLoadsOrHasProblems(f *testing.F) {
	tables := []string{"settings", "ingredients", "equipment", "recipes", "recipe_lines", "customers", "units", "swaps", "orders", "preferences"}
	for i, table := range tables[:6] {
		f.Add(uint8(i), small[table])
	}
	f.Add(uint8(6), "ingredient,unit,equals\nplums,punnet,125 g")
	f.Add(uint8(7), "recipe,instead_of,use,visible,becomes,ratio\nPavlova,plums,figs,no,Fig Pavlova,\n*,cream,figs,yes,,2")
	f.Add(uint8(8), "order,customer,item,quantity,due\n1,C1,Pavlova,2 dozen,4/13/2027 6:30 pm")
	f.Add(uint8(9), "customer,rule,ingredient\nAda,exclude,nuts")
	f.Add(uint8(8), "Order #;Client;Product;Qty (dozen);Date;Time;Allergies\n1;Ada;Pavlova;1,5;46542;2-4 pm;nuts")
	f.Fuzz(func(t *testing.T, table uint8, text string) {
		loaded, err := files.Load(folder(sources{tables[int(table)%len(tables)]: text}), now)
		requireSound(t, loaded, err)
	})
}

// fuzzOn reads each file that is made up for the small kitchen.
func fuzzOn(f *testing.F, file func(testing.TB, string) files.File) {
	base, err := files.Load(folder(nil), now)
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, contents string) {
		loaded, err := files.Read(files.Source{Files: []files.File{file(t, contents)}, Base: base.Tables(), Now: now})
		requireSound(t, loaded, err)
	})
}

func FuzzAnyExport(f *testing.F) {
	for _, shop := range []string{"shopify", "square", "woocommerce"} {
		f.Add(string(exportOf(f, shop).Data))
	}
	f.Add(shopify + "#1,Cy,,,1,Pavlova - Big,,," + due)
	f.Add("status,order_id,line_item_1\nnew,1,name:Pavlova|quantity:1|meta:a:b")
	fuzzOn(f, func(_ testing.TB, contents string) files.File { return text("export.csv", contents) })
}

func FuzzAnyWorkbook(f *testing.F) {
	f.Add(string(book(f, "", nil, "orders", oneOrder).Data))
	fuzzOn(f, func(_ testing.TB, contents string) files.File { return text("k.xlsx", contents) })
}

// FuzzAnySheet gets past the archive's checksums, which stop most changes to a whole workbook.
func FuzzAnySheet(f *testing.F) {
	f.Add(sheetStart + orderEnd + sheetEnd)
	f.Add(sheetStart + `<c r="D2" s="0"><v>1e3</v></c><c t="b"><v>1</v></c></row></sheetData><mergeCells><mergeCell ref="A2:B3"/></mergeCells></worksheet>`)
	fuzzOn(f, withXML)
}
