package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/sheets/names"
)

// A table prints a plan in a kitchen's own units and time.
type table struct {
	*tabwriter.Writer
	zone  *time.Location
	units map[engine.Name]engine.Unit
}

func printFindings(out io.Writer, catalog engine.Catalog, f cases.Findings) error {
	if f.Question != nil {
		_, err := fmt.Fprintf(out, "%s\n\nRun it again with --answer and your answer.\n", printable(*f.Question))
		return err
	}
	zone, err := time.LoadLocation(catalog.Settings.Timezone)
	if err != nil {
		return err
	}
	t := table{tabwriter.NewWriter(out, 0, 0, 2, ' ', 0), zone, map[engine.Name]engine.Unit{}}
	for _, i := range catalog.Ingredients {
		t.units[i.Name] = i.Unit
	}
	for _, r := range catalog.Recipes {
		t.units[r.Name] = r.YieldUnit
	}

	for _, fact := range f.Facts {
		t.row(t.fact(fact))
	}
	verdicts := map[engine.Verdict]int{}
	if len(f.Orders) > 0 {
		t.row()
		t.row("ORDER", "CUSTOMER", "DUE", "VERDICT", "WHAT AND WHY")
	}
	for _, order := range f.Orders {
		verdicts[order.Verdict]++
		t.order(order)
	}
	t.row()
	t.row(fmt.Sprintf("%d automatic · %d to ask · %d for the owner · %d untouched", verdicts[engine.Auto], verdicts[engine.Ask], verdicts[engine.Owner], f.Untouched))
	for _, doubt := range f.Doubts {
		t.row("Check: " + doubt.Why)
	}
	return t.Flush()
}

func (t table) row(cells ...string) {
	for i := range cells {
		cells[i] = printable(cells[i])
	}
	fmt.Fprintln(t, strings.Join(cells, "\t"))
}

func (t table) order(o cases.OrderView) {
	var lines []string
	for _, threat := range o.Evidence {
		for _, s := range threat.Short {
			lines = append(lines, fmt.Sprintf("%s needs %s of %s by %s, and can have %s.", threat.Item, s.Needed.In(s.Unit), s.Ingredient, t.when(s.By), s.Available.In(s.Unit)))
		}
		if threat.Out != "" {
			lines = append(lines, fmt.Sprintf("%s needs the %s.", threat.Item, threat.Out))
		}
	}
	for _, fix := range o.Fixes {
		if fix.Recipe != "" {
			lines = append(lines, fmt.Sprintf("Make it as %s.", fix.Recipe))
		}
		if fix.Machine != "" {
			lines = append(lines, fmt.Sprintf("Move %s to the %s.", fix.Item, fix.Machine))
		}
	}
	lines = append(lines, o.Why)
	t.row(string(o.Order), o.Customer, t.when(o.Due), fmt.Sprintf("%s (%s)", o.Verdict, o.Reason), lines[0])
	for _, line := range lines[1:] {
		t.row("", "", "", "", line)
	}
}

func (t table) fact(f engine.Fact) string {
	amount := func(name engine.Name, q engine.Quantity) string { return q.In(t.units[name]) + " of " + string(name) }
	switch {
	case f.Kind == engine.FactDelivery:
		var came []string
		for _, name := range slices.Sorted(maps.Keys(f.Received)) {
			came = append(came, amount(name, f.Received[name]))
		}
		return fmt.Sprintf("Delivery %s brought %s.", f.Delivery, strings.Join(came, ", "))
	case f.Kind == engine.FactLate && len(f.Ingredients) > 0:
		return fmt.Sprintf("Delivery %s is now due %s for its %s.", f.Delivery, t.when(f.Due), names.Join(f.Ingredients, "and"))
	case f.Kind == engine.FactLate:
		return fmt.Sprintf("Delivery %s is now due %s.", f.Delivery, t.when(f.Due))
	case f.Kind == engine.FactLoss && f.Quantity == nil:
		return fmt.Sprintf("Lost: all the %s.", f.Ingredient)
	case f.Kind == engine.FactLoss:
		return fmt.Sprintf("Lost: %s.", amount(f.Ingredient, *f.Quantity))
	case f.Kind == engine.FactCount:
		return fmt.Sprintf("Counted: %s.", amount(f.Ingredient, *f.Quantity))
	case f.Until.IsZero():
		return fmt.Sprintf("The %s is out until further notice.", f.Machine)
	}
	return fmt.Sprintf("The %s is out until %s.", f.Machine, t.when(f.Until))
}

func (t table) when(at time.Time) string {
	if at.IsZero() {
		return "unknown"
	}
	return at.In(t.zone).Format("Mon 2 Jan 15:04")
}

// printable keeps a name from a file from moving the cursor or breaking a column.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
