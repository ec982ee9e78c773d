package activities

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/channel"
	"github.com/promisepatch/promisepatch/internal/link"
	"github.com/promisepatch/promisepatch/internal/step"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// sender returns the activity that sends one kind of message, if it is still owed. Telegram has no
// idempotency key, so a crash between sending and recording means that it is sent twice.
func (c Config) sender(message step.Need) func(context.Context, step.AttemptID) (step.Progress, error) {
	return func(ctx context.Context, id step.AttemptID) (step.Progress, error) {
		envelope, err := c.Desk.Envelope(ctx, id)
		if err != nil || envelope.Needs != message {
			return envelope.Progress, err
		}
		words, err := c.send(ctx, envelope)
		if busy, ok := errors.AsType[*channel.BusyError](err); ok {
			delay := busy.RetryAfter
			if message != step.Notice { // a try after the deadline sends nothing, and hands the order over
				delay = min(delay, time.Until(envelope.Proposal.Deadline)+time.Second)
			}
			return step.Progress{}, temporal.NewApplicationErrorWithOptions(busy.Error(), "busy", temporal.ApplicationErrorOptions{NextRetryDelay: delay})
		}
		if errors.Is(err, channel.ErrUnreachable) {
			activity.GetLogger(ctx).Warn("a customer cannot be reached", "attempt", id, "error", err)
		} else if err != nil {
			return step.Progress{}, err
		}
		// What was sent must be recorded even if the worker is stopping.
		return c.Desk.Sent(context.WithoutCancel(ctx), id, message, words)
	}
}

// send returns the words that were delivered.
func (c Config) send(ctx context.Context, e cases.Envelope) (string, error) {
	if c.Channel == nil || e.To == "" {
		return "", channel.ErrUnreachable
	}
	url, err := c.Links.URL(link.Bearer{Request: e.Attempt, Customer: e.Proposal.Basis.Customer})
	if err != nil {
		return "", err
	}
	var text string
	switch e.Needs {
	case step.Question:
		text = e.Ask(url)
	case step.Prompt:
		text = e.Prompt(url)
	default:
		text = e.Notice(db.Ending(e.Result).IsGoodNews())
	}
	if err := c.Channel.Send(ctx, channel.Message{To: e.To, Text: text}); err != nil {
		return "", err
	}
	return text, nil
}
