package cases

import (
	"context"
	"slices"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/letter"
	"github.com/promisepatch/promisepatch/internal/link"
	"github.com/promisepatch/promisepatch/internal/pgtext"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// An Aside is something that was typed to the bot. It comes through no link, so it decides nothing.
type Aside struct {
	Chat   string
	Update int
	Words  string
}

// A Pointer is a page on which a chat's customer can have their say.
type Pointer struct {
	letter.Question
	Bearer link.Bearer
	IsOpen bool
}

// NoteAside keeps the words for staff, with each of that customer's open questions or else with their
// latest fix, and returns the pages of those.
func (d *Desk) NoteAside(ctx context.Context, aside Aside) ([]Pointer, error) {
	words := strings.TrimSpace(pgtext.WithoutNULs(aside.Words))
	return transact(ctx, d, func(t tx) (pointers []Pointer, err error) {
		ids, err := t.attemptsInChat(ctx, aside.Chat)
		if err != nil {
			return nil, err
		}
		settings, err := kitchen.Settings(ctx, t.Queries)
		if err != nil {
			return nil, err
		}
		for i, id := range ids[:min(len(ids), mostPointers)] {
			turn, err := t.loadAttempt(ctx, id, t.Attempt)
			if err != nil || i > 0 && !turn.isUnanswered() {
				return pointers, err
			}
			if words != "" {
				if err := t.AddAside(ctx, db.AddAsideParams{AttemptID: id, UpdateID: int64(aside.Update), At: t.now, Words: link.Hide(words)}); err != nil {
					return nil, err
				}
			}
			if p := turn.a.Proposal; p.Verdict == engine.Ask && turn.a.State != db.AttemptClosed && !turn.isOwners() {
				question := letter.Question{Settings: settings, Proposal: p}
				pointers = append(pointers, Pointer{question, link.Bearer{Request: id, Customer: p.Basis.Customer}, turn.isUnanswered()})
			}
		}
		return pointers, nil
	})
}

const mostPointers = 5

// attemptsInChat goes by the records as they are now, whichever channel carried the question.
func (t tx) attemptsInChat(ctx context.Context, chat string) (ids []db.AttemptID, err error) {
	bound, err := t.CustomersInChat(ctx, chat)
	if err != nil || len(bound) == 0 {
		return nil, err
	}
	attempts, err := t.AttemptsOnOpenOrders(ctx)
	if err != nil {
		return nil, err
	}
	attempts = slices.DeleteFunc(attempts, func(a db.AttemptsOnOpenOrdersRow) bool {
		return !isFor(a.Customer, a.Contact) || !slices.ContainsFunc(a.Contact.Keys(), func(key string) bool {
			return slices.ContainsFunc(bound, func(c db.Customer) bool { return slices.Contains(c.Keys, key) })
		})
	})
	contacts := make([]engine.Contact, len(attempts))
	for i, a := range attempts {
		contacts[i] = a.Contact
	}
	customers, err := kitchen.Customers(ctx, t.Queries, contacts...)
	directory := engine.NewDirectory(customers)
	for _, a := range attempts {
		if customer, _ := directory.Find(a.Contact); customer.Telegram == chat {
			ids = append(ids, a.AttemptID)
		}
	}
	return ids, err
}
