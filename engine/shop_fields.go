package engine

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// softwareField matches the names, squashed, under which shops and their apps record how an order is handed over.
var softwareField = regexp.MustCompile(`^(?:(?:checkout|delivery|shipping|fulfill?ment|order)(?:method|type)|` +
	`(?:pickup|collection|delivery)(?:location|place|point|store)(?:id|name|company|address(?:line\d)?|city|region|postalcode|country)?|` +
	`(?:pickup|delivery)slotid|(?:shipment)?tracking(?:number|no|code|id|url|link|company|provider|carrier)?|utm[a-z]+)$`)

// FieldName returns the name of a line of an order's notes that has the form "Name: value".
func FieldName(line string) (name string, isField bool) {
	const longestName = 60
	name, _, isField = strings.Cut(line, ":")
	name = strings.TrimSpace(name)
	return name, isField && len(name) <= longestName && strings.ContainsFunc(name, unicode.IsLetter)
}

// NotesIn returns what a person may have written in an order's notes. It leaves out each line that is a
// field of the shop's software, unless somebody seems to have added words of their own to it.
func (s Settings) NotesIn(text string) string {
	if !strings.Contains(text, ":") {
		return strings.TrimSpace(text)
	}
	return strings.TrimSpace(strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), s.isShopField), "\n"))
}

var (
	sentenceBreak = regexp.MustCompile(`[!?;:]\s|\||(?i:\b(?:no|not|without|keine?|ohne|sans|sin|senza)\s+\pL)`)
	// handOverWords are those that software writes in lower case.
	handOverWords = strings.Fields("pickup pick up collect collection click delivery deliver local home shipping ship standard express next same day flat rate free " +
		"in in-store store shop bakery kitchen market stall counter curbside kerbside main front back side door van courier street road of the on at and - &")
)

func (s Settings) isShopField(line string) bool {
	const mostWordsInAChoice = 3
	name, isField := FieldName(line)
	if !isField {
		return false
	}
	_, value, _ := strings.Cut(line, ":")
	isOwnersChoice := slices.ContainsFunc(s.ShopFields, func(field string) bool { return Squash(field) == Squash(name) })
	if !isOwnersChoice && !softwareField.MatchString(Squash(name)) || sentenceBreak.MatchString(value) {
		return false
	}
	isAChoice := isOwnersChoice && len(strings.Fields(value)) <= mostWordsInAChoice && !strings.Contains(value, ",")
	return (isAChoice || looksFilledIn(value)) && !MentionsDiet(line)
}

// looksFilledIn takes one word, a code, or a name or an address with its capitals. Running text in any language is not that.
func looksFilledIn(value string) bool {
	const mostWords = 12
	all := strings.Fields(value)
	isRunningText := func(word string) bool {
		first, _ := utf8.DecodeRuneInString(word)
		return !unicode.IsUpper(first) && !strings.ContainsFunc(word, unicode.IsDigit) && !slices.Contains(handOverWords, strings.TrimSuffix(word, ","))
	}
	return len(all) <= 1 && len(value) == utf8.RuneCountInString(value) || len(all) <= mostWords && !slices.ContainsFunc(all, isRunningText)
}
