// Package doctor says what is wrong with the way that a kitchen is connected to the world.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/promisepatch/promisepatch/internal/messaging"
)

// A Doctor examines one kitchen's connections.
type Doctor struct {
	Sender messaging.Sender
	Orders func(context.Context) (found string, err error) // probes the order system
}

// A State is how one connection stands.
type State string

// The states.
const (
	OK    State = "ok"
	Off   State = "off" // it is not set up, which may be intended
	Wrong State = "wrong"
)

// A Finding is about one connection.
type Finding struct {
	Subject string `json:"subject"`
	State   State  `json:"state"`
	Text    string `json:"text"`
}

// A Report has a finding for each connection.
type Report struct {
	Findings []Finding `json:"findings"`
}

// IsSound reports whether nothing is wrong.
func (r Report) IsSound() bool {
	return !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.State == Wrong })
}

const patience = 12 * time.Second

// Examine probes every connection at once, and sends a test message to each address that is given.
func (d Doctor) Examine(ctx context.Context, test messaging.Addresses) Report {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	findings := make([]Finding, len(messaging.Kinds)+2)
	var examining sync.WaitGroup
	examine := func(i int, subject string, probe func() (State, string)) {
		findings[i].Subject = strings.ToUpper(subject[:1]) + subject[1:]
		examining.Go(func() { findings[i].State, findings[i].Text = probe() })
	}
	for i, kind := range messaging.Kinds {
		examine(i, kind.Title, func() (State, string) { return d.channel(ctx, kind, test) })
	}
	examine(len(messaging.Kinds), "Public address", func() (State, string) { return d.address(ctx) })
	examine(len(messaging.Kinds)+1, "Order system", func() (State, string) { return judge(d.Orders(ctx)) })
	examining.Wait()
	return Report{findings}
}

func judge(found string, err error) (State, string) {
	if err != nil {
		return Wrong, err.Error()
	}
	return OK, found
}

func (d Doctor) channel(ctx context.Context, kind messaging.Description, test messaging.Addresses) (State, string) {
	i := slices.IndexFunc(d.Sender.Channels, func(c messaging.Channel) bool { return c.Kind() == kind.Kind })
	if i < 0 {
		return Off, fmt.Sprintf("no %s is set up (%s)", kind.Service, kind.Flags)
	}
	c := d.Sender.Channels[i]
	found, err := c.Probe(ctx)
	if err != nil || test[kind.Kind] == "" {
		return judge(found, err)
	}
	const text = "This is a test message from PromisePatch."
	if err := d.Sender.Send(ctx, c, messaging.Letter{To: test, Unlinked: text, Message: messaging.Message{
		Subject: "A test message", Button: "Open the link",
		Text: text + " To see what a customer would, open this link on a phone that is not on the kitchen's Wi-Fi:\n" + d.healthURL(),
	}}); err != nil {
		return Wrong, fmt.Sprintf("%s, but the test message was not sent: %v", found, err)
	}
	return OK, found + "; a test message was sent to " + test[kind.Kind]
}
