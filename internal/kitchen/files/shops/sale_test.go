package shops_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/promisepatch/promisepatch/internal/kitchen/files/shops"
)

func TestNoAllergyIsTakenForBookkeepingOrForNone(t *testing.T) {
	sale := shops.Sale{
		Fields: []shops.Field{{Name: "Dietary needs", Value: "N/A"}, {Name: "Allergies", Value: "No 🥜"}, {Name: "_tracker", Value: "7"}},
		Items:  []shops.Sold{{Name: "Tart", Fields: []shops.Field{{Name: "_allergy_notes", Value: "sesame"}, {Name: "_reduced_stock", Value: "1"}}}},
	}
	words := sale.Word(shops.DueFields{}, nil)
	assert.Equal(t, "Allergies: No 🥜\n_allergy_notes: sesame", words.Notes)
	assert.Equal(t, "Tart", words.Lines[0].Item)
}
