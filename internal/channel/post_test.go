package channel_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/promisepatch/promisepatch/internal/channel"
)

// A line answers every message alike.
type line struct {
	channel.Channel
	kind   channel.Kind
	answer error
	texts  []string
}

func (l *line) Kind() channel.Kind { return l.kind }
func (*line) IsRemote() bool       { return true }

func (l *line) Send(_ context.Context, m channel.Message) error {
	l.texts = append(l.texts, m.Text)
	return l.answer
}

var both = channel.Addresses{Telegram: "1", Email: "a@example.com"}

func TestChannelsAreTriedInOrderAndInTime(t *testing.T) {
	down := errors.New("down")
	for name, c := range map[string]struct {
		bot, mail       error
		within          time.Duration
		state           channel.State
		after           time.Duration
		toBot, toServer int
	}{
		"the first will do":                    {within: time.Hour, state: channel.Sent, toBot: 1},
		"a refusal moves on at once":           {bot: channel.ErrUnreachable, within: time.Hour, state: channel.Sent, toBot: 1, toServer: 1},
		"a failure is tried for a while":       {bot: down, within: time.Hour, state: channel.Sent, after: 2 * time.Minute, toBot: 13, toServer: 1},
		"and less when time is short":          {bot: down, within: 80 * time.Second, state: channel.Sent, after: 20 * time.Second, toBot: 3, toServer: 1},
		"a pause is kept":                      {bot: &channel.BusyError{RetryAfter: 45 * time.Second}, within: time.Hour, state: channel.Sent, after: 100 * time.Second, toBot: 3, toServer: 1},
		"a long pause is not waited for":       {bot: &channel.BusyError{RetryAfter: time.Hour}, within: time.Hour, state: channel.Sent, toBot: 1, toServer: 1},
		"a refusal is not asked for twice":     {bot: channel.ErrUnreachable, mail: down, within: time.Minute, state: channel.Retrying, after: time.Minute, toBot: 1, toServer: 7},
		"the first outlasts a refused next":    {bot: down, mail: channel.ErrUnreachable, within: time.Minute, state: channel.Retrying, after: time.Minute, toBot: 7, toServer: 1},
		"what may have arrived is not hurried": {bot: context.DeadlineExceeded, mail: channel.ErrUnreachable, within: time.Hour, state: channel.Retrying, after: time.Hour, toBot: 9, toServer: 1},
		"both refuse":                          {bot: channel.ErrUnreachable, mail: channel.ErrUnreachable, within: time.Hour, state: channel.Refused, toBot: 1, toServer: 1},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				bot, mail, began := &line{kind: channel.Telegram, answer: c.bot}, &line{kind: channel.Email, answer: c.mail}, time.Now()
				post, letter := channel.Post{Channels: []channel.Channel{bot, mail}}, channel.Letter{To: both, By: began.Add(c.within)}
				delivery := post.Deliver(t.Context(), letter, nil)
				for delivery.State() == channel.Retrying && time.Now().Before(letter.By) {
					time.Sleep(10 * time.Second) // on synctest's clock
					delivery = post.Deliver(t.Context(), letter, delivery)
				}
				assert.Equal(t, c.state, delivery.State())
				assert.Equal(t, c.after, time.Since(began))
				assert.Equal(t, []int{c.toBot, c.toServer}, []int{len(bot.texts), len(mail.texts)})
			})
		})
	}
}

func TestALinkThatCannotBeOpenedIsNeverSent(t *testing.T) {
	bot := &line{kind: channel.Telegram}
	post := channel.Post{Channels: []channel.Channel{bot}, PublicURL: "http://192.168.1.20:8080"}
	linked := channel.Letter{Message: channel.Message{Text: "linked", Button: "Open"}, To: both}
	assert.Contains(t, post.Deliver(t.Context(), linked, nil)[0].Why, "the link would lead to 192.168.1.20")
	post.Deliver(t.Context(), channel.Letter{Message: channel.Message{Text: "a notice"}, To: both}, nil)
	linked.Unlinked = "unlinked"
	post.Deliver(t.Context(), linked, nil)
	post.PublicURL = "https://orders.example.com"
	post.Deliver(t.Context(), linked, nil)
	assert.Equal(t, []string{"a notice", "unlinked", "linked"}, bot.texts)
}
