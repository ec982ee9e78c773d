package files

import (
	"cmp"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/messaging"
)

// Tables writes a kitchen as the tables that read back to it. Outages, deliveries that have come and
// orders that are closed are history, and have no rows.
func (l Loaded) Tables() Tables {
	w := writer{Tables{}, map[engine.Name]*good{}}
	k := l.Kitchen
	w.settings(k.Settings)
	w.goods(k)
	for _, m := range k.Machines {
		w.add(Equipment, string(m.Name), listOf(m.Alternatives), listOf(m.Aliases), unless("1", strconv.Itoa(max(m.Capacity, 1))))
	}
	for _, s := range k.Swaps {
		w.add(Swaps, string(s.Recipe), string(s.InsteadOf), string(s.Use), yesNo(s.Visible), string(s.Becomes), w.ratio(s), unless("no", yesNo(s.OneOff)))
	}
	w.customers(k.Customers)
	for _, d := range k.Deliveries {
		if d.Received == nil {
			w.add(Deliveries, string(d.Delivery), d.Supplier, timeOf(d.Due), string(d.Ingredient), d.Quantity.String(), string(w.byName[d.Ingredient].ownUnit()))
		}
	}
	w.orders(k.Orders)
	for _, t := range l.Tasks {
		w.add(Production, string(t.Order), string(t.Line), timeOf(t.Start), timeOf(t.End), string(t.Machine),
			string(cmp.Or(t.State, engine.Scheduled)), unless("no", yesNo(t.Pinned)))
	}
	return w.tables
}

type writer struct {
	tables Tables
	byName map[engine.Name]*good
}

// add takes the cells in the order of the table's columns.
func (w writer) add(table TableName, cells ...string) {
	w.tables[table] = append(w.tables[table], cells)
}

func (w writer) settings(s engine.Settings) {
	noPreference := "owner"
	if s.AskWithoutPreference {
		noPreference = "ask"
	}
	w.tables[Settings] = []Row{
		{"name", s.Name},
		{"timezone", s.Timezone},
		{"date_order", s.Dates},
		{"no_preference", noPreference},
		{"answer_window", durationOf(&s.AnswerWindow)},
		{"answer_margin", durationOf(&s.AnswerMargin)},
		{"confirm_window", durationOf(&s.ConfirmWindow)},
		{"decimal_mark", s.DecimalMark},
		{"due_time", s.DueTime},
		{"reminder", unless(durationOf(new(time.Duration)), durationOf(&s.Reminder))},
		{"quiet_hours", s.QuietHours},
		{"swap_notice", yesNo(s.SwapNotices)},
		{"country", string(s.Country)},
		{"shop_fields", listOf(s.ShopFields)},
	}
}

func (w writer) goods(k engine.Kitchen) {
	measured := func(name engine.Name, unit engine.Unit, measures []engine.Measure) {
		w.byName[name] = &good{name: name, unit: unit, measures: &measures}
		for _, m := range measures {
			size := m.Equals.String()
			if m.Of != unit || !strings.ContainsFunc(string(unit), unicode.IsDigit) { // "2 no10 can" is no amount
				size += " " + string(m.Of)
			}
			w.add(Units, string(name), string(m.Unit), size)
		}
	}
	for _, i := range k.Ingredients {
		w.add(Ingredients, string(i.Name), string(i.Unit), onHand(k.Stock[i.Name]), recorded(i.Allergens, i.AllergensRecorded), listOf(i.Aliases), recorded(i.Suits, i.SuitsRecorded))
		measured(i.Name, i.Unit, i.Measures)
	}
	for _, r := range k.Recipes {
		w.add(Recipes, string(r.Name), r.SKU, listOf(r.Aliases), string(r.Machine), durationOf(r.LeadTime), durationOf(r.Duration),
			unless("1", unless("0", r.Yield.String())), string(r.YieldUnit), unless("0", onHand(k.Stock[r.Name])), unless("yes", yesNo(!r.NotProduced)), listOf(r.Diets))
		measured(r.Name, cmp.Or(r.YieldUnit, engine.Each), r.Measures)
	}
	for _, r := range k.Recipes {
		for _, line := range r.Lines {
			w.add(RecipeLines, string(r.Name), string(line.Name), line.Quantity.String(), string(w.byName[line.Name].ownUnit()))
		}
		for _, item := range r.SoldAs {
			w.add(Items, item, string(r.Name))
		}
	}
}

