package text

import (
	"regexp"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
)

// Hidden stands where [WithoutContacts] took something out.
const Hidden = "[hidden]"

const streetKinds = `street|st|road|rd|lane|ln|avenue|ave|close|drive|dr|way|court|ct|crescent|place|pl|terrace|gardens?|square|sq|boulevard|blvd|` +
	`grove|hill|mews|row|walk|park|parade|green|view|rise|highway|hwy|circle|trail|parkway`

var (
	contacts = regexp.MustCompile(strings.Join([]string{
		`[^\s@<>(),;:"]+@[^\s@<>(),;:"]*[\pL\d]`, // an e-mail address
		`\B@\w{4,}`,                              // a name in a chat app
		`(?i:\b(?:flat|apt|apartment|unit|suite)\.? ?#?\d+\w?\b)`,
		`(?i:\b\d{1,5}[a-z]?,? (?:[\pL\d'’.-]+ ){1,3}(?:` + streetKinds + `)\b)`,
		`(?i:\b\d{1,4},? (?:rue|avenue|via|calle) [^,.;\n]+)`,
		`(?i:[\pL-]*(?:straße|strasse|str\.|weg|gasse|platz|straat|gatan) ?\d{1,4}[a-z]?\b)`,
		`(?i:\b[a-z]{1,2}\d[a-z\d]? ?\d[abd-hjlnp-uw-z]{2}\b)`, // a British postcode
		`\b[A-Z]{2} \d{5}(?:-\d{4})?\b`,                        // a state and its ZIP code
	}, "|"))
	// An address may take any form after words that say that it is one.
	labelled = regexp.MustCompile(`(?i)(\baddress[\w -]{0,12}(?::| is)|\b(?:i|we) live (?:at|in|on)|\b(?:deliver|ship)(?: it)? to:?) [^.;!?\n]+`)
	number   = regexp.MustCompile(`[+(]{0,2}\d(?:[\pZ()./\x{2010}-\x{2015}-]{0,3}\d){6,}`)
	date     = regexp.MustCompile(`^(?:\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]20\d\d)(?: \d\d?)?$`)
)

// WithoutContacts hides the phone numbers, e-mail addresses and street addresses in a text. It goes by
// their usual forms, so an address such as "the pink house by the mill" stays.
func WithoutContacts(text string) string {
	if text == "" {
		return ""
	}
	text = labelled.ReplaceAllStringFunc(text, func(found string) string {
		if engine.MentionsDiet(found) { // which whoever reads it may need
			return found
		}
		return labelled.ReplaceAllString(found, "$1 "+Hidden)
	})
	return number.ReplaceAllStringFunc(contacts.ReplaceAllString(text, Hidden), func(digits string) string {
		if date.MatchString(digits) {
			return digits
		}
		return Hidden
	})
}
