// Package contacts is how customers and owners come to be reachable: the invitation that binds a Telegram
// chat, what the bot makes of what is typed to it, and an owner's own addresses.
package contacts

import (
	"context"
	"net/mail"
	"strings"

	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/messaging"
	"github.com/promisepatch/promisepatch/internal/messaging/link"
	"github.com/promisepatch/promisepatch/internal/messaging/telegram"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// A Switchboard connects people to the kitchen's channels.
type Switchboard struct {
	Store *store.Store
	Desk  *cases.Desk
	Post  messaging.Post
	Links link.Signer
	Log   *zap.Logger
}

// A bot is a channel that can be written to as well.
type bot interface {
	messaging.Channel
	Updates(ctx context.Context, from int) ([]telegram.Update, error)
	StartLink(ctx context.Context, payload string) (string, error)
}

func (s Switchboard) bot() bot {
	for _, c := range s.Post.Channels {
		if b, ok := c.(bot); ok {
			return b
		}
	}
	return nil
}

// HasBot reports whether anybody can be invited.
func (s Switchboard) HasBot() bool { return s.bot() != nil }

// Own is where an owner is told that a case needs her, and how that last went.
type Own struct {
	messaging.Addresses
	Latest messaging.Delivery `json:"latest,omitempty"`
}

// Own returns an owner's addresses.
func (s Switchboard) Own(ctx context.Context, by staff.Actor) (own Own, err error) {
	if err := by.May(staff.Decide); err != nil {
		return own, err
	}
	row, err := s.Store.AddressesOfUser(ctx, by.Name())
	if err != nil {
		return own, err
	}
	latest, err := s.Store.LatestAlert(ctx, by.Name())
	if own.Addresses = messaging.Addresses(row); len(latest) > 0 {
		own.Latest = latest[0]
	}
	return own, err
}

// A Change is to an owner's own addresses. A chat is only ever added by an invitation.
type Change struct {
	Email         *string `json:"email,omitempty"` // empty for none
	LeaveTelegram bool    `json:"leave_telegram,omitempty"`
}

// ChangeOwn changes where an owner is told.
func (s Switchboard) ChangeOwn(ctx context.Context, by staff.Actor, c Change) error {
	if err := by.May(staff.Decide); err != nil {
		return err
	}
	if c.Email != nil {
		var email string
		if strings.TrimSpace(*c.Email) != "" {
			address, err := mail.ParseAddress(*c.Email)
			if err != nil || len(address.Address) > 254 {
				return problem.New(problem.Invalid, "bad_email", "That is not an e-mail address.").In("email")
			}
			email = address.Address
		}
		if err := s.Store.SetUserEmail(ctx, by.Name(), email); err != nil {
			return err
		}
	}
	if c.LeaveTelegram {
		return s.Store.SetUserChat(ctx, by.Name(), "")
	}
	return nil
}
