// Package letter is what customers are sent and shown, from a catalogue with a file for each language,
// and the alerts that owners are sent.
package letter

import (
	"cmp"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/messaging"
	"github.com/promisepatch/promisepatch/internal/text"
)

// A Question is one order's proposal, put to its customer.
type Question struct {
	Settings engine.Settings
	Proposal engine.Proposal
}

// Language is the one in which the customer is written to.
func (Question) Language() Language { return English }

// Kitchen is who is writing.
func (q Question) Kitchen() string {
	return cmp.Or(q.Settings.Name, q.Language().Say("unnamed_kitchen"))
}

// Deadline says by when to answer.
func (q Question) Deadline() string {
	return q.Language().time(q.Proposal.Deadline, q.Settings.Timezone)
}

// Say returns an entry of the catalogue, about this question.
func (q Question) Say(id ID) string { return q.Language().say(id, q.fields()) }

func (q Question) fields() fields {
	l, p := q.Language(), q.Proposal
	all := fields{"Kitchen": q.Kitchen(), "OrderID": string(p.Order), "Deadline": q.Deadline()}
	if p.Due.IsZero() {
		all["Order"] = l.say("order", all)
	} else {
		all["Due"] = l.time(p.Due, q.Settings.Timezone)
		all["Order"] = l.say("order_due", all)
	}
	return all
}

// A Change is one change to a line, in the customer's terms.
type Change struct {
	Item     string
	What     string // "strawberries instead of raspberries"
	OnPage   string // the same, as it stands under the item's name
	Allergen string // a warning, if the change calls for one
}

// Changes lists the changes that concern the customer. Which oven is used does not.
func (q Question) Changes() (changes []Change) {
	for _, fix := range q.Proposal.Fixes {
		for _, change := range fix.Changes() {
			if !change.ConcernsCustomer() {
				continue
			}
			swap, isSwap := change.(*engine.Substitution)
			if !isSwap { // nobody may be asked to agree to something that they are not told of
				panic("there is no wording for customers of the change " + text.Say(change.Name()))
			}
			changes = append(changes, q.describeSwap(fix, swap))
		}
	}
	return changes
}

func (q Question) describeSwap(fix engine.Fix, swap *engine.Substitution) Change {
	l := q.Language()
	what := l.say("swap", fields{"Use": string(swap.Use), "InsteadOf": string(swap.InsteadOf)})
	if !text.SaysItself(fix) {
		what = l.say("swap_becomes", fields{"Swap": what, "Recipe": string(swap.Recipe)})
	}
	var warnings []string
	if len(swap.Adds) > 0 {
		warnings = append(warnings, l.say("allergens_added", fields{"Names": list(l, "list_and", swap.Adds)}))
	}
	if len(swap.Unrecorded) > 0 {
		warnings = append(warnings, l.say("allergens_unrecorded", fields{"Names": list(l, "list_or", swap.Unrecorded)}))
	}
	return Change{Item: fix.Item, What: what, OnPage: l.say("page_with", fields{"Swap": what}), Allergen: strings.Join(warnings, " ")}
}

// SayOfAllowances returns an entry about the swaps that the customer may allow for next time.
func (q Question) SayOfAllowances(id ID, allowances []engine.Preference) string {
	l := q.Language()
	var all string
	for i, a := range allowances {
		one := l.say("page_allowance", fields{"Use": string(a.Substitute), "InsteadOf": string(a.Ingredient)})
		if i > 0 {
			one = l.say("page_more_allowances", fields{"Others": all, "Last": one})
		}
		all = one
	}
	return l.say(id, fields{"Allowances": all})
}

func (q Question) message(id ID) messaging.Message {
	l := q.Language()
	var lines []string
	for _, c := range q.Changes() {
		lines = append(lines, "• "+c.Item+": "+c.What)
		if c.Allergen != "" {
			lines = append(lines, "  "+l.say("allergens_line", fields{"Warning": c.Allergen}))
		}
	}
	with := q.fields()
	with["Changes"] = strings.Join(lines, "\n")
	return messaging.Message{Sender: q.Kitchen(), Subject: l.say(id+"_subject", with), Text: l.say(id, with)}
}

// messageWithLink puts the link last, with nothing after it to be mistaken for part of it.
func (q Question) messageWithLink(id, button ID, link string) messaging.Message {
	m := q.message(id)
	m.Text, m.Button = m.Text+":\n"+link, q.Language().Say(button)
	return m
}

// Ask is the one message that asks.
func (q Question) Ask(link string) messaging.Message {
	return q.messageWithLink("ask", "button_answer", link)
}

// Prompt follows a reply that was neither YES nor NO.
func (q Question) Prompt(link string) messaging.Message {
	return q.messageWithLink("prompt", "button_answer", link)
}

// Reminder is for a question that is still unanswered.
func (q Question) Reminder(link string) messaging.Message {
	return q.messageWithLink("reminder", "button_answer", link)
}

// Pointer answers whatever is typed in the chat about a question.
func (q Question) Pointer(link string, isOpen bool) messaging.Message {
	if isOpen {
		return q.messageWithLink("chat_open_question", "button_answer", link)
	}
	return q.messageWithLink("chat_closed_question", "button_open", link)
}

// Notice says that the question no longer applies: because no swap is needed, or because the order has changed.
func (q Question) Notice(isGoodNews bool) messaging.Message {
	if isGoodNews {
		return q.message("good_news")
	}
	return q.message("void")
}

// Announcement tells of a swap that the customer's own preferences allowed.
func (q Question) Announcement() messaging.Message { return q.message("announcement") }
