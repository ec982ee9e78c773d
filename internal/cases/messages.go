package cases

import (
	"context"
	"time"

	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/letter"
	"github.com/promisepatch/promisepatch/internal/link"
	"github.com/promisepatch/promisepatch/internal/step"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// Hear is the one place where a question's time runs out. It takes its turn on the same row as an
// answer and a withdrawal do, so exactly one of the three wins.
func (d *Desk) Hear(ctx context.Context, id step.AttemptID) (step.Progress, error) {
	return d.onAttempt(ctx, id, func(t *attemptTx) error { return t.expire(ctx) })
}

func (t *attemptTx) expire(ctx context.Context) error {
	if t.a.NoticeBy != nil && t.now.After(*t.a.NoticeBy) {
		t.a.NoticeBy = nil
	}
	switch {
	case !t.isUnanswered() || !t.now.After(t.a.Proposal.Deadline):
		return nil
	case t.a.Asked:
		return t.end(ctx, db.EndExpired)
	}
	return t.end(ctx, db.EndUnreachable)
}

// An Envelope is what it takes to write to an attempt's customer.
type Envelope struct {
	step.Progress
	letter.Question
	To string // empty if there is no way to reach them
}

// Envelope says what, if anything, the customer is owed at this moment.
func (d *Desk) Envelope(ctx context.Context, id step.AttemptID) (e Envelope, err error) {
	e.Progress, err = d.onAttempt(ctx, id, func(t *attemptTx) error {
		catalog, err := kitchen.Catalog(ctx, t.Queries)
		if err != nil {
			return err
		}
		e.Question, e.To = letter.Question{Settings: catalog.Settings, Proposal: t.a.Proposal}, t.a.Recipient
		return t.expire(ctx)
	})
	return e, err
}

// Sent records the words that were delivered or, with none, that the message never can be. Only the
// question itself is worth handing the order to the owner for.
func (d *Desk) Sent(ctx context.Context, id step.AttemptID, message step.Need, words string) (step.Progress, error) {
	delivered := words != ""
	return d.onAttempt(ctx, id, func(t *attemptTx) error {
		var event db.Event
		switch message { //nolint:exhaustive // only these three needs are messages
		case step.Question:
			if !delivered && !t.a.Asked && t.isUnanswered() {
				return t.end(ctx, db.EndUnreachable)
			}
			if delivered && !t.a.Asked && t.a.Ending.IsGoodNews() { // it was closed while it was on its way
				t.a.NoticeBy = new(t.now.Add(noticeWindow))
			}
			event, t.a.Asked = db.EventAsked, t.a.Asked || delivered
		case step.Prompt:
			event, t.a.PromptDue = db.EventPrompted, false
		case step.Notice:
			event, t.a.NoticeBy = db.EventNotified, nil
		}
		if !delivered {
			return nil
		}
		if err := t.AddMessage(ctx, db.AddMessageParams{AttemptID: id, At: t.now, Words: link.Hide(words)}); err != nil {
			return err
		}
		return t.audit(ctx, entry{event, byRules, ""})
	})
}

// A Message is what a customer was sent, with a stand-in for their link.
type Message struct {
	At    time.Time `json:"at"`
	Words string    `json:"words"`
}

// An Addressed is a message with whom it was for.
type Addressed struct {
	Message
	Customer string
	Bearer   link.Bearer
}

// LatestMessages returns the last few messages, the newest first. Only practice shows them by customer.
func (d *Desk) LatestMessages(ctx context.Context) ([]Addressed, error) {
	rows, err := d.store.LatestMessages(ctx, 20)
	messages := make([]Addressed, len(rows))
	for i, row := range rows {
		messages[i] = Addressed{Message{row.At.UTC(), row.Words}, row.Proposal.Customer, link.Bearer{Request: row.AttemptID, Customer: row.Proposal.Basis.Customer}}
	}
	return messages, err
}
