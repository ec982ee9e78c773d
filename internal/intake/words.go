package intake

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/promisepatch/promisepatch/engine"
)

// A word is a time of day, a number, a run of letters or one mark. No mark is thrown away, so a "?"
// or a "~" is there for the grammar to refuse.
var wordPattern = regexp.MustCompile(`\d+:\d\d|\.\d+|\d+(?: \d+)?/\d+|\d*[½¼¾]|\d+(?:[.,]\d+)*|'s\b|\pL+(?:'(?:t|re|ve|ll|m|clock)\b)?|\.\.+|\S`)

var (
	spellings = strings.NewReplacer("a.m.", "am", "p.m.", "pm", "‘", "'", "&", " and ", "—", " , ", "–", " , ", " - ", " , ", "--", " , ")
	// innerHyphen joins the parts of a word or an id. Between digits, or before them, it is a range or a sign.
	innerHyphen = regexp.MustCompile(`(\pL)-([\pL\d])|(\d)-(\pL)`)

	sameAs = map[string]string{
		"didn't": "did not", "didnt": "did not", "hasn't": "has not", "hasnt": "has not", "haven't": "have not", "havent": "have not",
		"isn't": "is not", "isnt": "is not", "aren't": "are not", "arent": "are not", "won't": "will not", "wont": "will not",
		"don't": "do not", "dont": "do not", "doesn't": "does not", "doesnt": "does not", "wasn't": "was not", "weren't": "were not",
		"we're": "we are", "we've": "we have", "we'll": "we will", "i'm": "i am", "i've": "i have",
		"they're": "they are", "they'll": "they will", "it'll": "it will", "thats": "that 's", "theres": "there 's",
		"todays": "today 's", "tomorrows": "tomorrow 's", "till": "until", "til": "until", "oclock": "o'clock",
		"can't": "can not", "cant": "can not", "cannot": "can not", "couldn't": "could not", "couldnt": "could not", "wasnt": "was not", "werent": "were not",
		"they've": "they have", "theyre": "they are", "theyll": "they will", "itll": "it will", "its": "it 's", "im": "i am", "ive": "i have", "weve": "we have",
		"gonna": "going to", "outta": "out of", "canceled": "cancelled", "moldy": "mouldy", "mold": "mould", "tmrw": "tomorrow",
		";": ".", "!": ".", ":": ",",
	}
)

func splitWords(text string) []string {
	text = engine.Fold(strings.ReplaceAll(strings.TrimSpace(text), "\n", " . "))
	text = innerHyphen.ReplaceAllString(spellings.Replace(text), "$1$3 $2$4")
	var words []string
	for _, word := range wordPattern.FindAllString(text, -1) {
		if same, ok := sameAs[word]; ok {
			words = append(words, strings.Fields(same)...)
		} else {
			words = append(words, word)
		}
	}
	return words
}

// stem gives a word and its plural one form, with or without accents. The form need not be a word.
func stem(word string) string {
	word = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(word))
	const shortest = 4 // "gas" and "its" are no plurals
	if len(word) >= shortest && !strings.HasSuffix(word, "ss") {
		word = strings.TrimSuffix(word, "s")
	}
	for _, ending := range stemEndings {
		if start, ok := strings.CutSuffix(word, ending[0]); ok && len(word) >= shortest {
			return start + ending[1]
		}
	}
	return word
}

// stemEndings undo what a plural adds before its s: berrie, tomatoe, peache, loave.
var stemEndings = [][2]string{{"ie", "y"}, {"oe", "o"}, {"che", "ch"}, {"she", "sh"}, {"sse", "ss"}, {"xe", "x"}, {"ave", "af"}}

func stems(words []string) string {
	all := make([]string, len(words))
	for i, word := range words {
		all[i] = stem(word)
	}
	return strings.Join(all, " ")
}

// prefixLength returns the length of the first wording that the words begin with, or 0.
func prefixLength(words []string, phraseList ...string) int {
	for _, wording := range phraseList {
		n := strings.Count(wording, " ") + 1
		if n <= len(words) && strings.HasPrefix(wording, words[0]) && strings.Join(words[:n], " ") == wording {
			return n
		}
	}
	return 0
}
