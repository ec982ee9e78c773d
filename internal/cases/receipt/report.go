package receipt

import (
	"fmt"

	"github.com/promisepatch/promisepatch/engine"
)

// A Report is what verifying a file found. Unless Altered is empty, the rest is only what the file claims.
type Report struct {
	Cover
	Receipts, Entries int       // in this file
	Erased            []Erasure // lawfully: the audit records each
	Altered           []Finding
}

// An Erasure is the personal words that a receipt no longer has.
type Erasure struct {
	Order  engine.OrderID
	Labels []string
	At     Instant
	By     string
}

// A Finding is one thing that is not as it was signed.
type Finding struct {
	Of    Subject
	Part  string
	Fault Fault
}

// String returns the finding as a line for a person to read.
func (f Finding) String() string { return fmt.Sprintf("%s: %s %s", f.Of, f.Part, f.Fault) }

// A Subject is what a finding is about: the file, the case, or an order.
type Subject string

const theFile Subject = "the file"

func subjectOf(order engine.OrderID) Subject {
	if order == "" {
		return "the case"
	}
	return Subject("order " + order)
}

// A Fault is what is wrong with a part.
type Fault string

const (
	altered   Fault = "was altered"
	added     Fault = "was added"
	missing   Fault = "is missing"
	repeated  Fault = "is there twice"
	misplaced Fault = "is out of order"
	unfitting Fault = "does not fit"
	rewritten Fault = "is not the one that the receipt was signed on"
	foreign   Fault = "belongs to another case or order"
	otherKey  Fault = "was signed with another key"
)
