package engine_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/nyaruka/phonenumbers"
	"github.com/stretchr/testify/assert"

	"github.com/promisepatch/promisepatch/engine"
)

func TestWhoseAnOrderIs(t *testing.T) {
	type contact = engine.Contact
	permits := allow("plums", "figs")
	customers := []engine.Customer{
		{Addresses: engine.Addresses{"chat": "ana"}, Contact: contact{ID: "1", Name: "Ana Ruiz", Email: "ana@example.com", Phone: "+44 1632 960101"}, Preferences: []engine.Preference{permits, exclude("nuts")}},
		{Addresses: engine.Addresses{"chat": "bo"}, Contact: contact{Name: "Bo", Email: "home@example.com", Phone: "01632 960102"}, Preferences: []engine.Preference{never}},
		{Addresses: engine.Addresses{"chat": "cy"}, Contact: contact{Name: "Cy", Email: "home@example.com"}},
		{Addresses: engine.Addresses{"chat": "henley"}, Contact: contact{Name: "Mrs Henley", Phone: "01632 960103"}, Preferences: []engine.Preference{permits}},
		{Addresses: engine.Addresses{"chat": "sam"}, Contact: contact{ID: "4", Name: "Sam"}},
		{Addresses: engine.Addresses{"chat": "other sam"}, Contact: contact{ID: "5", Name: "Sam"}},
		{Addresses: engine.Addresses{"chat": "courier's"}, Contact: contact{Name: "Samuel Éko", Email: "relay@courier.example"}, Preferences: []engine.Preference{permits}},
	}
	directory := engine.NewDirectory(engine.Settings{Timezone: "Europe/London"}, customers)
	for order, want := range map[contact]string{
		{ID: "5", Name: "Samantha Jones"}:                    "known other sam",
		{Email: "ANA@example.com", Phone: "01632960101"}:     "known ana",
		{Name: " ana  RUIZ"}:                                 "known ana",
		{Name: "Ana M Ruiz"}:                                 "known ana",
		{Name: "Ruiz, Ana"}:                                  "known ana",
		{Name: "Mrs Ana Ruiz-Lopez", Phone: "01632 960101"}:  "known ana",
		{Name: "Mrs Ana Ruiz-Lopez"}:                         "related exclude",
		{Name: "Ana Ruiz husband", Phone: "01632 960101"}:    "related exclude",
		{Name: "Ana Ruiz & Tom Hill", Phone: "01632 960101"}: "related exclude",
		{Name: "A Ruiz", Email: "work@example.com"}:          "related exclude",
		{Name: "S Eko", Email: "work@example.com"}:           "stranger",
		{Name: "Mrs Henley", Phone: "01632 960103"}:          "known henley",
		{Name: "Henley", Phone: "01632 960103"}:              "known henley",
		{Name: "Mr Henley", Phone: "01632 960103"}:           "related",
		{Name: "Miss Henley", Phone: "01632 960103"}:         "related",
		{Name: "Cy"}: "known cy",
		{Name: "A. Ruiz", Phone: "0044 (0)1632 960101 ext. 12"}:              "known ana",
		{Name: "Ana", Phone: "01632 960101", Email: "work@example.com"}:      "known ana",
		{Name: "Sam Eko", Email: "relay@courier.example"}:                    "known courier's",
		{Name: "Cy", Phone: "555 0199"}:                                      "related",
		{Name: "cy", Email: "home@example.com"}:                              "known cy",
		{Name: "Bob Stone", Email: "bob@example.com", Phone: "01632 960101"}: "related exclude",
		{Name: "Mr Ruiz", Phone: "01632 960101"}:                             "related exclude",
		{Name: "Ana Ruiz Jr", Phone: "01632 960101"}:                         "related exclude",
		{Name: "Samuela Eko", Email: "relay@courier.example"}:                "related",
		{Email: "ana@example.com", Phone: "01632 960999"}:                    "related exclude",
		{Name: "Di", Email: "home@example.com"}:                              "related never",
		{Name: "Ana"}:                                                        "related exclude",
		{Name: "Bo Lind"}:                                                    "related never",
		{Name: "Bo", Email: "relay@courier.example", Phone: "+441632960102"}: "unclear never",
		{Name: "Bo", Email: "relay@courier.example"}:                         "unclear never",
		{ID: "5", Name: "Sam", Email: "ana@example.com"}:                     "unclear exclude",
		{Name: "Sam"}: "unclear",
		{Name: "Ana Ruiz", Email: "ruiz@example.com"}: "unclear exclude",
		{Name: "Ana Ruiz", ID: "9"}:                   "unclear exclude",
		{Name: "Ana", Phone: "01632 960999"}:          "stranger",
		{Name: "Di", Phone: "+33 1 63 96 01 01"}:      "stranger",
		{Name: "Ana Lopez"}:                           "stranger",
		{}:                                            "stranger",
	} {
		m := directory.Find(order)
		found := []string{string(m.Kind), m.Customer.Addresses["chat"]}
		if m.Kind != engine.Known {
			assert.Equal(t, order, m.Customer.Contact, "nobody's details are lent to them")
			for _, p := range m.Customer.Preferences {
				found = append(found, string(p.Rule))
			}
		}
		assert.Equal(t, want, strings.Join(strings.Fields(strings.Join(found, " ")), " "), "%+v", order)
		assert.Equal(t, m.Kind == engine.Related || m.Kind == engine.Unclear, !m.Warning().IsZero(), "%+v", order)

		// A store loads only the records that are filed under the order's keys.
		filed := slices.DeleteFunc(slices.Clone(customers), func(c engine.Customer) bool {
			return !slices.ContainsFunc(c.Keys(), func(key string) bool { return slices.Contains(order.LookupKeys(), key) })
		})
		assert.Equal(t, m, engine.NewDirectory(engine.Settings{Timezone: "Europe/London"}, filed).Find(order), "%+v", order)
	}
}

