package cases

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/messaging"
	"github.com/promisepatch/promisepatch/internal/messaging/link"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
	"github.com/promisepatch/promisepatch/internal/text/letter"
)

// Hear is the one place where a question's time runs out. It takes its turn on the same row as an
// answer and a withdrawal do, so exactly one of the three wins.
func (d *Service) Hear(ctx context.Context, id step.AttemptID) (step.Progress, error) {
	return d.onAttempt(ctx, id, func(t *attemptTx) error { return t.expire(ctx) })
}

func (t *attemptTx) expire(ctx context.Context) error {
	if t.a.NoticeBy != nil && t.now.After(*t.a.NoticeBy) {
		t.a.NoticeBy = nil
	}
	if !t.isUnanswered() || !t.now.After(t.a.Proposal.Deadline) {
		return nil
	}
	why, err := t.silence(ctx)
	if err != nil {
		return err
	}
	return t.end(ctx, why)
}

// An Envelope is what it takes to write to an attempt's customer.
type Envelope struct {
	step.Progress
	letter.Question
	To     messaging.Addresses
	By     time.Time          // when the message is too late
	Before messaging.Delivery // how earlier tries at it fared
	// IsGoodNews says that the order can be made as it is, which may have changed since its notice was owed.
	IsGoodNews bool
}

// Envelope says what, if anything, the customer is owed at this moment.
func (d *Service) Envelope(ctx context.Context, id step.AttemptID) (e Envelope, err error) {
	progress, err := d.onAttempt(ctx, id, func(t *attemptTx) error {
		settings, err := kitchen.Settings(ctx, t.Queries)
		if err != nil {
			return err
		}
		if t.a.State == db.AttemptRecovered && (!t.isShown() || t.order.State != engine.Open) {
			t.a.NoticeBy = nil // there is no longer a swap to tell of
		}
		if err := cmp.Or(t.expire(ctx), t.address(ctx)); err != nil {
			return err
		}
		need := t.progress().Needs
		if _, isMessage := sentEvents[need]; isMessage && need != t.a.Mailing.Message {
			t.a.Mailing = db.Mailing{Message: need}
		}
		e = Envelope{Question: letter.Question{Settings: settings, Proposal: t.a.Proposal}, To: t.a.Recipient, Before: t.a.Mailing.Tries}
		e.By = *cmp.Or(t.a.NoticeBy, &t.a.Proposal.Deadline)
		// Whoever has just written to us is awake.
		if t.a.Mailing.HeldUntil = (time.Time{}); need == t.a.Mailing.Message && need != step.Prompt && len(e.To) > 0 {
			t.a.Mailing.HeldUntil = letter.QuietUntil(settings, t.now, e.By)
		}
		e.QuietUntil = t.a.Mailing.HeldUntil
		if need == step.Notice && t.a.Ending.IsGoodNews() {
			e.IsGoodNews, err = t.isStillGoodNews(ctx)
		}
		return err
	})
	progress.QuietUntil = e.QuietUntil
	e.Progress = progress
	return e, err
}

// address follows the records. Only if the order has passed to somebody else does it stay with whoever was asked.
func (t *attemptTx) address(ctx context.Context) error {
	if t.a.Asked && !isFor(t.a, t.order.Customer.Name) {
		return nil
	}
	customer, err := kitchen.Match(ctx, t.Queries, t.order.Customer)
	if err != nil {
		return err
	}
	t.a.Recipient = messaging.AddressesOf(t.order.Customer, customer.Customer)
	return nil
}

// isFor reports whether an order under this name is still that of the customer whom an attempt was planned for.
func isFor(a db.Attempt, name string) bool {
	return name == "" || engine.IsSameName(a.Proposal.Customer, name)
}

var sentEvents = map[step.Need]db.Event{
	step.Question: db.EventAsked, step.Prompt: db.EventPrompted, step.Reminder: db.EventReminded, step.Notice: db.EventNotified,
}

// Posted records a try at a message. Only the question itself is worth handing the order to the owner for.
func (d *Service) Posted(ctx context.Context, e Envelope, words string, delivery messaging.Delivery) (step.Progress, error) {
	return d.onAttempt(ctx, e.Attempt, func(t *attemptTx) error {
		t.a.Mailing = db.Mailing{Message: e.Needs, Tries: delivery}
		if delivery.State() == messaging.Retrying {
			return nil
		}
		isSent, event := delivery.State() == messaging.Sent, sentEvents[e.Needs]
		switch e.Needs { //nolint:exhaustive // only these needs are messages
		case step.Question:
			if !isSent && !t.a.Asked && t.isUnanswered() {
				return t.end(ctx, db.EndUnreachable)
			}
			if isSent && !t.a.Asked {
				t.noteAsked(e.Settings)
			}
		case step.Prompt:
			t.a.PromptDue = false
		case step.Reminder:
			t.a.RemindAt = nil
		case step.Notice:
			if t.a.NoticeBy = nil; t.a.State == db.AttemptRecovered {
				event = db.EventAnnounced
			}
		}
		if !isSent {
			return nil
		}
		by := delivery[len(delivery)-1].Channel
		if err := t.AddMessage(ctx, db.AddMessageParams{AttemptID: e.Attempt, At: t.now, Channel: by, Words: link.Hide(words)}); err != nil {
			return err
		}
		return t.audit(ctx, entry{event, byRules, string(by)})
	})
}

func (t *attemptTx) noteAsked(s engine.Settings) {
	if t.a.Asked = true; t.a.Ending.IsGoodNews() { // it was closed while it was on its way
		t.a.NoticeBy = new(t.now.Add(noticeWindow))
	}
	if at := t.a.Proposal.Deadline.Add(-s.Reminder); s.Reminder > 0 && at.After(t.now) {
		t.a.RemindAt = &at
	}
}

// oweAnnouncement has the customer told of an automatic swap, if the kitchen does that.
func (t *attemptTx) oweAnnouncement(ctx context.Context) error {
	if t.a.Proposal.Verdict != engine.Auto || t.isOwners() || !hasSwap(t.a.Proposal) {
		return nil
	}
	settings, err := kitchen.Settings(ctx, t.Queries)
	// Quiet hours may hold it, but not past the start of work that the customer might still want to stop.
	if by := t.now.Add(24 * time.Hour); settings.SwapNotices {
		if needed := t.a.Proposal.NeededBy; needed.Before(by) {
			by = slices.MaxFunc([]time.Time{needed, t.now.Add(15 * time.Minute)}, time.Time.Compare)
		}
		t.a.NoticeBy = &by
	}
	return err
}

// A Message is what a customer was sent, with a stand-in for their link.
type Message struct {
	At      time.Time      `json:"at"`
	Channel messaging.Kind `json:"channel"`
	Words   string         `json:"words"`
}

// An Addressed is a message with whom it was for.
type Addressed struct {
	Message
	Customer string
	Bearer   link.Bearer
}

// LatestMessages returns one page of the messages, the newest first. Only practice shows them by customer.
func (d *Service) LatestMessages(ctx context.Context, page int32) (_ []Addressed, next *int, err error) {
	const aPage = 20
	rows, err := d.store.LatestMessages(ctx, aPage+1, (page-1)*aPage)
	if len(rows) > aPage {
		rows, next = rows[:aPage], new(int(page+1))
	}
	messages := make([]Addressed, len(rows))
	for i, row := range rows {
		messages[i] = Addressed{Message{row.At.UTC(), row.Channel, row.Words}, row.Proposal.Customer, link.Bearer{Request: row.AttemptID, Customer: row.Proposal.Basis.Customer}}
	}
	return messages, next, err
}
