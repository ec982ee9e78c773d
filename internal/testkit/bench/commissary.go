// Package bench measures the product against its targets. Machines are noisy, so each is a ratio within one run.
package bench

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"testing/fstest"
)

// A Commissary is a week of orders for 100 cakes, each from a customer of their own. One in ten needs the
// raspberries. Nine in ten of those have a swap; two in five customers allow it, and two in five want to be asked.
type Commissary struct {
	Orders   int
	IsScarce bool // there are strawberries for about half of those who would take them
	Tarts    int  // more orders, each with a fruit of its own, for small cases to be about
}

// NoRaspberries is the facts that threaten one order in ten.
const NoRaspberries = `[{"kind": "delivery", "delivery": "VP-1", "received": {"raspberries": "0"}}]`

// NoFruitFor returns the facts that threaten one tart, which is then fixed without a question.
func NoFruitFor(tart int) string {
	return fmt.Sprintf(`[{"kind": "loss", "ingredient": "fruit %d"}]`, tart)
}

type table struct{ bytes.Buffer }

func (t *table) row(format string, args ...any) { fmt.Fprintf(t, format+"\n", args...) }

// Files returns the kitchen as CSV files, the same each time.
func (c Commissary) Files() fs.FS {
	tables := map[string]*table{}
	begin := func(name, columns string) *table {
		tables[name] = new(table)
		tables[name].row("%s", columns)
		return tables[name]
	}
	var (
		ingredients = begin("ingredients", "ingredient,unit,on_hand,allergens")
		recipes     = begin("recipes", "recipe,lead_time,duration")
		lines       = begin("recipe_lines", "recipe,ingredient,quantity")
		swaps       = begin("swaps", "recipe,instead_of,use,becomes,visible")
		customers   = begin("customers", "customer,telegram")
		preferences = begin("preferences", "customer,rule,ingredient,substitute")
		orders      = begin("orders", "order,line,customer,item,quantity,due")
		production  = begin("production", "order,line,start,end,equipment,state")
		dice        = rand.New(rand.NewPCG(1, 2)) //nolint:gosec // it is to repeat itself
	)
	begin("settings", "setting,value").row("name,Commissary\ntimezone,UTC")
	begin("deliveries", "delivery,supplier,due,ingredient,quantity").row("VP-1,Valley Produce,+1h,raspberries,%d", c.Orders)

	const staples, cakes = 200, 100
	ingredients.row("raspberries,kg,0,none\nstrawberries,kg,%d,none", c.Orders/map[bool]int{false: 20, true: 50}[c.IsScarce])
	for n := range staples {
		ingredients.row("staple %d,kg,%d,none", n, 10*c.Orders)
	}
	bake := func(recipe, fruit string, base []int) {
		recipes.row("%s,5h,1h", recipe)
		for _, n := range base {
			lines.row("%s,staple %d,0.25", recipe, n)
		}
		if fruit != "" {
			lines.row("%s,%s,0.5", recipe, fruit)
		}
	}
	for n := range cakes {
		cake, base := fmt.Sprint("Cake ", n), dice.Perm(staples)[:7]
		if n >= cakes/10 {
			bake(cake, "", base)
			continue
		}
		bake(cake, "raspberries", base)
		bake(cake+" B", "strawberries", base)
		if n < cakes/10-1 {
			swaps.row("%s,raspberries,strawberries,%[1]s B,yes", cake)
		}
	}

	place := func(n int, item, preference string) {
		start := 180 + dice.IntN(9820)
		customers.row("Customer %d,%d", n, 10_000+n)
		preferences.row("Customer %d,%s", n, preference)
		orders.row("O%07d,1,Customer %[1]d,%s,1,+%dm", n, item, start+300)
		production.row("O%07d,1,+%dm,+%dm,,scheduled", n, start, start+60)
	}
	const allow, ask = "allow,raspberries,strawberries", "ask_if_visible,,"
	for n := range c.Orders {
		place(n, fmt.Sprint("Cake ", n%cakes), []string{allow, allow, ask, ask, "never,,"}[dice.IntN(5)])
	}
	for n := range c.Tarts {
		tart, fruit := fmt.Sprint("Tart ", n), fmt.Sprint("fruit ", n)
		ingredients.row("%s,kg,1,none\nother %[1]s,kg,1,none", fruit)
		bake(tart, fruit, nil)
		swaps.row("%s,%s,other %[2]s,,no", tart, fruit)
		place(c.Orders+n, tart, ask)
	}

	files := fstest.MapFS{}
	for name, t := range tables {
		files[name+".csv"] = &fstest.MapFile{Data: t.Bytes()}
	}
	return files
}
