// Package channel carries a message to a customer.
package channel

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// A Message is what one customer is to read.
type Message struct {
	To   string // a chat id
	Text string // plain text, link included
}

// A Channel sends messages, and is safe for concurrent use.
type Channel interface {
	// Send tries once. An error is ErrUnreachable, a *BusyError, or passing; after a passing one the
	// message may have arrived all the same. No error holds the address, the text or a credential.
	Send(ctx context.Context, m Message) error
}

// ErrUnreachable means that trying again will not help: the customer has blocked us or never pressed
// Start, the address is wrong, or our token is refused.
var ErrUnreachable = errors.New("the customer cannot be reached")

// A BusyError means that the channel wants a pause first. It is returned as a pointer.
type BusyError struct{ RetryAfter time.Duration }

func (e *BusyError) Error() string {
	return fmt.Sprintf("the channel is busy; try again in %s", e.RetryAfter)
}
