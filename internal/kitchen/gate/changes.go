package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/text/names"
)

// details are the ways in which one thing has changed, in the words of the kitchen's files.
type details []string

func (d details) with(what, was, now string) details {
	if was == now {
		return d
	}
	return append(d, strings.TrimSpace(fmt.Sprintf("%s %s → %s", what, cmp.Or(was, "blank"), cmp.Or(now, "blank"))))
}

func (d details) about(subject string) string { return subject + ": " + strings.Join(d, "; ") }

// detailsOf describes a thing that both sides have, and otherwise says which has it.
func detailsOf[T any](kind string, was, now *T, describe func(was, now T) details) details {
	switch {
	case was == nil:
		return details{"new " + kind}
	case now == nil:
		return details{kind + " removed"}
	}
	return describe(*was, *now)
}

func (c *comparison) compareSettings() {
	// Applying one sets all that the engine reads of it.
	setting := func(name string, say func(engine.Settings) string, take func(*engine.Settings)) {
		c.note("The setting "+name, details{}.with("", say(c.running.Settings), say(c.next.Settings)), func(b *blend) { take(&b.settings) })
	}
	now, unread := c.next.Settings, func(*engine.Settings) {}
	setting("no_preference", func(s engine.Settings) string { return choose(s.AskWithoutPreference, "ask", "owner") },
		func(s *engine.Settings) { s.AskWithoutPreference = now.AskWithoutPreference })
	setting("answer_window", func(s engine.Settings) string { return span(&s.AnswerWindow) }, func(s *engine.Settings) { s.AnswerWindow = now.AnswerWindow })
	setting("answer_margin", func(s engine.Settings) string { return span(&s.AnswerMargin) }, func(s *engine.Settings) { s.AnswerMargin = now.AnswerMargin })
	setting("confirm_window", func(s engine.Settings) string { return span(&s.ConfirmWindow) }, unread)
	setting("name", func(s engine.Settings) string { return s.Name }, unread)
	setting("timezone", func(s engine.Settings) string { return s.Timezone }, func(s *engine.Settings) { s.Timezone = now.Timezone })
	setting("country", func(s engine.Settings) string { return string(s.Country) }, func(s *engine.Settings) { s.Country = now.Country })
	setting("shop_fields", func(s engine.Settings) string { return inAnyOrder(s.ShopFields) }, func(s *engine.Settings) { s.ShopFields = now.ShopFields })
	setting("date_order", func(s engine.Settings) string { return s.Dates }, unread)
	setting("decimal_mark", func(s engine.Settings) string { return s.DecimalMark }, unread)
	setting("due_time", func(s engine.Settings) string { return s.DueTime }, unread)
	setting("reminder", func(s engine.Settings) string { return span(&s.Reminder) }, unread)
	setting("quiet_hours", func(s engine.Settings) string { return s.QuietHours }, unread)
	setting("swap_notice", func(s engine.Settings) string { return choose(s.SwapNotices, "yes", "no") }, unread)
}

func (c *comparison) compareIngredients() {
	allergens := func(i engine.Ingredient) string {
		return choose(i.AllergensRecorded, cmp.Or(inAnyOrder(allergensOf(i)), "none"), "not recorded")
	}
	suits := func(i engine.Ingredient) string {
		return choose(i.SuitsRecorded, cmp.Or(inAnyOrder(i.Suits), "none"), "not recorded")
	}
	eachPair(c.running.Ingredients, c.next.Ingredients, ingredientName, func(name engine.Name, was, now *engine.Ingredient) {
		c.note(string(name), detailsOf("ingredient", was, now, func(was, now engine.Ingredient) details {
			return details{}.with("allergens", allergens(was), allergens(now)).with("suits", suits(was), suits(now)).with("unit", string(was.Unit), string(now.Unit)).
				with("aliases", inAnyOrder(was.Aliases), inAnyOrder(now.Aliases)).with("measures", measures(was.Measures), measures(now.Measures))
		}), func(b *blend) { b.ingredients[name] = *cmp.Or(now, was) })
	})
}

func (c *comparison) compareMachines() {
	capacity := func(m engine.Machine) string { return strconv.Itoa(max(m.Capacity, 1)) }
	eachPair(c.running.Machines, c.next.Machines, machineName, func(name engine.MachineName, was, now *engine.Machine) {
		c.note("The "+string(name), detailsOf("equipment", was, now, func(was, now engine.Machine) details {
			return details{}.with("alternatives", names.Join(was.Alternatives, "then"), names.Join(now.Alternatives, "then")).
				with("capacity", capacity(was), capacity(now)).with("aliases", inAnyOrder(was.Aliases), inAnyOrder(now.Aliases))
		}), func(b *blend) { b.machines[name] = *cmp.Or(now, was) })
	})
}

