package receipt

import (
	"crypto/rand"
	"fmt"
)

// Personal is the words of a receipt that can be erased. They lie beside it, and it signs their digests.
type Personal map[Label]Words

// A Label is how a receipt refers to some of its [Personal] words.
type Label string

// Words are some personal words. The salt is erased with them, so that their digest cannot be used to confirm a
// guess.
type Words struct {
	Words string `json:"words"`
	Salt  string `json:"salt"`
}

// Erased is the audit's event for the erasing of a receipt's personal words. Without it, they must be there.
const Erased = "receipt_erased"

// Keep adds words of some sort, such as a "reply", and returns their label. No words have no label.
func (p Personal) Keep(sort Label, words string) Label {
	if words == "" {
		return ""
	}
	for label, n := sort, 2; ; label, n = Label(fmt.Sprintf("%s_%d", sort, n)), n+1 {
		switch kept, isTaken := p[label]; {
		case !isTaken:
			p[label] = Words{words, rand.Text()}
			return label
		case kept.Words == words:
			return label
		}
	}
}
