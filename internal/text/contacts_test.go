package text_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/promisepatch/promisepatch/internal/text"
)

func TestContactDetailsAreHiddenAndTheRestStays(t *testing.T) {
	for words, want := range map[string]string{
		"Nut allergy, ring 01632 960101 first":             "Nut allergy, ring [hidden] first",
		"call +1 (503) 555-0101 or 555.0102":               "call [hidden] or [hidden]",
		"write to ana.reed+cake@example.com.":              "write to [hidden].",
		"or @ana_reed":                                     "or [hidden]",
		"Flat 2, 14 Mill Lane, Oakham LE15 6AB":            "[hidden], [hidden], Oakham [hidden]",
		"1200 NW 23rd Ave, Portland OR 97210":              "[hidden], Portland [hidden]",
		"Hauptstraße 5, keine Erdbeeren":                   "[hidden], keine Erdbeeren",
		"Deliver to Rose Cottage, Oakham. No candles":      "Deliver to [hidden]. No candles",
		"Address: Rose Cottage\nVegan":                     "Address: [hidden]\nVegan",
		"deliver to 14 Mill Lane and mind the nut allergy": "deliver to [hidden] and mind the nut allergy",
		"24 cupcakes for 2027-03-04 18:30, age 7 @ 5pm":    "24 cupcakes for 2027-03-04 18:30, age 7 @ 5pm",
	} {
		assert.Equal(t, want, text.WithoutContacts(words))
	}
}
