package messaging_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/promisepatch/promisepatch/internal/messaging"
)

// A line answers every message alike.
type line struct {
	messaging.Channel
	kind   messaging.Kind
	answer error
	texts  []string
}

func (l *line) Kind() messaging.Kind { return l.kind }
func (*line) IsRemote() bool         { return true }

func (l *line) Send(_ context.Context, m messaging.Message) error {
	l.texts = append(l.texts, m.Text)
	return l.answer
}

var both = messaging.Addresses{messaging.Telegram: "1", messaging.Email: "a@example.com"}

func TestChannelsAreTriedInOrderAndInTime(t *testing.T) {
	down := errors.New("down")
	for name, c := range map[string]struct {
		bot, mail       error
		within          time.Duration
		state           messaging.State
		after           time.Duration
		toBot, toServer int
	}{
		"the first will do":                    {within: time.Hour, state: messaging.Sent, toBot: 1},
		"a refusal moves on at once":           {bot: messaging.ErrUnreachable, within: time.Hour, state: messaging.Sent, toBot: 1, toServer: 1},
		"a failure is tried for a while":       {bot: down, within: time.Hour, state: messaging.Sent, after: 2 * time.Minute, toBot: 13, toServer: 1},
		"and less when time is short":          {bot: down, within: 80 * time.Second, state: messaging.Sent, after: 20 * time.Second, toBot: 3, toServer: 1},
		"a pause is kept":                      {bot: &messaging.BusyError{RetryAfter: 45 * time.Second}, within: time.Hour, state: messaging.Sent, after: 100 * time.Second, toBot: 3, toServer: 1},
		"a long pause is not waited for":       {bot: &messaging.BusyError{RetryAfter: time.Hour}, within: time.Hour, state: messaging.Sent, toBot: 1, toServer: 1},
		"a refusal is not asked for twice":     {bot: messaging.ErrUnreachable, mail: down, within: time.Minute, state: messaging.Retrying, after: time.Minute, toBot: 1, toServer: 7},
		"the first outlasts a refused next":    {bot: down, mail: messaging.ErrUnreachable, within: time.Minute, state: messaging.Retrying, after: time.Minute, toBot: 7, toServer: 1},
		"what may have arrived is not hurried": {bot: context.DeadlineExceeded, mail: messaging.ErrUnreachable, within: time.Hour, state: messaging.Retrying, after: time.Hour, toBot: 9, toServer: 1},
		"both refuse":                          {bot: messaging.ErrUnreachable, mail: messaging.ErrUnreachable, within: time.Hour, state: messaging.Refused, toBot: 1, toServer: 1},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				bot, mail, began := &line{kind: messaging.Telegram, answer: c.bot}, &line{kind: messaging.Email, answer: c.mail}, time.Now()
				sender, letter := messaging.Sender{Channels: []messaging.Channel{bot, mail}}, messaging.Letter{To: both, By: began.Add(c.within)}
				delivery := sender.Deliver(t.Context(), letter, nil)
				for delivery.State() == messaging.Retrying && time.Now().Before(letter.By) {
					time.Sleep(10 * time.Second) // on synctest's clock
					delivery = sender.Deliver(t.Context(), letter, delivery)
				}
				assert.Equal(t, c.state, delivery.State())
				assert.Equal(t, c.after, time.Since(began))
				assert.Equal(t, []int{c.toBot, c.toServer}, []int{len(bot.texts), len(mail.texts)})
			})
		})
	}
}

func TestALinkThatCannotBeOpenedIsNeverSent(t *testing.T) {
	bot := &line{kind: messaging.Telegram}
	sender := messaging.Sender{Channels: []messaging.Channel{bot}, PublicURL: "http://192.168.1.20:8080"}
	linked := messaging.Letter{Message: messaging.Message{Text: "linked", Button: "Open"}, To: both}
	assert.Contains(t, sender.Deliver(t.Context(), linked, nil)[0].Why, "the link would lead to 192.168.1.20")
	sender.Deliver(t.Context(), messaging.Letter{Message: messaging.Message{Text: "a notice"}, To: both}, nil)
	linked.Unlinked = "unlinked"
	sender.Deliver(t.Context(), linked, nil)
	sender.PublicURL = "https://orders.example.com"
	sender.Deliver(t.Context(), linked, nil)
	assert.Equal(t, []string{"a notice", "unlinked", "linked"}, bot.texts)
}
