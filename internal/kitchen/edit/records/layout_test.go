package records

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/kitchen/table"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

func refusedField(t *testing.T, err error) string {
	t.Helper()
	refusal, ok := errors.AsType[*problem.Error](err)
	require.True(t, ok, "not a refusal: %v", err)
	return refusal.Field
}

func TestAnEditThatNoTableCouldHoldIsRefusedAtItsField(t *testing.T) {
	recipes := layoutOf(table.Recipes)
	assert.Equal(t, "fields", refusedField(t, recipes.check(&Edit{Fields: Fields{"on_hand": "2"}})))
	assert.Equal(t, "fields.sku", refusedField(t, recipes.check(&Edit{Fields: Fields{"sku": "a\x00"}})))
	assert.Equal(t, "rows.1.quantity", refusedField(t, recipes.check(&Edit{Rows: []Fields{{}, {"quantity": strings.Repeat("1", longestCell+1)}}})))
}

func TestAProblemIsAttachedToItsRowOfTheForm(t *testing.T) {
	recipes := layoutOf(table.Recipes)
	edit := Edit{Fields: Fields{"recipe": "Flan"}, Rows: []Fields{{"ingredient": "figs", "quantity": "1"}, {}, {"ingredient": "plumz", "quantity": "1"}}}
	_, _, err := recipes.read(recipes.put(smallKitchen(t).Tables(), nil, &edit), now)
	assert.Equal(t, "rows.2.ingredient", refusedField(t, err))
}

func TestAnUntouchedTimeKeepsItsSeconds(t *testing.T) {
	const due = "2027-06-04T12:00:30Z"
	was := Record{Edit: Edit{Fields: Fields{"due": due}, Rows: []Fields{{"due": due}, {"due": due}}}}
	edit := Edit{Fields: Fields{"due": "2027-06-04T13:00"}, Rows: []Fields{{"due": "2027-06-04T13:00"}, {"due": "2027-06-04T13:01"}}}
	layoutOf(table.Deliveries).keepTimes(was, &edit, time.FixedZone("", 3600))
	assert.Equal(t, Edit{Fields: Fields{"due": due}, Rows: []Fields{{"due": due}, {"due": "2027-06-04T13:01"}}}, edit)
}

func TestStockKeepsItsAmountWhenItsUnitChanges(t *testing.T) {
	ingredients := catalogRecords{layout: layoutOf(table.Ingredients)}
	for unit, want := range map[string]string{"kg": "2", "g": "2 kg"} {
		edit := Edit{Fields: Fields{"unit": unit, "on_hand": "99"}}
		ingredients.keepStock(table.Row{"plums", "kg", "2"}, &edit)
		assert.Equal(t, want, edit.Fields["on_hand"])
	}
}
