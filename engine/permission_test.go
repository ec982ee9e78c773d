package engine_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/promisepatch/promisepatch/engine"
)

const (
	askedA    = "A ask needs_consent: tart (figs for plums)"
	allergenA = "A ask allergen: tart (figs for plums)"
	notedA    = "A ask has_note: tart (figs for plums)"
	unseenA   = "A auto not_visible: tart (figs for plums)"
)

// Each row is laid over all those below it in the table, and must win.
func TestTheFirstRowOfThePermissionTableDecides(t *testing.T) {
	k := bakery()
	for _, row := range []example{
		{"otherwise", func(k *kitchen) { k.prefer("A", askIfVisible) }, askedA},
		{"not visible", func(k *kitchen) { k.Swaps[0].Visible = false }, unseenA},
		{"allowed", func(k *kitchen) { k.prefer("A", askIfVisible, allow("plums", "figs")) }, fixedA},
		{"any note", func(k *kitchen) { k.order("A").Notes = "Bitte keine Feigen" }, notedA},
		{"an allergen", func(k *kitchen) { k.ingredient("figs").Allergens = []engine.Allergen{"sulphites"} }, allergenA},
		{"a diet", func(k *kitchen) { k.recipe("tart").Diets = []engine.Diet{"vegan"} }, "A owner diet"},
		{"a note on an allergy", func(k *kitchen) { k.order("A").Notes = "one guest is coeliac" }, "A owner note"},
		{"no stock", func(k *kitchen) { k.stock("figs", 1) }, "A owner no_stock"},
		{"excluded", func(k *kitchen) { k.prefer("A", exclude("figs")) }, "A owner excluded"},
		{"no swap", noSwaps, "A owner no_swap"},
		{"no preference", func(k *kitchen) { k.prefer("A"); k.Settings.AskWithoutPreference = false }, "A owner no_preference"},
		{"never", func(k *kitchen) { k.prefer("A", never) }, "A owner forbidden"},
		{"a contradiction", func(k *kitchen) { k.prefer("A", never, allow("plums", "figs")) }, "A owner conflict"},
		{"started", func(k *kitchen) { k.line("A").Task.State = engine.Started }, "A owner started"},
		{"two customers of that name", func(k *kitchen) { k.Customers = append(k.Customers, k.Customers[0]) }, "A owner unknown"},
	} {
		row.given(k)
		assert.Equal(t, row.want, show(k.plan(t)), row.name)
	}
}

func TestPreferencesMeanNoMoreThanTheySay(t *testing.T) {
	prefers := func(p ...engine.Preference) func(*kitchen) { return func(k *kitchen) { k.prefer("A", p...) } }
	only := func(order engine.OrderID, p engine.Preference) engine.Preference { p.Order = order; return p }
	about := func(name engine.Name, p engine.Preference) engine.Preference { p.Ingredient = name; return p }
	expectPlans(t, []example{
		{"allowing another substitute", prefers(allow("plums", "pears")), askedA},
		{"allowing the reverse", prefers(allow("figs", "plums")), askedA},
		{"allowing nothing in particular", prefers(allow("", ""), allow("plums", "")), askedA},
		{"allow beats ask", prefers(ask, allow("plums", "figs")), fixedA},
		{"ask beats ask_if_visible", prefers(ask, askIfVisible), askedA},
		{"ask is not narrowed", prefers(about("flour", ask), askIfVisible), askedA},
		{"never is not narrowed", prefers(about("flour", never)), "A owner forbidden"},
		{"ask_if_visible is narrowed", prefers(about("flour", askIfVisible)), askedA},
		{"an exclusion alone permits nothing", prefers(exclude("pears")), askedA},
		{"for this order", prefers(only("a", allow("plums", "figs"))), fixedA},
		{"for this order, beside the standing ones", prefers(only("A", never), allow("plums", "figs")), "A owner conflict"},
		{"for another order", prefers(only("B", allow("plums", "figs"))), askedA},
		{"allowing what is excluded", prefers(allow("plums", "pears"), exclude("pears")), "A owner conflict"},
		{"a stranger", func(k *kitchen) { k.Customers = nil }, askedA},
		{"a stranger, where the owner decides", func(k *kitchen) { k.Customers, k.Settings.AskWithoutPreference = nil, false }, "A owner no_preference"},
	}, func(k *kitchen) { k.Swaps[0].Visible = false })
}

func TestAnExclusionCoversAnAllergensNamesAndFamily(t *testing.T) {
	for _, c := range []struct {
		excludes engine.Name
		contains engine.Allergen
		excluded bool
	}{
		{"nuts", "almonds", true},
		{"nuts", "Peanut", true},
		{"almonds", "nuts", true},
		{"Dairy", "milk", true},
		{"milk", "lactose", true},
		{"gluten", "spelt", true},
		{"shellfish", "shrimp", true},
		{"soya", "soybeans", true},
		{"kiwi", "Kiwis", true},
		{"eggs", "egg whites", true},
		{"milk", "whey", true},
		{"milk", "skimmed milk powder", true},
		{"whey", "milk", true},
		{"soy", "soya lecithin", true},
		{"fish", "salmon", true},
		{"gluten", "barley malt extract", true},
		{"sesame", "tahini", true},
		{"eggs", "milk eggs", true},
		{"sesame", "a word that nobody knows", true},
		{"milk", "diary", true},
		{"milk", "peanut butter", false},
		{"fish", "egg whites", false},
		{"almonds", "walnuts", false},
		{"tree nuts", "peanuts", false},
		{"fish", "shellfish", false},
		{"eggs", "milk", false},
	} {
		k := bakery()
		k.ingredient("figs").Allergens = []engine.Allergen{c.contains}
		k.prefer("A", exclude(c.excludes))
		assert.Equal(t, map[bool]string{true: "A owner excluded", false: allergenA}[c.excluded], show(k.plan(t)), "%+v", c)
	}
}

