package intake

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A statement is a clause that fits a form.
type statement struct {
	act   act
	items []item
	// lone is an amount said without what it is an amount of, as in "2 kg left".
	lone                        *amount
	machine, supplier, delivery meaning
	when                        string // the words of a time
	marks                       map[string]bool
}

// An item is an ingredient or a component, and how much of it is meant.
type item struct {
	meaning
	amount *amount
	vague  bool // "some", or no amount in a list in which others have one
	whole  bool // "all the cream"
}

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
	patterns := slices.Concat(pauses, pleasantries)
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

// longestReport bounds the work of trying every way to part a text into clauses.
const longestReport = 120

// parse parts tokens into statements so that none is left over. It fails if there is no such way,
// or if two ways say different things of one name: "we're out of eggs and butter and cream came".
func parse(tokens []token, rules []rule) ([]statement, bool) {
	if len(tokens) > longestReport {
		return nil, false
	}
	// from[i] is the reading of tokens[i:], so each is worked out once, from the end.
	from := make([]*reading, len(tokens)+1)
	from[len(tokens)] = &reading{}
	for i := len(tokens) - 1; i >= 0; i-- {
		switch {
		case isGap(tokens[i]):
			from[i] = from[i+1]
		case i == 0 || isGap(tokens[i-1]):
			from[i] = firstClause(tokens[i:], from[i:], rules)
		}
	}
	if r := from[0]; r != nil && !r.ambiguous && len(r.statements) > 0 {
		return r.statements, true
	}
	return nil, false
}

type reading struct {
	statements []statement
	gist       string // the act that each name takes part in
	ambiguous  bool
}

func firstClause(tokens []token, rest []*reading, rules []rule) (best *reading) {
	for end := len(tokens); end > 0; end-- {
		if rest[end] == nil || end < len(tokens) && !isGap(tokens[end]) || isGap(tokens[end-1]) {
			continue
		}
		s, ok := match(tokens[:end], rules)
		if !ok {
			continue
		}
		r := &reading{append([]statement{s}, rest[end].statements...), gist(s.act, tokens[:end]) + rest[end].gist, rest[end].ambiguous}
		if best == nil {
			best = r
		} else if best.gist != r.gist {
			best.ambiguous = true
		}
	}
	return best
}

func gist(a act, tokens []token) string {
	var b strings.Builder
	for _, t := range tokens {
		if t.names != nil {
			fmt.Fprint(&b, a, " ")
		}
	}
	return b.String()
}

func isGap(t token) bool {
	return slices.Contains(pauses, t.symbol) || slices.Contains(pleasantries, t.symbol)
}

func match(tokens []token, rules []rule) (statement, bool) {
	var b strings.Builder
	for _, t := range tokens {
		b.WriteString(t.symbol + " ")
	}
	symbols := b.String()
	for _, r := range rules {
		found := r.FindStringSubmatchIndex(symbols)
		if found == nil {
			continue
		}
		s := statement{act: r.act, marks: map[string]bool{}}
		within := make([]string, len(tokens)) // the mark of each token that is not to be gathered
		for group, mark := range r.SubexpNames() {
			start, end := found[2*group], found[2*group+1]
			if mark == "" || start < 0 {
				continue
			}
			s.marks[mark] = true
			if mark == "when" || mark == "aside" {
				for i := strings.Count(symbols[:start], " "); i < strings.Count(symbols[:end], " "); i++ {
					within[i] = mark
				}
			}
		}
		s.gather(tokens, within)
		return s, true
	}
	return statement{}, false
}

var vagueWords = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^(?:" + expand("<about>") + ")$") })

// gather picks out the names and amounts. An amount belongs to the name after it.
func (s *statement) gather(tokens []token, within []string) {
	var next item
	for i, t := range tokens {
		switch {
		case within[i] == "aside":
		case within[i] == "when":
			s.when = strings.TrimSpace(s.when + " " + t.text)
		case t.symbol == symThing:
			next.meaning = t.meaning
			s.items, next = append(s.items, next), item{}
		case t.symbol == "all":
			next.whole = i+1 == len(tokens) || tokens[i+1].symbol != "over"
		case t.symbol == symAmount:
			next.amount = &t.amount
		case t.symbol == symMachine:
			s.machine = t.meaning
		case t.symbol == symSupplier:
			s.supplier = narrow(s.supplier, t.meaning)
		case t.symbol == symDelivery:
			s.delivery = narrow(s.delivery, t.meaning)
		case vagueWords().MatchString(t.symbol + " "):
			next.vague = true
		}
	}
	s.lone = next.amount
	measured := slices.ContainsFunc(s.items, func(it item) bool { return it.amount != nil || it.vague })
	for i := range s.items {
		s.items[i].vague = measured && s.items[i].amount == nil
		s.items[i].whole = s.items[i].whole || next.whole // "the cream all curdled"
	}
}

// narrow returns what two mentions agree on. If that is nothing, the names are empty but not nil.
func narrow(earlier, later meaning) meaning {
	if earlier.names != nil {
		later.names = slices.DeleteFunc(slices.Clone(later.names), func(name string) bool { return !slices.Contains(earlier.names, name) })
	}
	return later
}
