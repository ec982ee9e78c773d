package cases

import (
	"cmp"
	"context"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases/audit"
	"github.com/promisepatch/promisepatch/internal/cases/state"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/messaging"
	"github.com/promisepatch/promisepatch/internal/messaging/link"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
	"github.com/promisepatch/promisepatch/internal/text/letter"
)

// ReviewQuestion says whether a question has its answer, and ends it if its deadline has passed. It locks
// the same row as an answer and a withdrawal do, so exactly one of the three wins.
func (s Steps) ReviewQuestion(ctx context.Context, id state.AttemptID) (step.AttemptProgress, error) {
	return s.onAttempt(ctx, id, func(t *attemptTx) error { return t.expireQuestion(ctx) })
}

func (t *attemptTx) expireQuestion(ctx context.Context) error {
	s := t.state()
	if !s.IsOverdue(t.situation()) && s.NoticeBy.IsZero() { // nothing has a time that could have passed, so the order's row need not be read
		return nil
	}
	restored, err := t.RestoredQuestions(ctx, db.Texts(t.attempt.OrderID))
	if err != nil {
		return err
	}
	return t.apply(ctx, state.TimePassed{WasRestored: len(restored) > 0})
}

// An Outgoing is what it takes to write to an attempt's customer.
type Outgoing struct {
	step.AttemptProgress
	letter.Question
	To     messaging.Addresses
	By     time.Time          // when the message is too late
	Before messaging.Delivery // how earlier tries at it fared
	// IsGoodNews says that the order can be made as it is, which may have changed since its notice was owed.
	IsGoodNews bool
}

// sentEvents has the audit's entry for each step that is a message.
var sentEvents = map[state.Step]audit.Event{
	state.StepAsk: audit.Asked, state.StepPrompt: audit.Prompted, state.StepRemind: audit.Reminded, state.StepTell: audit.Notified,
}

// NextMessage says what, if anything, the customer is owed at this moment.
func (s Steps) NextMessage(ctx context.Context, id state.AttemptID) (out Outgoing, err error) {
	progress, err := s.onAttempt(ctx, id, func(t *attemptTx) (err error) {
		out, err = t.nextMessage(ctx)
		return err
	})
	progress.QuietUntil = out.QuietUntil
	out.AttemptProgress = progress
	return out, err
}

func (t *attemptTx) nextMessage(ctx context.Context) (Outgoing, error) {
	a := &t.attempt
	settings, err := kitchen.Settings(ctx, t.Queries)
	if err != nil {
		return Outgoing{}, err
	}
	if a.State == state.AttemptRecovered && (!t.attempt.Proposal.IsShownBy(t.order) || t.order.State != engine.Open) { // there is no longer a swap to tell of
		if err := t.apply(ctx, state.MessageSettled{Step: state.StepTell}); err != nil {
			return Outgoing{}, err
		}
	}
	if err := t.expireQuestion(ctx); err != nil {
		return Outgoing{}, err
	}
	if err := t.updateRecipient(ctx); err != nil {
		return Outgoing{}, err
	}
	next := t.progress().Next
	_, isMessage := sentEvents[next]
	if isMessage && next != a.Mailing.Message {
		a.Mailing = db.Mailing{Message: next}
	}
	out := Outgoing{
		Question: letter.Question{Settings: settings, Proposal: a.Proposal},
		To:       a.Recipient, By: *cmp.Or(a.NoticeBy, &a.Proposal.Deadline), Before: a.Mailing.Tries,
	}
	// A prompt does not wait for quiet hours to end: whoever has just written to us is awake.
	if isMessage && next != state.StepPrompt && len(out.To) > 0 {
		out.QuietUntil = letter.QuietUntil(settings, t.now, out.By)
	}
	a.Mailing.HeldUntil = out.QuietUntil
	if next == state.StepTell && state.IsGoodNews(a.Ending) {
		out.IsGoodNews, err = t.isStillGoodNews(ctx)
	}
	return out, err
}

// updateRecipient follows the records. Only if the order has passed to somebody else does it stay with whoever was asked.
func (t *attemptTx) updateRecipient(ctx context.Context) error {
	if t.attempt.Asked && !isFor(t.attempt, t.order.Customer.Name) {
		return nil
	}
	customer, err := kitchen.Match(ctx, t.Queries, t.order.Customer)
	if err != nil {
		return err
	}
	t.attempt.Recipient = messaging.AddressesOf(t.order.Customer, customer.Customer)
	return nil
}

// isFor reports whether an order under this name is still that of the customer whom an attempt was planned for.
func isFor(a db.Attempt, name string) bool {
	return name == "" || engine.IsSameName(a.Proposal.Customer, name)
}

// RecordDelivery records one try at a message.
func (s Steps) RecordDelivery(ctx context.Context, out Outgoing, words string, delivery messaging.Delivery) (step.AttemptProgress, error) {
	return s.onAttempt(ctx, out.Attempt, func(t *attemptTx) error {
		t.attempt.Mailing = db.Mailing{Message: out.Next, Tries: delivery}
		if delivery.State() == messaging.Retrying {
			return nil
		}
		settled := state.MessageSettled{Step: out.Next, IsSent: delivery.State() == messaging.Sent}
		if before := out.Settings.Reminder; before > 0 {
			settled.RemindAt = t.attempt.Proposal.Deadline.Add(-before)
		}
		if err := t.apply(ctx, settled); err != nil || !settled.IsSent {
			return err
		}
		event, channel := sentEvents[out.Next], delivery[len(delivery)-1].Channel
		if out.Next == state.StepTell && t.attempt.State == state.AttemptRecovered {
			event = audit.Announced
		}
		if err := t.AddMessage(ctx, db.AddMessageParams{AttemptID: out.Attempt, At: t.now, Channel: channel, Words: link.Hide(words)}); err != nil {
			return err
		}
		return t.audit(ctx, audit.Entry{Event: event, Actor: audit.ByRules, Detail: string(channel)})
	})
}

// announceBy returns until when to try to tell the customer of an automatic swap, or zero if they are not told.
func (t *attemptTx) announceBy(ctx context.Context) (time.Time, error) {
	p := t.attempt.Proposal
	if p.Verdict != engine.Auto || state.IsOwners(p) || !p.ConcernsCustomer() {
		return time.Time{}, nil
	}
	settings, err := kitchen.Settings(ctx, t.Queries)
	if err != nil || !settings.SwapNotices {
		return time.Time{}, err
	}
	// Quiet hours may hold it, but not past the start of work that the customer might still want to stop.
	return t.now.Add(min(max(p.NeededBy.Sub(t.now), 15*time.Minute), 24*time.Hour)), nil
}
