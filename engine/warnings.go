package engine

import (
	"regexp"
	"strings"
)

// What an order's notes plainly warn against can hold it. So unlike [MentionsDiet], this errs on the side of finding too little.

var (
	// Each of these has, as its group, the words that name what is warned against.
	allergicTo = regexp.MustCompile(`(?i)(?:(?:al+erg\pL*|intol+er\pL*|anaphyla\pL*|reacts?|reaction) to|(?:al+erg(?:y|ies)|intol+erances?)[\pL /]*\??:|` +
		`(?:can['’]?t|can ?not|mustn['’]?t|must not) (?:have|eat)) (.+)`)
	exceptFor = regexp.MustCompile(`(?i)no al+ergies,? (?:except|apart from|other than|besides) (.+)`)
	anAllergy = regexp.MustCompile(`(?i)((?:[\pL-]+(?:,| and| &| or|/) ?)*[\pL-]+)[ -](?:al+erg|intol+er)`)
	keepsTo   = regexp.MustCompile(`(?i)\b(?:i am|i['’]m|we are|we['’]re|must be|needs to be) (vegan|vegetarian)\b|^(vegan|vegetarian)\??: *(?:yes|y|true)$`)

	clauseEnd = regexp.MustCompile(`(?i)\b(?:but|so|please|pls|not|except|though|although|however|loves?|likes?|wants?|is|are|can|extra|fine|ok)\b| - `)
	// deniedNext ends the text before a warning that is none: "she is not" allergic to nuts.
	deniedNext = regexp.MustCompile(`(?i)(?:\b(?:no|not|non)|n['’]t)[ -](?:have |an? |any |known )*$`)
	noAllergy  = regexp.MustCompile(`(?i)\bno [\pL ]{1,30}(?:al+erg|intol+er)\pL*`)
	// dismissed is a sentence that speaks of an allergy only to set it aside, or a form's question that was answered with a no.
	dismissed = regexp.MustCompile(`(?i)\b(?:nobody|no[ -]one|outgrown|no longer|no need|(?:n['’]t|not) (?:need|have) to be|with or without|separately)\b|` +
		`[?:=-] *(?:no|n|none|nil|n/a|false|0)$|n['’]t (?:need|have) to be`)
)

// warningsIn returns what a text says that somebody must not have: "nut allergy", "can't eat kiwi", "no eggs", "I am vegan".
func (b *Cookbook) warningsIn(text string) (found []Preference) {
	var avoided []Name
	for sentence := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(".;!\n", r) }) {
		sentence = strings.TrimSpace(sentence)
		if dismissed.MatchString(sentence) {
			continue
		}
		for _, pattern := range []*regexp.Regexp{allergicTo, exceptFor, anAllergy} {
			for _, at := range pattern.FindAllStringSubmatchIndex(sentence, -1) {
				if !deniedNext.MatchString(sentence[:at[0]]) {
					avoided = append(avoided, b.Mentioned(clauseEnd.Split(sentence[at[2]:at[3]], 2)[0])...)
				}
			}
		}
		for clause := range strings.SplitSeq(noAllergy.ReplaceAllString(sentence, ","), ",") {
			for _, freedom := range b.promisedBy(clause) {
				if a := freedom.allergen(); a != "" {
					avoided = append(avoided, Name(a))
				}
			}
		}
		if diet := keepsTo.FindStringSubmatch(sentence); diet != nil {
			found = append(found, Preference{Rule: RuleDiet, Ingredient: Name(diet[1] + diet[2])})
		}
	}
	for _, name := range sortedSet(avoided) {
		found = append(found, Preference{Rule: RuleExclude, Ingredient: name})
	}
	return found
}
