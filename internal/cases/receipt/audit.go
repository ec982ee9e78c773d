package receipt

import (
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/engine"
)

// A Strand is a case's audit of one order or, with no order, of the case itself. Each is a chain of its
// own, so that orders which are carried out together never wait for each other.
type Strand struct {
	Order   engine.OrderID `json:"order"`
	Entries []Entry        `json:"entries"`
}

// An Entry is one link of a [Strand].
type Entry struct {
	Number int     `json:"entry"` // the first is 1
	At     Instant `json:"at"`
	Event  string  `json:"event"`
	By     string  `json:"by"`
	Detail string  `json:"detail"`
	Digest Digest  `json:"digest"`
}

// An Instant is a time in the one spelling that is chained.
type Instant string

// InstantOf spells a time for an [Entry].
func InstantOf(t time.Time) Instant { return Instant(t.UTC().Format("2006-01-02T15:04:05.000000Z")) }

// A Head is the length of a strand, and the digest of its last entry.
type Head struct {
	Entries int    `json:"entries"`
	Digest  Digest `json:"digest"`
}

// Chained returns the digest that an entry must have. PostgreSQL works out the same, in chain_entry.
// Its text never holds a NUL, so no two entries join to the same bytes.
func (e Entry) Chained(previous Digest, id engine.CaseID, order engine.OrderID) Digest {
	return sum([]byte(strings.Join([]string{string(previous), string(id), string(order), string(e.At), e.Event, e.By, e.Detail}, "\x00")))
}
