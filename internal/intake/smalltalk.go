package intake

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/promisepatch/promisepatch/engine"
)

// smallTalk is spelt as [splitWords] spells it, so "what's" is "what 's" and "I'm" is "i am".
var smallTalk = slices.Concat(hesitations, phraseList(
	// Greetings, and whom they greet.
	"hello, hallo, hullo, hi, hiya, hey, heya, howdy, yo, greetings, good morning, good afternoon, good evening, good day, morning, afternoon, evening, "+
		"there, again, all, everyone, everybody, alexa, assistant, promisepatch, chef, boss, guys, folks, team, mate, "+
		"how are you, how are you doing, how are you today, how do you do, what 's up, whats up, "+
		// Thanks and goodbyes.
		"thanks, thank you, thankyou, thx, ta, cheers, many thanks, very much, so much, a lot, for your help, for the help, for that, "+
		"bye, goodbye, good bye, good night, goodnight, see you, see you later, that 's all, that is all, please, sorry, excuse me, "+
		// Requests for help.
		"help, help me, i need help, i need some help, can you help, can you help me, could you help, could you help me, "+
		"what can you do, what can you do for me, what else can you do, what do you do, what can you help with, what can you help me with, how can you help, how can you help me, "+
		"what can i say, what can i do, what can i ask, what can i ask you, what do i say, what do i do, what should i say, what should i do, "+
		"who are you, what are you, what is this, what 's this, whats this, how does this work, how does it work, how do i use this, how do i start, "+
		// Checks that somebody is listening.
		"test, testing, this is a test, just testing, are you there, anyone there, is anyone there, is anybody there, can you hear me, "+
		// Answers, when nothing has been asked.
		"yes, yeah, yep, no, nope, ok, okay, alright, right, sure, fine, good, great, cool, nice, lovely, perfect, got it, go ahead, never mind, oh, well, so, and"))

// IsSmallTalk reports whether the whole of a text is greetings, thanks, requests for help and the like,
// or has no word at all. One word of anything else makes it a report: "hello, the oven is down" is one.
func IsSmallTalk(text string) bool {
	words := slices.DeleteFunc(splitWords(text), func(word string) bool {
		return !strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
	})
	// One wording may be the beginning of another, so every way of dividing the words is followed.
	isCoveredUpTo := make([]bool, len(words)+1)
	isCoveredUpTo[0] = true
	for i := range words {
		if !isCoveredUpTo[i] {
			continue
		}
		for _, wording := range smallTalk {
			isCoveredUpTo[i+prefixLength(words[i:], wording)] = true
		}
	}
	return isCoveredUpTo[len(words)]
}

var (
	assent = `(?:yes|yeah|yep|go ahead|go for it|do it|that's right|thats right|that is right|that's correct|that is correct|` +
		`correct|confirm|confirmed|i confirm|approve|approved|i approve)`
	courtesy = `(?:ok|okay|please|thanks|thank you)`
	plainYes = regexp.MustCompile(`^(?:` + courtesy + ` )*` + assent + `(?: (?:` + assent + `|` + courtesy + `))*$`)
	// Any other mark, such as "?" or "…", changes what the words mean.
	flatMarks = strings.NewReplacer("..", "…", ",", " ", ".", " ", "!", " ", "—", " ", "–", " ", " - ", " ")
)

// IsPlainYes reports whether the whole of an utterance is a plain yes, such as "Yes, go ahead."
// A condition, a question or any other word makes it something else. It is for staff: a customer's
// consent has its own, stricter reader.
func IsPlainYes(text string) bool { return plainYes.MatchString(engine.Fold(flatMarks.Replace(text))) }