func (c *comparison) compareRecipes() {
	yield := func(r engine.Recipe) string { return orOne(r.Yield).In(cmp.Or(r.YieldUnit, engine.Each)) }
	before, after := unitsOf(c.running.Catalog), unitsOf(c.next.Catalog)
	describe := func(was, now engine.Recipe) (d details) {
		eachPair(was.Lines, now.Lines, func(n engine.Need) engine.Name { return n.Name }, func(name engine.Name, was, now *engine.Need) {
			switch {
			case was == nil:
				d = append(d, fmt.Sprintf("now with %s (%s)", name, now.Quantity.In(after[name])))
			case now == nil:
				d = append(d, "now without "+string(name))
			default:
				d = d.with(string(name), was.Quantity.In(before[name]), now.Quantity.In(after[name]))
			}
		})
		return d.with("yield", yield(was), yield(now)).with("equipment", string(was.Machine), string(now.Machine)).
			with("lead time", span(was.LeadTime), span(now.LeadTime)).with("duration", span(was.Duration), span(now.Duration)).
			with("produced", choose(was.NotProduced, "no", "yes"), choose(now.NotProduced, "no", "yes")).
			with("diets", inAnyOrder(was.Diets), inAnyOrder(now.Diets)).with("SKU", was.SKU, now.SKU).with("aliases", inAnyOrder(was.Aliases), inAnyOrder(now.Aliases)).
			with("sold as", inAnyOrder(was.SoldAs), inAnyOrder(now.SoldAs)).with("measures", measures(was.Measures), measures(now.Measures))
	}
	eachPair(c.running.Recipes, c.next.Recipes, recipeName, func(name engine.Name, was, now *engine.Recipe) {
		c.note(string(name), detailsOf("recipe", was, now, describe), func(b *blend) { put(b.recipes, name, now) })
	})
}

func (c *comparison) compareSwaps() {
	was, now := offered(c.running.Swaps), offered(c.next.Swaps)
	eachPair(was, now, keyOf, func(key swapKey, was, now *engine.Swap) {
		d := detailsOf("swap", was, now, func(was, now engine.Swap) details {
			return details{}.with("", visibility(was), visibility(now)).with("ratio", orOne(was.Ratio).String(), orOne(now.Ratio).String())
		})
		if was == nil {
			d[0] += ", " + visibility(*now)
		}
		c.note(key.String(), d, func(b *blend) { put(b.swaps, key, now) })
	})
	before, after := keysOf(was), keysOf(now)
	if !slices.Equal(without(before, without(before, after)), without(after, without(after, before))) {
		c.note("The swaps", details{"in another order"}, func(b *blend) { b.order = interleave(keysOf(c.next.Swaps), keysOf(c.running.Swaps)) })
	}
}

func offered(swaps []engine.Swap) []engine.Swap {
	return slices.DeleteFunc(slices.Clone(swaps), func(s engine.Swap) bool { return s.OneOff })
}

func visibility(s engine.Swap) string { return choose(s.Visible, "visible", "not visible") }

func allergensOf(i engine.Ingredient) (usual []engine.Allergen) {
	for _, a := range i.Allergens {
		a, _ = a.Canonical()
		usual = append(usual, a)
	}
	return usual
}

func unitsOf(c engine.Catalog) map[engine.Name]engine.Unit {
	units := make(map[engine.Name]engine.Unit, len(c.Ingredients)+len(c.Recipes))
	for _, i := range c.Ingredients {
		units[i.Name] = i.Unit
	}
	for _, r := range c.Recipes {
		units[r.Name] = cmp.Or(r.YieldUnit, engine.Each)
	}
	return units
}

func inAnyOrder[S ~string](all []S) string {
	return names.Join(slices.Compact(slices.Sorted(slices.Values(all))), "and")
}

func measures(all []engine.Measure) string {
	var said []string
	for _, m := range all {
		said = append(said, fmt.Sprintf("a %s of %s", m.Unit, m.Equals.In(m.Of)))
	}
	return inAnyOrder(said)
}

var idleUnits = strings.NewReplacer("h0m0s", "h", "m0s", "m")

func span(d *time.Duration) string {
	if d == nil {
		return ""
	}
	return idleUnits.Replace(d.String())
}

func choose(is bool, yes, no string) string {
	if is {
		return yes
	}
	return no
}
