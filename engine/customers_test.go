package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/promisepatch/promisepatch/engine"
)

func TestAnOrderFindsItsCustomerByIDThenEmailThenPhoneThenName(t *testing.T) {
	type contact = engine.Contact
	directory := engine.NewDirectory([]engine.Customer{
		{Telegram: "ana", Contact: contact{ID: "1", Name: "Ana Ruiz", Email: "ana@example.com", Phone: "555 0101"}},
		{Telegram: "bo", Contact: contact{Name: "Bo", Email: "home@example.com", Phone: "555 0102"}},
		{Telegram: "cy", Contact: contact{Name: "Cy", Email: "home@example.com"}},
		{Telegram: "sam", Contact: contact{ID: "4", Name: "Sam"}},
		{Telegram: "other sam", Contact: contact{ID: "5", Name: "Sam"}},
	})
	const stranger, unclear = "", "unclear"
	for order, want := range map[contact]string{
		{ID: "5", Name: "Bo", Email: "ana@example.com"}: "other sam",
		{Email: "ANA@example.com", Phone: "5550102"}:    "ana",
		{ID: "9", Name: "Cy", Phone: "(555) 01-02"}:     "bo",
		{Name: " ana  RUIZ"}:                            "ana",
		{Name: "Cy", Phone: "555 0199"}:                 "cy",
		{Name: "cy", Email: "home@example.com"}:         "cy",
		{Name: "Di", Email: "home@example.com"}:         unclear,
		{Name: "Sam"}:                                   unclear,
		{Name: "Ana Ruiz", Email: "ruiz@example.com"}:   unclear,
		{Name: "Ana Ruiz", ID: "9"}:                     unclear,
		{Name: "Di"}:                                    stranger,
		{}:                                              stranger,
	} {
		customer, isClear := directory.Find(order)
		assert.Equal(t, want != unclear, isClear, "%+v", order)
		if want == unclear || want == stranger {
			assert.Equal(t, engine.Customer{Contact: order}, customer, "nobody's records are lent to them")
			continue
		}
		assert.Equal(t, want, customer.Telegram)
		assert.NotNil(t, find(order.Keys(), func(key string) bool {
			return find(customer.Keys(), func(other string) bool { return other == key }) != nil
		}), "%+v shares a key with its customer", order)
	}
}
