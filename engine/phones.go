package engine

import (
	"cmp"
	_ "embed"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/nyaruka/phonenumbers"
)

// A Country is a two-letter ISO 3166 code, such as "GB".
type Country string

// IsKnown reports whether phone numbers can be read as this country writes them.
func (c Country) IsKnown() bool { return phonenumbers.GetCountryCodeForRegion(string(c)) != 0 }

//go:embed zones.txt
var zones string

// PhoneCountry is the country of a phone number that has no country code: the kitchen's setting, or
// else that of its time zone. A zone such as UTC has none.
func (s Settings) PhoneCountry() Country {
	if s.Country != "" {
		return s.Country
	}
	for line := range strings.Lines(zones) {
		if line[0] == '#' || !strings.Contains(line, s.Timezone) {
			continue
		}
		if fields := strings.Fields(line); slices.Contains(fields[1:], s.Timezone) {
			return Country(fields[0])
		}
	}
	return ""
}

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}

var extension = regexp.MustCompile(`(?i)(?:ext|x|#)\D{0,8}\d{1,6}\s*$`)

// phoneEnding is what every way of writing one number has in common. Numbers are filed under it, so
// that few have to be parsed, and so that nothing stored depends on the kitchen's country.
func phoneEnding(phone string) string {
	const shortestNationalNumber = 6
	if strings.ContainsAny(phone, "xX#") {
		phone = extension.ReplaceAllString(phone, "")
	}
	digits := digitsOf(phone)
	return digits[max(len(digits)-shortestNationalNumber, 0):]
}

// isSamePhone reports whether two texts are one number, whatever their extensions. In a kitchen with
// no country, a national number is read in the country of the other.
func (c Country) isSamePhone(a, b string) bool {
	if a == b || digitsOf(a) == digitsOf(b) {
		return true
	}
	if phoneEnding(a) != phoneEnding(b) {
		return false
	}
	if c.isNationalFormOf(a, b) || c.isNationalFormOf(b, a) {
		return true
	}
	if c == "" {
		c = cmp.Or(countryOfPhone(a), countryOfPhone(b))
	}
	x, errA := phonenumbers.Parse(a, string(c))
	y, errB := phonenumbers.Parse(b, string(c))
	return errA == nil && errB == nil && x.GetCountryCode() == y.GetCountryCode() && x.GetNationalNumber() == y.GetNationalNumber()
}

// isNationalFormOf reports whether a number is an international one of this country's, with the trunk prefix in
// place of the country code. That is nearly every match, and parsing both would be most of a large plan's time.
func (c Country) isNationalFormOf(international, national string) bool {
	const longestCode = 3
	if !strings.HasPrefix(international, "+") || strings.Contains(national, "+") {
		return false
	}
	abroad, atHome := digitsOf(international), digitsOf(national)
	for length := 1; length <= min(longestCode, len(abroad)); length++ { // no code is the start of another
		code, _ := strconv.Atoi(abroad[:length])
		region := cmp.Or(string(c), phonenumbers.GetRegionCodeForCountryCode(code))
		if code != 0 && phonenumbers.GetCountryCodeForRegion(region) == code {
			return strings.TrimPrefix(atHome, phonenumbers.GetNddPrefixForRegion(region, true)) == abroad[length:]
		}
	}
	return false
}

func countryOfPhone(phone string) Country {
	number, err := phonenumbers.Parse(phone, "")
	if err != nil {
		return ""
	}
	return Country(phonenumbers.GetRegionCodeForCountryCode(int(number.GetCountryCode())))
}
