package storm

import (
	"slices"
	"sync"
	"time"
)

// A record is all that the checker is given. Only its Outcome is the product's own word.
type record struct {
	Kitchen kitchen

	Changes  []change  // the order system's log of commits
	Written  []orderID // and of the writes that it was sent, whatever became of them
	Messages []message // Telegram's log

	Reported      []caseID
	Confirmations []confirmation
	Withdrawals   []withdrawal
	Answers       []answer

	Crashes []string
	Outcome outcome
}

// Fixes are what an order's lines are to be made as.
type fixes map[string]cake

// A change is an amendment if it has a key, and otherwise the shop's own doing.
type change struct {
	At            time.Time
	Before, After order
	Key           string `json:",omitempty"`
	Made          fixes  `json:",omitempty"`
}

func (c change) isAmendment() bool { return c.Made != nil }

type message struct {
	At         time.Time
	Chat       int
	Text, Link string
}

// A confirmation is of a plan that the owner had approved, with the orders that she was shown.
type confirmation struct {
	Case               caseID
	Orders             map[orderID]fixes
	Sent, Acknowledged time.Time
}

type withdrawal struct {
	Answer       caseView
	Acknowledged time.Time
}

type answer struct {
	Link, Words        string
	Sent, Acknowledged time.Time
}

type outcome struct {
	At     time.Time
	Cases  []caseView
	Orders map[orderID]orderView
	Pages  map[string]page // by link
	Proofs map[caseID]proof
}

// A proof is what `promisepatch verify` makes of a case's receipts.
type proof struct {
	Orders []orderID // that have one
	Faults string
}

type caseID string

type caseView struct {
	ID         caseID
	State      string
	Plan       string
	ApprovedBy string `json:"approved_by"`
	ConfirmBy  string `json:"confirm_by"`
	Orders     []threatened
}

func (c caseView) isLive() bool { return c.State != "settled" && c.State != "withdrawn" }

// offer stays the same while a plan changes, until it is confirmed or lapses.
func (c caseView) offer() string { return string(c.ID) + c.ConfirmBy }

type threatened struct {
	Order                  orderID
	State, Verdict, Reason string
	Deadline               time.Time `json:",omitzero"`
	Fixes                  []fix
	Happened               []string
}

type fix struct {
	Line   string
	Recipe cake
}

func (o threatened) swaps() fixes {
	swaps := fixes{}
	for _, f := range o.Fixes {
		if f.Recipe != "" && o.Verdict != "owner" {
			swaps[f.Line] = f.Recipe
		}
	}
	return swaps
}

type orderView struct {
	History []event
	Lines   []struct{ Task struct{ State string } }
}

type event struct {
	Case          caseID
	At            time.Time
	Event, Detail string
}

// A page is what a customer's link shows.
type page struct {
	Heading string
	Replies []string
}

// A journal is a record that is still being written.
type journal struct {
	mu        sync.Mutex
	record    record
	deadlines map[orderID]time.Time
}

func (j *journal) write(entry func(*record)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	entry(&j.record)
}

func (j *journal) confirm(c confirmation, running caseView) {
	j.write(func(r *record) {
		r.Confirmations = append(r.Confirmations, c)
		if j.deadlines == nil {
			j.deadlines = map[orderID]time.Time{}
		}
		for _, o := range running.Orders {
			j.deadlines[o.Order] = o.Deadline
		}
	})
}

// deadline is to the microsecond, where a message gives only the minute.
func (j *journal) deadline(chat int, k kitchen) (at time.Time, isAhead bool) {
	j.write(func(*record) {
		for id, c := range k.Customers {
			if c.Chat == chat {
				at = j.deadlines[id]
			}
		}
	})
	return at, at.After(time.Now())
}

func (j *journal) links() (links []string) {
	j.write(func(r *record) {
		for _, m := range r.Messages {
			if m.Link != "" && !slices.Contains(links, m.Link) {
				links = append(links, m.Link)
			}
		}
	})
	return links
}

func (r record) addTo(t *tally) {
	for _, c := range r.Changes {
		if c.isAmendment() {
			t.count(amendmentsMade)
		}
	}
	for _, a := range r.Answers {
		if !a.Acknowledged.IsZero() {
			t.count(answersAccepted)
		}
	}
	copies := map[string]int{}
	for _, m := range r.Messages {
		if m.Link == "" {
			continue
		}
		copies[m.Link]++
		if copies[m.Link] == 1 {
			t.count(questionsAsked)
		}
		copies[m.Text]++
		if copies[m.Text] == 2 {
			t.count(questionsRepeat)
		}
	}
	t.add(ordersUntouched, len(r.untouched()))
}
