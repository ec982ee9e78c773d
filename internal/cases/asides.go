package cases

import (
	"context"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/letter"
	"github.com/promisepatch/promisepatch/internal/link"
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

// NoteAside keeps the words for staff, with each question that is open in that chat or else with the
// last thing that was sent there, and returns the pages of those.
func (d *Desk) NoteAside(ctx context.Context, aside Aside) ([]Pointer, error) {
	words := strings.TrimSpace(strings.ReplaceAll(aside.Words, "\x00", ""))
	return transact(ctx, d, func(t tx) (pointers []Pointer, err error) {
		attempts, err := t.AttemptsInChat(ctx, aside.Chat)
		if err != nil {
			return nil, err
		}
		catalog, err := kitchen.Catalog(ctx, t.Queries)
		for i := 0; err == nil && i < len(attempts) && (i == 0 || attempts[i].State == db.AttemptOpen); i++ {
			a := attempts[i]
			var turn *attemptTx
			if turn, err = t.loadAttempt(ctx, a.AttemptID, t.Attempt); err == nil && words != "" {
				err = t.AddAside(ctx, db.AddAsideParams{AttemptID: a.AttemptID, UpdateID: int64(aside.Update), At: t.now, Words: link.Hide(words)})
			}
			if err == nil && a.Proposal.Verdict == engine.Ask && a.State != db.AttemptClosed {
				question := letter.Question{Settings: catalog.Settings, Proposal: a.Proposal}
				pointers = append(pointers, Pointer{question, link.Bearer{Request: a.AttemptID, Customer: a.Proposal.Basis.Customer}, turn.isUnanswered()})
			}
		}
		return pointers, err
	})
}
