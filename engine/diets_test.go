package engine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/text"
)

func diet(name engine.Name) engine.Preference {
	return engine.Preference{Rule: engine.RuleDiet, Ingredient: name}
}

func (k *kitchen) suits(name engine.Name, diets ...engine.Diet) {
	k.ingredient(name).Suits, k.ingredient(name).SuitsRecorded = diets, true
}

// sellAs has order A name the tart in a shop's own words.
func (k *kitchen) sellAs(item string) {
	k.recipe("tart").SoldAs, k.line("A").Item = []string{item}, item
}

// swappedFor makes a new ingredient the one substitute for plums, which A's customer allows.
func swappedFor(name engine.Name) func(*kitchen) {
	return func(k *kitchen) {
		k.stock(name, 9)
		k.Swaps[0].Use = name
		k.prefer("A", allow("plums", name))
	}
}

func TestAnExclusionCoversEachFormOfAnIngredient(t *testing.T) {
	for substitute, isExcluded := range map[engine.Name]bool{"frozen figs": true, "fig jam": true, "fig-free jam": false, "figwort": false} {
		k := bakery()
		swappedFor(substitute)(k)
		k.prefer("A", askIfVisible, exclude("figs"))
		assert.Equal(t, isExcluded, show(k.plan(t)) == "A owner excluded", substitute)
	}
}

func TestANameThatPromisesADietCountsAsWritten(t *testing.T) {
	const excluded = "A owner excluded"
	for item, want := range map[string]string{
		"Vegan Tart": excluded, "Tart (V)": excluded, "Tart (VG)": excluded, "Tart [Ve]": excluded, "Plant-based tart": excluded, "Veggie tart": excluded,
		"GF Tart": excluded, "Tart - Gluten free": excluded, "Dairy-free tart": excluded, "Tart (DF)": excluded, "Glutenfree tart": excluded,
		"Wheat and egg free tart": excluded, "Tart, no dairy": excluded, "Tart, free from nuts and milk": excluded,
		"Tart V": excluded, "Tart Ⓥ": excluded, "Tart 🌱": excluded, "Tarte végane": excluded, "Tart G/F": excluded, "Vegan no bake tart": excluded,
		"Tart (GF available) - Gluten free": excluded, "Tart - Vegan option": excluded, "Vegan tart (GF on request)": excluded,
		"Tart (GF available)": fixedA, "Tart (vegan option available)": fixedA, "Tart box (2 GF)": fixedA, "Tarts (meat and vegetarian)": fixedA, "Tarts incl. vegan ones": fixedA,
		"Tart - Vegan: No": fixedA, "Tart (Gluten free: no)": fixedA,
		"Halal tart": "A owner diet", "Sugar-free tart": "A owner diet",
		"Nut-free tart": fixedA, "Henry V tart": fixedA, "Free range egg tart": fixedA, "Non-vegan tart": fixedA, "Guilt free tart": fixedA,
	} {
		k := bakery()
		k.ingredient("figs").Allergens = []engine.Allergen{"wheat", "milk", "fish"}
		k.ingredient("plums").Allergens = k.ingredient("figs").Allergens
		k.sellAs(item)
		assert.Equal(t, want, show(k.plan(t)), item)
	}
}

func TestASubstituteMustBeKnownToSuit(t *testing.T) {
	const unknown, excluded = "A owner diet", "A owner excluded"
	expectPlans(t, []example{
		{"not recorded", asItIs, unknown},
		{"it suits", func(k *kitchen) { k.suits("figs", "Vegetarian") }, fixedA},
		{"vegan is vegetarian", func(k *kitchen) { k.suits("figs", "vegan") }, fixedA},
		{"it suits another", func(k *kitchen) { k.suits("figs", "halal") }, excluded},
		{"only a freedom is listed", func(k *kitchen) { k.suits("figs", "gluten-free") }, unknown},
		{"its allergens contradict its row", func(k *kitchen) { k.suits("figs", "vegan"); k.ingredient("figs").Allergens = []engine.Allergen{"fish"} }, unknown},
		{"its name says so", swappedFor("veggie stock"), "A auto allowed: tart (veggie stock for plums)"},
		{"its name says so of a part", swappedFor("chicken & veggie stock"), unknown},
		{"its row contradicts its name", func(k *kitchen) { swappedFor("veggie stock")(k); k.suits("veggie stock") }, excluded},
		{"it suits none", func(k *kitchen) { k.suits("figs") }, excluded},
		{"its allergens tell", func(k *kitchen) { k.ingredient("figs").Allergens = []engine.Allergen{"anchovies"} }, excluded},
		{"the new recipe is written down as suiting", func(k *kitchen) { k.becomes("2 figs").Diets = []engine.Diet{"vegan"} }, "A auto allowed: fig tart"},
		{"but not over its ingredient's row", func(k *kitchen) { k.becomes("2 figs").Diets = []engine.Diet{"vegan"}; k.suits("figs") }, excluded},
	}, func(k *kitchen) { k.recipe("tart").Diets = []engine.Diet{"vegetarian"} })

	keeps := func(name engine.Name, more func(*kitchen)) func(*kitchen) {
		return func(k *kitchen) { k.prefer("A", allow("plums", "figs"), diet(name)); more(k) }
	}
	expectPlans(t, []example{
		{"vegetarian is not vegan", keeps("vegan", func(k *kitchen) { k.suits("figs", "vegetarian") }), excluded},
		{"a diet that the kitchen records of nothing", keeps("halal", func(k *kitchen) { k.suits("figs", "vegan") }), unknown},
		{"one that it records of others", keeps("halal", func(k *kitchen) { k.suits("figs", "vegan"); k.suits("pears", "halal") }), excluded},
		{"the kitchen's own", keeps("Jain", func(k *kitchen) { k.suits("figs", "jain") }), fixedA},
		{"a freedom, by the allergens", keeps("GF", asItIs), fixedA},
		{"a freedom, with none recorded", keeps("gluten free", func(k *kitchen) { k.ingredient("figs").AllergensRecorded = false }), unknown},
		{"within a component that promises it", func(k *kitchen) {
			k.define("vegan filling", "2 plums")
			k.define("tart", "1 flour, 1 vegan filling")
		}, unknown},
	})
}

