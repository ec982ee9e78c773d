package engine

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A personName is the words of a customer's name, given name first, without titles or accents.
type personName []string

var (
	titles = []string{"mr", "mrs", "ms", "miss", "mx", "dr", "prof", "rev", "sir", "the"}
	// generations tell a son from a father of the same name.
	generations = []string{"jr", "jnr", "junior", "sr", "snr", "senior", "ii", "iii"}
)

func personNameOf(name string) personName {
	name = Fold(name)
	if !isPlain(name) {
		name = norm.NFD.String(name)
	}
	name = strings.Map(func(r rune) rune {
		if r == '\'' || unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, name)
	split := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) })
	}
	before, after, _ := strings.Cut(name, ",")
	first, second := split(before), split(after)
	if len(first) == 1 { // "Reed, Ana"
		first, second = second, first
	}
	return slices.DeleteFunc(append(first, second...), func(word string) bool { return slices.Contains(titles, word) })
}

// A likeness is how far two names agree.
type likeness uint8

const (
	otherName likeness = iota
	// briefForm is one name with only a single word written out in both: "A Reed" or "Ana" beside "Ana Reed".
	briefForm
	// fullForm is one name with two words or more in common: "Ana M Reed" beside "Ana Reed".
	fullForm
)

// likenessTo wants every word of the shorter name in the longer, and the given names to agree. So
// "Mr Reed" is not Ana Reed: he may be her husband.
func (n personName) likenessTo(other personName) likeness {
	if len(n) > len(other) {
		n, other = other, n
	}
	if len(n) == 0 || n.generation() != other.generation() || !isInitialOrSame(n[0], other[0]) && (len(n) == 1 || !isShortFor(n[0], other[0])) {
		return otherName
	}
	inFull, unmatched := 0, slices.Clone(other[1:])
	if n[0] == other[0] && !isInitial(n[0]) {
		inFull++
	}
	for _, word := range n[1:] {
		at := slices.Index(unmatched, word)
		if at >= 0 && !isInitial(word) {
			inFull++
		}
		if at < 0 {
			at = slices.IndexFunc(unmatched, func(candidate string) bool { return isInitialOrSame(word, candidate) })
		}
		if at < 0 {
			return otherName
		}
		unmatched = slices.Delete(unmatched, at, at+1)
	}
	return []likeness{otherName, briefForm, fullForm}[min(inFull, 2)]
}

func (n personName) generation() string {
	if at := slices.IndexFunc(n, func(word string) bool { return slices.Contains(generations, word) }); at >= 0 {
		return n[at]
	}
	return ""
}

func isInitial(word string) bool {
	letter, size := utf8.DecodeRuneInString(word)
	return size == len(word) && unicode.IsLower(letter)
}

func isInitialOrSame(a, b string) bool {
	return a == b || isInitial(a) && strings.HasPrefix(b, a) || isInitial(b) && strings.HasPrefix(a, b)
}

// isShortFor takes Sam for Samuel, but not Paul for Paula.
func isShortFor(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return len(a) >= 3 && len(b) >= len(a)+3 && strings.HasPrefix(b, a)
}

// IsSameName reports whether two names are the same, or one is a fuller form of the other.
func IsSameName(a, b string) bool {
	return Fold(a) == Fold(b) || personNameOf(a).likenessTo(personNameOf(b)) != otherName
}

// A name is filed and looked up so that its other forms find it, while a word that thousands of
// names share, as in "Cafe Number 12", does not make each of them a candidate for all the others.

func (n personName) key(kind, word string) string {
	initial, _ := utf8.DecodeRuneInString(n[0])
	return kind + string(initial) + " " + word
}

func (n personName) filedUnder() []string {
	switch len(n) {
	case 0:
		return nil
	case 1:
		return []string{"only:" + n[0]}
	}
	keys := []string{"given:" + n[0], n.key("last:", n[len(n)-1])}
	for _, word := range n[1 : len(n)-1] {
		keys = append(keys, n.key("middle:", word))
	}
	return keys
}

func (n personName) lookedUpBy() []string {
	switch len(n) {
	case 0:
		return nil
	case 1:
		return []string{"only:" + n[0], "given:" + n[0]}
	}
	keys := []string{"only:" + n[0], n.key("middle:", n[len(n)-1])}
	for _, word := range n[1:] {
		keys = append(keys, n.key("last:", word))
	}
	return keys
}