func TestANationalNumberIsReadInTheKitchensCountry(t *testing.T) {
	for _, c := range []struct {
		settings        engine.Settings
		recorded, typed string
		want            engine.MatchKind
	}{
		{engine.Settings{Timezone: "Europe/London"}, "+44 1632 960101", "01632 960101", engine.Known},
		{engine.Settings{Timezone: "Europe/Dublin"}, "+353 20 912 3456", "020 912 3456", engine.Known},
		{engine.Settings{Timezone: "America/Los_Angeles"}, "(503) 555-0101", "+1 503 555 0101", engine.Known},
		{engine.Settings{Timezone: "Asia/Calcutta"}, "+91 98765 43210", "098765 43210", engine.Known},
		{engine.Settings{Timezone: "UTC"}, "+44 1632 960101", "01632 960101", engine.Known},
		{engine.Settings{Timezone: "Europe/Berlin"}, "+44 1632 960101", "01632 960101", engine.Stranger},
		{engine.Settings{Timezone: "Europe/Berlin", Country: "GB"}, "+44 1632 960101", "01632 960101", engine.Known},
	} {
		directory := engine.NewDirectory(c.settings, []engine.Customer{{Contact: engine.Contact{Name: "Ana", Phone: c.recorded}}})
		assert.Equal(t, c.want, directory.Find(engine.Contact{Phone: c.typed}).Kind, "%+v", c)
	}
}

func TestEveryCountrysNumbersMatchAsTheyAreWrittenAtHomeAndAbroad(t *testing.T) {
	for region := range phonenumbers.GetSupportedRegions() {
		for _, kind := range []phonenumbers.PhoneNumberType{phonenumbers.FIXED_LINE, phonenumbers.MOBILE} {
			number := phonenumbers.GetExampleNumberForType(region, kind)
			if number == nil || len(phonenumbers.GetNationalSignificantNumber(number)) < 6 {
				continue
			}
			abroad, atHome := phonenumbers.Format(number, phonenumbers.INTERNATIONAL), phonenumbers.Format(number, phonenumbers.NATIONAL)
			if again, _ := phonenumbers.Parse(atHome, region); again.GetNationalNumber() != number.GetNationalNumber() {
				continue // the library drops the area code when it writes an Argentine mobile
			}
			d := engine.NewDirectory(engine.Settings{Country: engine.Country(region)}, []engine.Customer{{Contact: engine.Contact{Name: "Ana", Phone: abroad}}})
			assert.Equal(t, engine.Known, d.Find(engine.Contact{Phone: atHome}).Kind, "%s: %s and %s", region, abroad, atHome)
		}
	}
}

func TestASharedPhoneLendsRestrictionsAndNoPermission(t *testing.T) {
	expectPlans(t, []example{
		{"a permission", asItIs, askedA},
		{"an exclusion", func(k *kitchen) { k.prefer("A", exclude("figs")) }, "A owner excluded"},
		{"no swaps", func(k *kitchen) { k.prefer("A", never) }, "A owner forbidden"},
		{"where strangers are the owner's", func(k *kitchen) { k.prefer("A", ask); k.Settings.AskWithoutPreference = false }, "A owner no_preference"},
	}, func(k *kitchen) {
		k.Customers[0].Phone, k.order("A").Customer = "555 0101", engine.Contact{Name: "Bob Stone", Phone: "5550101"}
	})
}
