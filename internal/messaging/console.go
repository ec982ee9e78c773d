package messaging

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode"
)

// Consoles returns a Channel of each kind, which show messages on w instead of sending them.
func Consoles(w io.Writer) []Channel {
	mu := new(sync.Mutex)
	consoles := make([]Channel, len(Kinds))
	for i, d := range Kinds {
		consoles[i] = &console{d.Kind, mu, w}
	}
	return consoles
}

type console struct {
	kind Kind
	mu   *sync.Mutex
	w    io.Writer
}

func (c *console) Kind() Kind   { return c.kind }
func (*console) IsRemote() bool { return false }

func (*console) Probe(context.Context) (string, error) {
	return "this is practice, so messages are shown and not sent", nil
}

// Send leaves the frame open on the right and wraps nothing, so that a link can be clicked or copied.
func (c *console) Send(ctx context.Context, m Message) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if strings.TrimSpace(m.To) == "" || strings.TrimSpace(m.Text) == "" {
		return Refusal("a message needs an address and a text")
	}
	var block strings.Builder
	fmt.Fprintf(&block, "\n┌─ Message to %s\n", printable(m.To))
	for line := range strings.Lines(m.Text) {
		fmt.Fprintf(&block, "│ %s\n", printable(line))
	}
	block.WriteString("└─\n")

	c.mu.Lock()
	defer c.mu.Unlock()
	if _, err := io.WriteString(c.w, block.String()); err != nil {
		return fmt.Errorf("show a message: %w", err)
	}
	return nil
}

// printable drops the characters that a terminal would treat as commands. Names and notes are typed by customers.
func printable(line string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			return -1
		default:
			return r
		}
	}, line)
}
