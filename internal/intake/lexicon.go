package intake

import (
	"slices"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
)

// The symbols by which the grammar knows a token that is not a plain word.
const (
	symThing    = "THING"
	symMachine  = "MACHINE"
	symSupplier = "SUPPLIER"
	symDelivery = "ID"
	symAmount   = "AMOUNT"
	symClock    = "CLOCK"
)

// A token is a plain word, or some words that mean one name or one amount.
type token struct {
	symbol string
	text   string
	meaning
	amount amount
}

// A meaning is the exact names that some words may stand for.
type meaning struct {
	names   []string
	partial bool // the words are only part of those names, as "flour" is of "rye flour"
	guess   bool // the words may well mean something else, as a misspelling may
}

func (m meaning) means(name string) bool { return slices.Contains(m.names, name) }

// allows is means for a detail that may not have been given at all.
func (m meaning) allows(name string) bool { return m.names == nil || m.means(name) }

// A lexicon knows a kitchen's own words. Its keys are [stems].
type lexicon struct {
	entries map[string]*entry
	inOrder []*entry // the same, as they were added
	units   map[string]engine.Unit
	longest int // the most words in a key
}

type entry struct {
	symbol string
	meaning
	stems []string
	rank  int
}

// A name comes before an alias, that before the end of a name, and that before its beginning.
const (
	rankName = iota
	rankAlias
	rankEnd
	rankBeginning
)

// containers are read as units even where a kitchen gives them no size, so that we can ask for it.
const containers = "bag block bottle box bucket bunch can carton case crate cup jar jug pack packet pallet pint pot punnet sack tin tray tub"

var (
	// families end the names of their members: blackberries are berries.
	families = []string{"berry", "nut"}
	// coldStores are places to the grammar, unless a machine's name ends in one.
	coldStores = []string{"fridge", "freezer", "cooler", "chiller"}
)

func newLexicon(index *kitchenIndex) *lexicon {
	lex := &lexicon{entries: map[string]*entry{}, units: map[string]engine.Unit{}}
	for unit := range strings.FieldsSeq(containers) {
		lex.addUnit(engine.Unit(unit))
	}
	for _, name := range index.stocked() {
		g := index.goods[name]
		lex.addUnit(g.Unit)
		for _, m := range g.Measures {
			lex.addUnit(m.Unit)
			lex.addUnit(m.Of)
		}
	}
	for _, name := range index.stocked() {
		lex.addNamed(symThing, string(name), index.goods[name].Aliases)
	}
	for _, m := range index.Machines {
		lex.addNamed(symMachine, string(m.Name), m.Aliases)
	}
	for _, line := range index.Deliveries {
		lex.addNamed(symSupplier, line.Supplier, nil)
		id := splitWords(string(line.Delivery))
		if len(id) == 1 { // alone, an id such as "7" or "A" is a number or a word
			id = append([]string{"delivery"}, id...)
		}
		lex.add(id, symDelivery, string(line.Delivery), rankName)
	}
	return lex
}

func (lex *lexicon) addUnit(unit engine.Unit) {
	words := splitWords(string(unit))
	lex.units[stems(words)], lex.longest = unit, max(lex.longest, len(words))
}

func (lex *lexicon) addNamed(symbol, name string, aliases []string) {
	words := splitWords(name)
	lex.add(words, symbol, name, rankName)
	for _, alias := range aliases {
		lex.add(splitWords(alias), symbol, name, rankAlias)
	}
	for at := 1; at < len(words); at++ {
		lex.addPart(words[at:], symbol, name, rankEnd)
		lex.addPart(words[:at], symbol, name, rankBeginning)
		if symbol == symSupplier { // the "Dairy" of "Hill Dairy Ltd"
			lex.addPart(words[at:at+1], symbol, name, rankBeginning)
		}
	}
	if symbol != symThing {
		return
	}
	for _, word := range words {
		for _, family := range families {
			if strings.HasSuffix(stem(word), family) {
				lex.addPart([]string{family}, symbol, name, rankEnd)
			}
		}
	}
	if len(words) == 2 { // speech recognition joins and parts words as it likes
		lex.add([]string{words[0] + words[1]}, symbol, name, rankAlias)
	}
}

// addPart indexes a part of a name, unless it begins or ends with a word that the grammar needs.
func (lex *lexicon) addPart(words []string, symbol, name string, rank int) {
	isColdStore := symbol == symMachine && len(words) == 1 && slices.Contains(coldStores, words[0])
	if symbol == symSupplier {
		rank = rankBeginning // the flour of "Hill Flour" gives way to that of "rye flour"
	}
	if isColdStore || !lex.isCommon(words[0]) && !lex.isCommon(words[len(words)-1]) {
		lex.add(words, symbol, name, rank)
	}
}

// isCommon reports whether a word has a use that is not in a name.
func (lex *lexicon) isCommon(word string) bool {
	_, isNumber := numberWords[word]
	_, isUnit := lex.units[stem(word)]
	return isGrammar(word) || isNumber || isUnit || '0' <= word[0] && word[0] <= '9' || isStandardUnit(engine.Unit(word))
}

// add indexes some words as meaning a name. Where they already mean another, the better rank wins, and names of
// equal rank make the words ambiguous.
func (lex *lexicon) add(words []string, symbol, name string, rank int) {
	if len(words) == 0 {
		return
	}
	key := stems(words)
	// "The coffee is out" is not about the coffee machine.
	m := meaning{names: []string{name}, partial: rank >= rankEnd, guess: rank == rankBeginning && symbol == symMachine}
	switch e, fresh := lex.entries[key], (entry{symbol, m, strings.Fields(key), rank}); {
	case e == nil:
		lex.entries[key], lex.inOrder = &fresh, append(lex.inOrder, &fresh)
	case symbol == e.symbol && (rank == e.rank || m.partial && e.partial):
		e.names, e.rank, e.guess = appendNew(e.names, m.names), min(e.rank, rank), e.guess && m.guess
		slices.Sort(e.names)
	case rank < e.rank:
		*e = fresh
	case symbol == symSupplier && e.rank == rankBeginning: // "the dairy", where there is also dairy-free spread
		fresh.guess = true
		*e = fresh
	}
	lex.longest = max(lex.longest, len(words))
}

// scan takes the longest name at each point, so that "lemon curd" is never lemons.
func (lex *lexicon) scan(text string) []token {
	var tokens []token
	for words := splitWords(text); len(words) > 0; {
		t, n := lex.name(words)
		if len(tokens) <= longestReport {
			if near, length := lex.misspelt(words); length > n {
				t, n = near, length
			}
		}
		if a, length := lex.amount(words); length > n {
			t, n = token{symbol: symAmount, amount: a}, length
		}
		if n == 0 {
			t, n = token{symbol: words[0]}, 1
			if strings.Contains(words[0], ":") {
				t.symbol = symClock
			}
		}
		t.text = strings.Join(words[:n], " ")
		tokens, words = append(tokens, t), words[n:]
	}
	return tokens
}

func (lex *lexicon) name(words []string) (t token, length int) {
	for n := min(max(lex.longest, 2), len(words)); n > 0; n-- {
		e := lex.entries[stems(words[:n])]
		if e == nil && n == 2 && !lex.isCommon(words[0]) && !lex.isCommon(words[1]) {
			e = lex.entries[stem(words[0]+words[1])] // "lady fingers"
		}
		if e != nil {
			return token{symbol: e.symbol, meaning: e.meaning}, n
		}
	}
	return token{}, 0
}
