// Package letter is what a customer reads: the messages, and the wording that their page shares with them.
package letter

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/words"
)

// A Question is one order's proposal, put to its customer.
type Question struct {
	Settings engine.Settings
	Proposal engine.Proposal
}

// Kitchen is who is writing.
func (q Question) Kitchen() string { return cmp.Or(q.Settings.Name, "Your bakery") }

// Order says which order it is.
func (q Question) Order() string {
	if q.Proposal.Due.IsZero() {
		return fmt.Sprintf("order %s", q.Proposal.Order)
	}
	return fmt.Sprintf("order %s, due %s", q.Proposal.Order, q.when(q.Proposal.Due))
}

// Deadline says by when to answer.
func (q Question) Deadline() string { return q.when(q.Proposal.Deadline) }

func (q Question) when(t time.Time) string {
	if zone, err := time.LoadLocation(q.Settings.Timezone); err == nil {
		t = t.In(zone)
	}
	return t.Format("Mon 2 Jan at 15:04")
}

// A Change is one swap, in the customer's terms.
type Change struct {
	Item     string
	Swap     string // "strawberries instead of raspberries"
	Becomes  string // the new recipe's name, if it says more than Swap does
	Allergen string // a warning, if the swap calls for one
}

// Changes lists the swaps. Which oven is used is not the customer's concern.
func (q Question) Changes() []Change {
	var changes []Change
	for _, fix := range q.Proposal.Fixes {
		if fix.Recipe == "" {
			continue
		}
		c := Change{Item: fix.Item, Swap: fmt.Sprintf("%s instead of %s", fix.Use, fix.InsteadOf), Allergen: words.Allergens(fix)}
		if !words.SaysItself(fix) {
			c.Becomes = string(fix.Recipe)
		}
		changes = append(changes, c)
	}
	return changes
}

// Ask is the one message that asks. The link comes last, with nothing after it to be mistaken for part of it.
func (q Question) Ask(link string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s here, about your %s.\n\nSorry, we can't make it quite as ordered. May we make this change?\n", q.Kitchen(), q.Order())
	for _, c := range q.Changes() {
		fmt.Fprintf(&b, "\n• %s: %s", c.Item, c.Swap)
		if c.Becomes != "" {
			fmt.Fprintf(&b, " (our %s)", c.Becomes)
		}
		if c.Allergen != "" {
			fmt.Fprintf(&b, "\n  ALLERGENS: %s", c.Allergen)
		}
	}
	fmt.Fprintf(&b, "\n\nThe price stays the same, and nothing changes unless you say yes. "+
		"Please answer YES or NO by %s, on this page rather than in the chat:\n%s", q.Deadline(), link)
	return b.String()
}

// Prompt follows a reply that was neither YES nor NO.
func (q Question) Prompt(link string) string {
	return fmt.Sprintf("%s here. Thank you for your note about order %s. To be sure that we get it right, we need a plain YES or NO, by %s:\n%s",
		q.Kitchen(), q.Proposal.Order, q.Deadline(), link)
}

// Notice says that the question no longer applies: because no swap is needed, or because the order has changed.
func (q Question) Notice(isGoodNews bool) string {
	if isGoodNews {
		return fmt.Sprintf("%s here. Good news: we can make order %s as it is after all, so our question no longer applies. "+
			"Sorry to have troubled you.", q.Kitchen(), q.Proposal.Order)
	}
	return fmt.Sprintf("%s here. The details of order %s have changed since we asked about it, so that question no longer applies "+
		"and we have not made the swap. We will be in touch if anything else is needed.", q.Kitchen(), q.Proposal.Order)
}