func TestAnOrderThatHoldsWhatItsCustomerExcludesIsNamed(t *testing.T) {
	nutty := func(k *kitchen) { k.ingredient("plums").Allergens = []engine.Allergen{"almonds"} }
	const nuts = "tart has plums (almonds) in it, and the customer excludes nuts."
	const warned = "tart has plums (almonds) in it, and what the customer wrote warns against nuts."
	noting := func(text string) func(*kitchen) { return func(k *kitchen) { nutty(k); k.order("A").Notes = text } }
	for _, c := range []example{
		{"nothing is excluded", nutty, ""},
		{"an allergy in the note", noting("Happy birthday! NUT ALLERGY"), warned},
		{"one of several", noting("she is allergic to kiwi, eggs and nuts"), warned},
		{"a column of allergies", noting("Any allergies?: nuts"), warned},
		{"a plain no", noting("no nuts please"), warned},
		{"cannot eat", noting("She can’t eat nuts"), warned},
		{"an exception", noting("No allergies, apart from nuts"), warned},
		{"a form's yes", noting("Nut free?: yes"), warned},
		{"a form's no", noting("Nut allergy: No\nNut allergy? no\nNut free - N/A"), ""},
		{"set aside", noting("Nobody has a nut allergy. Doesn't need to be nut free! With or without nuts"), ""},
		{"the shop's own label", noting("Allergens: nuts"), ""},
		{"a diet in the note", func(k *kitchen) { k.suits("plums"); k.order("A").Notes = "Must be vegan" }, "tart has plums in it, and the customer's diet is vegan."},
		{"no such allergy", noting("No nut allergy, and not allergic to almonds"), ""},
		{"another allergy", noting("allergic to sesame but loves nuts. Extra plums"), ""},
		{"written since", func(k *kitchen) { k.order("A").Said = []string{"allergic to plums"} }, "tart has plums in it, and what the customer wrote warns against plums."},
		{"butter beans", func(k *kitchen) {
			k.stock("butter beans", 9)
			k.define("tart", "1 butter beans")
			k.prefer("A", exclude("milk"))
		}, ""},
		{"another diet is listed", func(k *kitchen) { k.suits("plums", "halal"); k.sellAs("Tart (V)") }, "tart has plums (recorded as suiting only halal) in it, and Tart (V) is sold as vegetarian."},
		{"an allergen", func(k *kitchen) { nutty(k); k.prefer("A", exclude("nuts")) }, nuts},
		{"finished work", func(k *kitchen) { nutty(k); k.prefer("A", exclude("nuts")); k.line("A").Task.State = engine.Done }, nuts},
		{"an order that has gone out", func(k *kitchen) { nutty(k); k.prefer("A", exclude("nuts")); k.order("A").State = engine.Fulfilled }, ""},
		{"swapped away", func(k *kitchen) { k.prefer("A", exclude("plums")); k.line("A").Recipe = "tart (figs for plums)" }, ""},
		{"not recorded", func(k *kitchen) { k.ingredient("plums").AllergensRecorded = false; k.prefer("A", exclude("nuts")) }, ""},
		{"a dislike of cream is none of milk", func(k *kitchen) {
			k.stock("cream", 1, "milk")
			k.ingredient("plums").Allergens = []engine.Allergen{"milk"}
			k.prefer("A", exclude("cream"))
		}, ""},
		{"a diet", func(k *kitchen) { k.suits("plums"); k.prefer("A", diet("vegan")) }, "tart has plums in it, and the customer's diet is vegan."},
		{"a promise", func(k *kitchen) { nutty(k); k.sellAs("Nut-free tart") }, "tart has plums (almonds) in it, and Nut-free tart is sold as nut-free."},
	} {
		k := bakery()
		c.given(k)
		all, err := k.Unsuitable()
		require.NoError(t, err)
		var found []string
		for _, u := range all {
			found = append(found, text.Findings(u.Findings)...)
		}
		assert.Equal(t, c.want, strings.Join(found, " "), c.name)
	}
}
