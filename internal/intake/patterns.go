package intake

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A rule is a [form], compiled.
type rule struct {
	act act
	*regexp.Regexp
}

var (
	reportRules = sync.OnceValue(func() []rule { return compile(reportForms) })
	scopeRules  = sync.OnceValue(func() []rule { return append(compile(scopeForms), reportRules()...) })

	patternPart = regexp.MustCompile(`<[a-z ]+>|\{[a-z]+|[\[\]()|*}]|[^\s\[\]()|*{}<]+`)
)

func compile(forms []form) []rule {
	rules := make([]rule, len(forms))
	for i, f := range forms {
		rules[i] = rule{f.act, regexp.MustCompile("^(?:" + expand(f.pattern) + ")$")}
	}
	return rules
}

// tokenMatcher returns a test of whether one token is all of a pattern.
func tokenMatcher(pattern string) func(token) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^(?:" + expand(pattern) + ")$") })
	return func(t token) bool { return compiled().MatchString(t.symbol + " ") }
}

// expand turns a pattern into a regular expression over symbols, each followed by a space.
func expand(pattern string) string {
	var b strings.Builder
	for _, part := range patternPart.FindAllString(pattern, -1) {
		switch part[0] {
		case '<':
			phrase, ok := phrases[strings.Trim(part, "<>")]
			if !ok {
				panic("the grammar has no phrase " + part)
			}
			b.WriteString("(?:" + expand(phrase) + ")")
		case '{':
			b.WriteString("(?P<" + part[1:] + ">")
		case '[', '(':
			b.WriteString("(?:")
		case ']':
			b.WriteString(")?")
		case ')', '}':
			b.WriteString(")")
		case '|', '*':
			b.WriteString(part)
		default:
			b.WriteString("(?:" + regexp.QuoteMeta(part) + " )")
		}
	}
	return b.String()
}

var grammarWords = sync.OnceValue(func() map[string]bool {
	patterns := slices.Concat(pauses, hesitations, stresses, pleasantries, closers, exceptions, roughly)
	for _, phrase := range phrases {
		patterns = append(patterns, phrase)
	}
	for _, f := range slices.Concat(reportForms, scopeForms) {
		patterns = append(patterns, f.pattern)
	}
	words := map[string]bool{}
	for _, word := range patternPart.FindAllString(strings.Join(patterns, " "), -1) {
		words[word] = !strings.ContainsAny(word[:1], "<{[]()|*}")
	}
	return words
})

// isGrammar reports whether any form has a use for a word.
func isGrammar(word string) bool { return grammarWords()[word] }
