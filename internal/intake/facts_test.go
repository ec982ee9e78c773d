package intake_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/intake"
)

func TestFactsAreGivenExactNamesAndOwnUnitsAndReadBack(t *testing.T) {
	k := hollowOak(t)
	facts, err := intake.ParseFacts([]byte(`[
		{"kind": "delivery", "delivery": "vp-1", "received": {"Raspberry": 0, "strawberries": "500 g"}},
		{"kind": "late", "delivery": "VP-2", "due": "+30h", "ingredients": ["blueberry"]},
		{"kind": "loss", "ingredient": "cream", "quantity": 1.125},
		{"kind": "loss", "ingredient": "Lemon  Curd", "quantity": null},
		{"kind": "count", "ingredient": "eggs", "quantity": 15E-1},
		{"kind": "outage", "equipment": "Deck Oven", "until": "2027-06-03 22:00"}]`), k, now)
	require.NoError(t, err)
	const want = "delivery VP-1 raspberries=0 strawberries=0.5; late VP-2 blueberries Fri 12:00; loss heavy cream 1.125; " +
		"loss lemon curd; count eggs 1.5; outage deck oven Thu 22:00"
	assert.Equal(t, want, brief(facts))

	facts[1].Due = facts[1].Due.Add(123456789) // a clock's own times have nanoseconds
	written, err := json.Marshal(facts)
	require.NoError(t, err)
	again, err := intake.ParseFacts(written, k, now)
	require.NoError(t, err)
	assert.Equal(t, want, brief(again))
	assert.True(t, facts[1].Due.Equal(again[1].Due))
}

func TestABadFactIsNamedWithItsField(t *testing.T) {
	k := hollowOak(t)
	for raw, want := range map[string]string{
		`[]`:                 "one or more",
		`{"kind": "loss"}`:   "must be a list",
		`["loss"]`:           "fact 1: give an object",
		`[{"kind": "lost"}]`: "fact 1: kind: no kind of fact 'lost'; did you mean loss?",
		`[{"kind": "loss", "ingredient": "rasberries"}]`:                                    "ingredient: no ingredient 'rasberries'; did you mean raspberries?",
		`[{"kind": "loss", "ingredient": "eggs", "qty": 1}]`:                                "qty: the kind loss has no such field",
		`[{"kind": "loss", "ingredient": "eggs", "until": "+1h"}]`:                          "until: the kind loss has no such field",
		`[{"kind": "loss", "ingredient": "eggs", "quantity": -1}]`:                          "quantity: '-1' is negative",
		`[{"kind": "loss", "ingredient": "eggs", "quantity": ""}]`:                          "quantity: '' is not a number",
		`[{"kind": "loss", "ingredient": "eggs", "quantity": "2 trays"}]`:                   "quantity: eggs is counted in kg",
		`[{"kind": "loss", "ingredient": "eggs", "ingredient": "butter"}]`:                  "ingredient is given twice",
		`[{"kind": "loss", "ingredient": "eggs"}, {"kind": "count", "ingredient": "eggs"}]`: "fact 2: quantity: the kind count needs this field",
		`[{"kind": "delivery", "delivery": "VP-1", "received": {}}]`:                        "received: say how much",
		`[{"kind": "delivery", "delivery": "VP-1", "received": {"butter": 0}}]`:             "received: delivery VP-1 has no butter",
		`[{"kind": "delivery", "delivery": "VP-1", "received": {"raspberry": null}}]`:       "received: raspberries: 'null' is not a number",
		`[{"kind": "delivery", "delivery": "DL-1", "received": {"cream": 0, "Cream": 1}}]`:  "heavy cream is given twice",
		`[{"kind": "late", "delivery": "VP-1", "due": "+1h", "ingredients": []}]`:           "ingredients: give a list of one or more",
		`[{"kind": "loss", "ingredient": "eggs", "quantity": "1.500 g"}]`:                   "write 1500 or 1.50",
		`[{"kind": "loss", "ingredient": "eggs", "quantity": 1e12}]`:                        "is too large",
		`[{"kind": "late", "delivery": "VP-1", "due": "0001-01-01T00:00:00Z"}]`:             "due: '0001-01-01T00:00:00Z' is not in the years 2000 to 2099",
		`[{"kind": "outage", "equipment": "deck oven", "until": "03/04/2027 10:00"}]`:       "until: '03/04/2027 10:00' does not show which is the day",
	} {
		facts, err := intake.ParseFacts([]byte(raw), k, now)
		assert.Empty(t, facts, raw)
		assert.ErrorContains(t, err, want, raw)
	}
}