// ratio undoes [ratioIn]. A conversion may have cut digits off, so it looks for the shortest number that reads back the same.
func (w writer) ratio(s engine.Swap) string {
	if s.Becomes != "" {
		return ""
	}
	stored, from, to := s.Ratio, w.byName[s.InsteadOf], w.byName[s.Use]
	if stored.IsZero() {
		stored = one
	}
	scale, converts := likeForLike(one, from, to)
	if !converts || scale.IsZero() {
		return stored.String()
	}
	exact, _ := new(big.Rat).SetString(stored.Div(scale).String())
	var written engine.Quantity
	for places := range 13 {
		written, _ = engine.ParseQuantity(exact.FloatString(places))
		if read, _ := likeForLike(written, from, to); read.Equal(stored) {
			break
		}
	}
	return unless("1", written.String())
}

func (w writer) customers(all []engine.Customer) {
	shared := map[[2]string]bool{} // namesakes without ids have their preferences in common
	for _, c := range all {
		w.add(Customers, c.Name, string(c.ID), c.Addresses[messaging.Telegram], c.Email, c.Phone)
		for _, p := range c.Preferences {
			who := cmp.Or(string(c.ID), c.Name)
			if key := [2]string{engine.Fold(who), fmt.Sprintf("%q", p)}; !shared[key] {
				shared[key] = true
				w.add(Preferences, who, string(p.Rule), string(p.Order), string(p.Ingredient), string(p.Substitute))
			}
		}
	}
}

func (w writer) orders(all []engine.Order) {
	for _, o := range all {
		due, c := timeOf(o.Due), o.Customer
		for _, line := range o.Lines {
			var quantity string
			if line.Quantity != nil {
				quantity = line.Quantity.String()
			}
			if o.State == engine.Open {
				w.add(Orders, string(o.ID), c.Name, line.Item, quantity, due, string(line.ID), line.SKU, o.Notes, c.Email, c.Phone, string(c.ID), string(line.Recipe))
			}
		}
	}
}

// unless leaves a cell blank where blank means the same.
func unless(usual, text string) string {
	if text == usual {
		return ""
	}
	return text
}

func yesNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}

func listOf[S ~string](items []S) string { return strings.Join(textsOf(items), " | ") }

// recorded writes a list of which "none" and "nobody wrote it down" differ.
func recorded[S ~string](items []S, isRecorded bool) string {
	if isRecorded {
		return cmp.Or(listOf(items), "none")
	}
	return listOf(items)
}

func textsOf[S ~string](items []S) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = string(item)
	}
	return texts
}

func onHand(s engine.Stock) string {
	switch s.Level {
	case engine.Counted:
		return s.OnHand.String()
	case engine.Plenty:
		return "plenty"
	default:
		return ""
	}
}

func timeOf(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Truncate(time.Microsecond).Format(time.RFC3339Nano) // PostgreSQL keeps no more
}

func durationOf(d *time.Duration) string {
	if d == nil {
		return ""
	}
	var parts []string
	if hours := *d / time.Hour; hours > 0 {
		parts = append(parts, fmt.Sprintf("%dh", hours))
	}
	if minutes := *d % time.Hour / time.Minute; minutes > 0 {
		parts = append(parts, fmt.Sprintf("%dm", minutes))
	}
	if rest := *d % time.Minute; rest > 0 {
		parts = append(parts, strconv.FormatFloat(rest.Seconds(), 'f', -1, 64)+"s")
	}
	return cmp.Or(strings.Join(parts, " "), "0")
}
