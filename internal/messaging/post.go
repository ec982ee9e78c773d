package messaging

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/promisepatch/promisepatch/internal/web/outbound"
)

// A Post is the channels that are set up, in the order in which they are tried.
type Post struct {
	Channels  []Channel
	PublicURL string // where our links lead
}

// A Letter is a message for whichever channel will take it.
type Letter struct {
	Message         // its To is filled in
	Unlinked string // the text to send where the link would be of no use, if there is any point
	To       Addresses
	By       time.Time // when it is too late
}

// A State is how a message stands on one channel, or on all of them.
type State string

// The states of a message.
const (
	Sent     State = "sent"
	Retrying State = "retrying"
	Refused  State = "refused"
)

// A Try is the latest that one channel has made of a message.
type Try struct {
	Channel   Kind      `json:"channel,omitempty"` // empty if there was none to try
	State     State     `json:"state"`
	Why       string    `json:"why,omitempty"`
	Since     time.Time `json:"since"`
	NotBefore time.Time `json:"not_before,omitzero"` // after it has asked for a pause, or given no answer
}

// A Delivery is how one message has fared. It is stored between tries, so that a refusal is not
// asked for twice and a pause is kept whichever worker comes next.
type Delivery []Try

// State says whether the message has gone, is still worth trying, or never will go.
func (d Delivery) State() State {
	for _, state := range []State{Sent, Retrying} {
		if slices.ContainsFunc(d, func(t Try) bool { return t.State == state }) {
			return state
		}
	}
	return Refused
}

// patience is how long a channel that is failing keeps the next one waiting.
const patience = 2 * time.Minute

// Deliver tries the channels in order, once. A refusal moves on at once. A passing failure moves on
// only when it has lasted, or is said to last, for patience or a quarter of the time that there was.
func (p Post) Deliver(ctx context.Context, l Letter, before Delivery) (after Delivery) {
	for _, c := range p.Channels {
		if l.To.On(c.Kind()) == "" {
			continue
		}
		try := Try{Channel: c.Kind(), Since: time.Now()}
		if i := slices.IndexFunc(before, func(t Try) bool { return t.Channel == c.Kind() }); i >= 0 {
			try = before[i]
		}
		if try.State != Refused && !time.Now().Before(try.NotBefore) {
			try.note(p.Send(ctx, c, l))
		}
		failingFor := max(time.Since(try.Since), try.NotBefore.Sub(try.Since))
		if after = append(after, try); try.State == Sent || try.State == Retrying && failingFor < min(patience, l.By.Sub(try.Since)/4) {
			break
		}
	}
	if after == nil {
		return Delivery{{State: Refused, Why: p.whyNone(l.To), Since: time.Now()}}
	}
	return after
}

func (t *Try) note(err error) {
	if err == nil {
		*t = Try{Channel: t.Channel, State: Sent, Since: time.Now()}
		return
	}
	if t.State, t.Why = Retrying, err.Error(); errors.Is(err, ErrUnreachable) {
		t.State = Refused
	} else if busy, ok := errors.AsType[*BusyError](err); ok {
		t.NotBefore = time.Now().Add(busy.RetryAfter)
	} else if errors.Is(err, context.DeadlineExceeded) { // it may have arrived, and each further try may too
		t.NotBefore = time.Now().Add(min(max(time.Since(t.Since), 30*time.Second), 15*time.Minute))
	}
}

func (p Post) whyNone(to Addresses) string {
	switch {
	case len(p.Channels) == 0:
		return "neither Telegram nor e-mail is set up"
	case to == Addresses{}:
		return "no Telegram chat or e-mail address is recorded for them"
	case to.Email != "":
		return "they have only an e-mail address, and no mail server is set up"
	}
	return "they have only a Telegram chat, and no bot is set up"
}

// Send tries one channel, once.
func (p Post) Send(ctx context.Context, c Channel, l Letter) error {
	m := l.Message
	m.To = l.To.On(c.Kind())
	if err := p.CheckLinks(c); m.Button != "" && err != nil {
		if l.Unlinked == "" {
			return err
		}
		m.Text, m.Button = l.Unlinked, ""
	}
	return c.Send(ctx, m)
}

// CheckLinks refuses links that a channel would carry to where they cannot be opened.
func (p Post) CheckLinks(c Channel) error {
	if u, err := url.Parse(p.PublicURL); err != nil {
		return fmt.Errorf("reading the public URL: %w", err)
	} else if c.IsRemote() && outbound.IsLocal(u.Hostname()) {
		return Refusal("the link would lead to %s, which cannot be opened from outside; PromisePatch needs a public address", u.Hostname())
	}
	return nil
}
