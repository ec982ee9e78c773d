package intake

import (
	"slices"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/sheets/cell"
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
}

func (m meaning) means(name string) bool { return slices.Contains(m.names, name) }

// allows is means for a detail that may not have been given at all.
func (m meaning) allows(name string) bool { return m.names == nil || m.means(name) }

// An amount is a number as it was said. The unit is empty if none was.
type amount struct {
	number engine.Quantity
	unit   engine.Unit
	digits string // as they were written, if the number was not in words
}

// A lexicon knows a kitchen's own words. Its keys are [stems].
type lexicon struct {
	entries map[string]*entry
	units   map[string]engine.Unit
	longest int // the most words in a key
}

type entry struct {
	symbol string
	meaning
	rank int
}

// A name comes before an alias, and that before a part of a name.
const (
	rankName = iota
	rankAlias
	rankPart
)

// containers are read as units even where a kitchen gives them no size, so that we can ask for it.
const containers = "bag block bottle box bucket bunch can carton case crate cup jar jug pack packet pallet pint pot punnet sack tin tray tub"

func newLexicon(p *pantry) *lexicon {
	x := &lexicon{entries: map[string]*entry{}, units: map[string]engine.Unit{}}
	for unit := range strings.FieldsSeq(containers) {
		x.addUnit(engine.Unit(unit))
	}
	for _, name := range p.stocked() {
		g := p.goods[name]
		x.addNamed(symThing, string(name), g.Aliases)
		x.addUnit(g.Unit)
		for _, m := range g.Measures {
			x.addUnit(m.Unit)
			x.addUnit(m.Of)
		}
	}
	for _, m := range p.Machines {
		x.addNamed(symMachine, string(m.Name), m.Aliases)
	}
	for _, line := range p.Deliveries {
		supplier, id := splitWords(line.Supplier), splitWords(string(line.Delivery))
		x.add(supplier, symSupplier, line.Supplier, rankName)
		for end := 1; end < len(supplier); end++ {
			x.add(supplier[:end], symSupplier, line.Supplier, rankPart)
		}
		if len(id) == 1 { // alone, an id such as "7" or "A" is a number or a word
			id = append([]string{"delivery"}, id...)
		}
		x.add(id, symDelivery, string(line.Delivery), rankName)
	}
	return x
}

func (x *lexicon) addUnit(unit engine.Unit) {
	words := splitWords(string(unit))
	x.units[stems(words)], x.longest = unit, max(x.longest, len(words))
}

func (x *lexicon) addNamed(symbol, name string, aliases []string) {
	words := splitWords(name)
	x.add(words, symbol, name, rankName)
	for _, alias := range aliases {
		x.add(splitWords(alias), symbol, name, rankAlias)
	}
	for start := 1; start < len(words); start++ {
		x.add(words[start:], symbol, name, rankPart)
	}
}

func (x *lexicon) add(words []string, symbol, name string, rank int) {
	if len(words) == 0 || rank == rankPart && (isGrammar(words[0]) || isGrammar(words[len(words)-1])) {
		return
	}
	key := stems(words)
	switch e := x.entries[key]; {
	case e == nil || rank < e.rank:
		x.entries[key] = &entry{symbol, meaning{[]string{name}, rank == rankPart}, rank}
	case rank == e.rank && symbol == e.symbol && !slices.Contains(e.names, name):
		e.names = append(e.names, name)
		slices.Sort(e.names)
	}
	x.longest = max(x.longest, len(words))
}

// scan takes the longest name at each point, so that "lemon curd" is never lemons.
func (x *lexicon) scan(text string) []token {
	var tokens []token
	for words := splitWords(text); len(words) > 0; {
		t, n := x.name(words)
		if a, length := x.amount(words); length > n {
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

func (x *lexicon) name(words []string) (t token, length int) {
	for n := min(x.longest, len(words)); n > 0; n-- {
		if e := x.entries[stems(words[:n])]; e != nil {
			return token{symbol: e.symbol, meaning: e.meaning}, n
		}
	}
	return token{}, 0
}

var half = engine.Whole(1).Div(engine.Whole(2))

// amount reads "4", "4 kg", "two and a half kilos", "half a case" or "a dozen".
func (x *lexicon) amount(words []string) (a amount, length int) {
	starts := func(at int, phrase ...string) bool {
		return len(words) >= at+len(phrase) && slices.Equal(words[at:at+len(phrase)], phrase)
	}
	needsUnit := true
	switch n, isWord := numberWords[words[0]]; {
	case starts(0, "half", "a"):
		a.number, length = half, 2
	case starts(0, "a"), starts(0, "an"):
		a.number, length = engine.Whole(1), 1
	case isWord:
		a.number, length, needsUnit = engine.Whole(n), 1, false
	default:
		number, err := cell.DecimalPoint.Number(words[0])
		if err != nil {
			return amount{}, 0
		}
		a.number, a.digits, length, needsUnit = number, words[0], 1, false
	}
	if starts(length, "and", "a", "half") {
		a.number, length = a.number.Add(half), length+3
	}
	unit, n := x.unit(words[length:])
	if n == 0 && needsUnit {
		return amount{}, 0
	}
	a.unit = unit
	return a, length + n
}

func (x *lexicon) unit(words []string) (unit engine.Unit, length int) {
	// In "2 pound cakes" and "3 eggs" the word belongs to the name, even if it is also a unit.
	if t, n := x.name(words); n > 0 && !t.partial && (n == len(words) || words[n] != "of") {
		return "", 0
	}
	for n := min(x.longest, len(words)); n > 0; n-- {
		if own, ok := x.units[stems(words[:n])]; ok {
			return own, n
		}
	}
	if len(words) > 0 && isStandardUnit(engine.Unit(words[0])) {
		return engine.Unit(words[0]), 1
	}
	return "", 0
}

func isStandardUnit(unit engine.Unit) bool {
	return slices.ContainsFunc([]engine.Unit{"g", "ml", engine.Each}, func(base engine.Unit) bool {
		_, err := engine.Ingredient{Unit: base}.Convert(half, unit)
		return err == nil
	})
}
