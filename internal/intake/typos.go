package intake

import (
	"slices"
	"strings"
	"sync"
)

// ordinaryWords are English words that are one typo away from something that kitchens stock or own. The list
// cannot be complete, so a typo in a short word is only ever a guess, to be asked about.
var ordinaryWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`
		ample apply baron basal basic basin batter beach bead beam bear beard beast beat beef beer better bitter blander blended
		blunder board boiled boring braised braided brand break breed broad buffer bury busted butcher butler button carat
		cheer chess chest chick child chill chilled chilly chime cider clove close clover coffer comb combo compete compose compost
		compute convention conviction cooked cooled cork cram crate creak creamed creamer creamy crust curb cure curl current
		dare data dessert desert dial doll dull farm filing filled filler finger firm flood floor flower foul four freeze frier
		frosted garish glace glare glass glazed glade grace grade graph grate grated grater grave graze great green grille
		hone honest juicy lactase lean lesson lesion like limb line live male marinade marinate meal mean meet mile mill
		mince mind mine minor minted minute mixed mixes money olden onion option oral organ paste pasty pastor pastry pantry
		peace peach peak pearl peeper pepped pester pickle pine pint place plain plaint plan plane plant plate plumb plump
		potash poster prone proof proper prover provider prune radio rage raising ranch rang ranger rare reason relish rich ride
		riced rise risen roast rocker rocked role rope rosy sage sale salon salsa salted salty sauce saucer saute scale
		scream seed shall sheet sheeted shelf shell shrink skilled slice sliced smoke smoked soap sour source space spice spine
		spinal stone store stole stave steak steam steamed steamer stock stuck sucralose sucrose sultan surge thing
		thyme toast toasted toaster tout treacle tress trot trough trust union value valet vine waiter waste wafer water
		wheel what whine while white wide wind wing wipe wire year yeasty`) {
		words[stem(word)] = true
	}
	return words
})

// misspelt finds the one name that the words would be but for a typo in one of them.
func (lex *lexicon) misspelt(words []string) (t token, length int) {
	for n := min(lex.longest, len(words)); n > 0; n-- {
		said := strings.Fields(stems(words[:n]))
		var near []*entry
		sure := true
		for _, e := range lex.inOrder {
			if at := onlyDifference(said, e.stems); at >= 0 && lex.isUnknown(words[at]) {
				if typo, certain := isTypo(said[at], e.stems[at], n > 1); typo {
					near, sure = append(near, e), sure && certain
				}
			}
		}
		if len(near) == 0 {
			continue
		}
		t.symbol = near[0].symbol
		for _, e := range near {
			if e.symbol != t.symbol || e.symbol == symDelivery {
				return token{}, 0
			}
			t.names, t.partial, sure = appendNew(t.names, e.names), t.partial || e.partial, sure && !e.guess
		}
		t.guess = !sure
		return t, n
	}
	return token{}, 0
}

func (lex *lexicon) isUnknown(word string) bool {
	return !lex.isCommon(word) && lex.entries[stem(word)] == nil && !ordinaryWords()[stem(word)]
}

// onlyDifference returns the index of the one word in which two phrases differ, or -1.
func onlyDifference(a, b []string) int {
	at := -1
	for i := 0; len(a) == len(b) && i < len(a); i++ {
		if a[i] != b[i] {
			if at >= 0 {
				return -1
			}
			at = i
		}
	}
	return at
}

// isTypo reports whether one word could be a typo for another, and whether it can hardly be anything else. That
// takes a long word, or a shorter one where the rest of a longer name matches.
func isTypo(said, meant string, restMatches bool) (typo, certain bool) {
	a, b := []rune(said), []rune(meant)
	shorter, longer, allowed := min(len(a), len(b)), max(len(a), len(b)), 1
	if shorter >= 9 && a[len(a)-1] == b[len(b)-1] {
		allowed = 2
	}
	if longer < 5 || longer-shorter > allowed || a[0] != b[0] || strings.ContainsAny(said+meant, "0123456789") || editDistance(a, b) > allowed {
		return false, false
	}
	// Another ending makes another word: "sprinkled" and "sprinkler" are not "sprinkles".
	ending := slices.ContainsFunc([]string{"ed", "er", "ing", "ey", "ly"}, func(end string) bool {
		return strings.HasSuffix(said, end) && !strings.HasSuffix(meant, end)
	})
	return true, !ending && (shorter >= 8 || restMatches && shorter >= 6)
}

// editDistance counts letters added, dropped, changed, or swapped with their neighbour.
func editDistance(a, b []rune) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-2][j-2])
			default:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