func TestTheEUsAndTheUSsAllergensAreKnown(t *testing.T) {
	for _, name := range []engine.Allergen{
		"Cereals containing gluten", "crustaceans", "eggs", "fish", "peanuts", "soybeans", "milk", "nuts", "celery", "mustard",
		"sesame seeds", "sulphur dioxide", "lupin", "molluscs", "crustacean shellfish", "tree nuts", "wheat", "sesame",
	} {
		usual, known := name.Canonical()
		assert.True(t, known, name)
		assert.Contains(t, engine.KnownAllergens(), usual)
	}
	_, known := engine.Allergen("kiwi").Canonical()
	assert.False(t, known)
}

func TestASwapIsJudgedByAllThatItBringsIn(t *testing.T) {
	unrecorded := func(k *kitchen) { k.ingredient("figs").AllergensRecorded = false }
	expectPlans(t, []example{
		{"allergens not recorded", unrecorded, allergenA},
		{"not recorded, and an allergen is excluded", func(k *kitchen) { unrecorded(k); k.prefer("A", exclude("sesame")) }, "A owner excluded"},
		{"not recorded, and an ingredient is excluded", func(k *kitchen) { unrecorded(k); k.prefer("A", exclude("pears")) }, allergenA},
		{"an allergen that it already has", func(k *kitchen) {
			k.ingredient("flour").Allergens, k.ingredient("figs").Allergens = []engine.Allergen{"milk"}, []engine.Allergen{"dairy"}
		}, fixedA},
		{"an exclusion by alias", func(k *kitchen) { k.ingredient("figs").Aliases = []string{"anjeer"}; k.prefer("A", exclude("Anjeer")) }, "A owner excluded"},
		{"an allergen deep in the new recipe", func(k *kitchen) { k.becomes("2 figs, 1 glaze") }, "A ask allergen: fig tart"},
		{"an exclusion deep in the new recipe", func(k *kitchen) { k.becomes("2 figs, 1 glaze"); k.prefer("A", exclude("nuts")) }, "A owner excluded"},
		{"an excluded component", func(k *kitchen) { k.becomes("2 figs, 1 glaze"); k.prefer("A", exclude("glaze")) }, "A owner excluded"},
		{"an excluded recipe", func(k *kitchen) { k.becomes("2 figs"); k.prefer("A", exclude("fig tart")) }, "A owner excluded"},
		{"more of what is excluded", func(k *kitchen) { k.becomes("2 figs, 3 flour"); k.prefer("A", exclude("flour")) }, "A owner excluded"},
		{"notes on the substitute", func(k *kitchen) { k.order("A").Notes = "Dad hates FIG." }, "A owner note"},
		{"notes on something else that comes in", func(k *kitchen) { k.becomes("2 figs, 1 sloes"); k.order("A").Notes = "not one sloe" }, "A owner note"},
		{"notes on neither", func(k *kitchen) { k.order("A").Notes = "Extra plums, and a figure of a cat" }, notedA},
	}, func(k *kitchen) {
		k.stock("sloes", 5)
		k.stock("praline", 5, "hazelnuts")
		k.define("glaze", "1 praline")
	})
}

func TestAFixSaysWhichAllergensItAdds(t *testing.T) {
	k := bakery()
	k.stock("cream", 5, "Dairy")
	k.ingredient("figs").AllergensRecorded = false
	k.becomes("2 figs, 1 cream")
	fix := k.plan(t).Orders[0].Fixes[0]
	assert.Equal(t, "[milk] [figs]", fmt.Sprint(fix.Adds, fix.Unrecorded))
}

func TestAnUnknownWordIsARecordOnlyIfACustomerExcludesIt(t *testing.T) {
	labelled := func(word engine.Allergen, excludedByAnother engine.Name) func(*kitchen) {
		return func(k *kitchen) {
			k.ingredient("figs").Allergens = []engine.Allergen{word}
			k.Customers = append(k.Customers, engine.Customer{Contact: engine.Contact{Name: "Z"}, Preferences: []engine.Preference{exclude(excludedByAnother)}})
		}
	}
	expectPlans(t, []example{
		{"nobody excludes it", labelled("kiwi", "pears"), "A owner excluded"},
		{"somebody does", labelled("kiwi", "Kiwis"), allergenA},
		{"somebody excludes a misspelling", labelled("diary", "diary"), "A owner excluded"},
	}, func(k *kitchen) { k.prefer("A", exclude("milk")) })
}
