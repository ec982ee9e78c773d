// Package letter is what customers and owners are sent, and the wording that a customer's page shares with it.
package letter

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/messaging"
	"github.com/promisepatch/promisepatch/internal/text"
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
		c := Change{Item: fix.Item, Swap: fmt.Sprintf("%s instead of %s", fix.Use, fix.InsteadOf), Allergen: text.Allergens(fix)}
		if !text.SaysItself(fix) {
			c.Becomes = string(fix.Recipe)
		}
		changes = append(changes, c)
	}
	return changes
}

func (q Question) listChanges() string {
	var b strings.Builder
	for _, c := range q.Changes() {
		fmt.Fprintf(&b, "\n• %s: %s", c.Item, c.Swap)
		if c.Becomes != "" {
			fmt.Fprintf(&b, " (our %s)", c.Becomes)
		}
		if c.Allergen != "" {
			fmt.Fprintf(&b, "\n  ALLERGENS: %s", c.Allergen)
		}
	}
	return b.String()
}

func (q Question) message(subject, format string, args ...any) messaging.Message {
	return messaging.Message{Sender: q.Kitchen(), Subject: fmt.Sprintf(subject, q.Proposal.Order), Text: q.Kitchen() + fmt.Sprintf(format, args...)}
}

// linked puts the link last, with nothing after it to be mistaken for part of it.
func linked(m messaging.Message, button, link string) messaging.Message {
	m.Text, m.Button = m.Text+":\n"+link, button
	return m
}

const toAnswer = "Give your answer"

// Ask is the one message that asks.
func (q Question) Ask(link string) messaging.Message {
	return linked(q.message("May we make a change to order %s?",
		" here, about your %s.\n\nSorry, we can't make it quite as ordered. May we make this change?\n%s\n\n"+
			"The price stays the same, and nothing changes unless you say yes. Please answer YES or NO by %s, on this page rather than by replying",
		q.Order(), q.listChanges(), q.Deadline()), toAnswer, link)
}

// Prompt follows a reply that was neither YES nor NO.
func (q Question) Prompt(link string) messaging.Message {
	return linked(q.message("We need a yes or a no about order %s",
		" here. Thank you for your note about order %s. To be sure that we get it right, we need a plain YES or NO, by %s",
		q.Proposal.Order, q.Deadline()), toAnswer, link)
}

// Reminder is for a question that is still unanswered.
func (q Question) Reminder(link string) messaging.Message {
	return linked(q.message("A reminder about order %s",
		" here, with a reminder about your %s. May we make this change?\n%s\n\nPlease answer by %s, on this page",
		q.Order(), q.listChanges(), q.Deadline()), toAnswer, link)
}

// Pointer answers whatever is typed in the chat about a question.
func (q Question) Pointer(link string, isOpen bool) messaging.Message {
	if !isOpen {
		return linked(q.message("About order %s", " here. Thank you, we will read your message. To see how order %s stands, or to change your mind, use this page",
			q.Proposal.Order), "Open the page", link)
	}
	return linked(q.message("About order %s", " here. We will read your message, but order %s is still waiting for your answer. Please give it by %s on this page, since that is the only place where we can take a yes",
		q.Proposal.Order, q.Deadline()), toAnswer, link)
}

// Notice says that the question no longer applies: because no swap is needed, or because the order has changed.
func (q Question) Notice(isGoodNews bool) messaging.Message {
	if isGoodNews {
		return q.message("Good news about order %s", " here. Good news: we can make order %s as it is after all, so our question no longer applies. "+
			"Sorry to have troubled you.", q.Proposal.Order)
	}
	return q.message("Our question about order %s no longer applies", " here. The details of order %s have changed since we asked about it, so that question no longer applies "+
		"and we have not made the swap. We will be in touch if anything else is needed.", q.Proposal.Order)
}

// Announcement tells of a swap that the customer's own preferences allowed.
func (q Question) Announcement() messaging.Message {
	return q.message("A small change to order %s", " here, about your %s. We have made a change of the kind that you told us is fine:\n%s\n\n"+
		"The price stays the same, and there is nothing that you need to do. If you would rather we didn't, please get in touch.", q.Order(), q.listChanges())
}
