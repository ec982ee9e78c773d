package activities

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/messaging"
	"github.com/promisepatch/promisepatch/internal/messaging/link"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// errUndelivered has Temporal try again. The reasons are stored, and shown to staff.
var errUndelivered = errors.New("no channel has taken the message yet")

// sender returns the activity that sends one kind of message, if it is still owed. No channel has an
// idempotency key, so a crash between sending and recording means that it is sent twice.
func (c Config) sender(need step.Need) func(context.Context, step.AttemptID) (step.Progress, error) {
	return func(ctx context.Context, id step.AttemptID) (step.Progress, error) {
		e, err := c.Cases.Envelope(ctx, id)
		if err != nil || e.Needs != need || !e.QuietUntil.IsZero() {
			return e.Progress, err
		}
		message, err := c.compose(e)
		if err != nil {
			return step.Progress{}, err
		}
		message.ID = string(need) + "." + string(id)
		delivery := c.Sender.Deliver(ctx, messaging.Letter{Message: message, To: e.To, By: e.By}, e.Before)
		var at step.Progress
		err = record(ctx, func(ctx context.Context) (err error) {
			at, err = c.Cases.Posted(ctx, e, message.Text, delivery)
			return err
		})
		if err == nil && at.Needs == need && delivery.State() == messaging.Retrying {
			return at, errUndelivered
		}
		return at, err
	}
}

// record stores what was sent, even if the worker is stopping. It waits out a full disk, on which each
// retry of the whole activity would send the message again.
func record(ctx context.Context, store func(context.Context) error) error {
	for {
		err := store(context.WithoutCancel(ctx))
		if !problem.IsOutage(err) {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(time.Second):
		}
	}
}

func (c Config) compose(e cases.Envelope) (messaging.Message, error) {
	url, err := c.Links.URL(link.Bearer{Request: e.Attempt, Customer: e.Proposal.Basis.Customer})
	switch {
	case e.Needs == step.Question:
		return e.Ask(url), err
	case e.Needs == step.Prompt:
		return e.Prompt(url), err
	case e.Needs == step.Reminder:
		return e.Reminder(url), err
	case e.Result == string(db.OrderRecovered):
		return e.Announcement(), nil
	}
	return e.Notice(e.IsGoodNews), nil
}

func (c Config) alertOwners(ctx context.Context, id step.CaseID) (pause time.Duration, failure error) {
	alerts, err := c.Cases.Alerts(ctx, id, c.Sender.PublicURL)
	for i := 0; err == nil && i < len(alerts); i++ {
		delivery := c.Sender.Deliver(ctx, alerts[i].Letter, alerts[i].Delivery)
		if err = record(ctx, func(ctx context.Context) error { return c.Cases.Alerted(ctx, alerts[i], delivery) }); delivery.State() == messaging.Sent && alerts[i].Kind == db.AlertOrders {
			pause = c.AlertPause
		} else if delivery.State() == messaging.Retrying {
			failure = errUndelivered
		}
	}
	return pause, cmp.Or(err, failure)
}
