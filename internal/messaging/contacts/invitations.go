package contacts

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"time"

	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/messaging"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

const (
	invitationLife = 7 * 24 * time.Hour
	byCustomer     = "customer"
)

// A Guest is whom an invitation is for.
type Guest struct {
	Customer string `json:"customer,omitempty"` // the key of their record; without it, the owner who asks
}

// An Invitation binds the chat of whoever first opens it and presses Start. It is shown only once.
type Invitation struct {
	Link    string    `json:"link"`
	Expires time.Time `json:"expires"`
}

func digest(code string) []byte { return new(sha256.Sum256([]byte(code)))[:] }

// Invite makes an invitation, in place of any that the guest has.
func (s Service) Invite(ctx context.Context, by staff.Actor, g Guest) (Invitation, error) {
	code := rand.Text()
	row := db.AddInvitationParams{CodeDigest: digest(code), ExpiresAt: s.Store.Now().Add(invitationLife).UTC()}
	if err := by.May(staff.Vouch); err != nil {
		return Invitation{}, err
	}
	if g.Customer == "" && !by.Has(staff.Decide) {
		return Invitation{}, problem.New(problem.Invalid, "customer_missing", "Say which customer it is for. Only an owner can join herself.").In("customer")
	}
	if !s.HasBot() {
		return Invitation{}, problem.New(problem.Conflict, "no_bot", "No Telegram bot is set up.")
	}
	link, err := s.bot().StartLink(ctx, code)
	if err != nil {
		return Invitation{}, problem.New(problem.Unavailable, "bot_unreachable", "The invitation was not made: %v.", err)
	}
	return Invitation{link, row.ExpiresAt}, s.Store.Do(ctx, func(q *db.Queries) error {
		if g.Customer == "" {
			row.UserName = new(by.Name())
		} else {
			guest, err := kitchen.CustomerByKey(ctx, q, g.Customer)
			if store.IsMissing(err) {
				return problem.New(problem.NotFound, "no_such_record", "There is no customer %q.", g.Customer)
			} else if err != nil {
				return err
			}
			row.CustomerNo = &guest.CustomerNo
		}
		if err := q.DropInvitations(ctx, row.CustomerNo, row.UserName); err != nil {
			return err
		}
		return q.AddInvitation(ctx, row)
	})
}

// A chat is one conversation with a bot.
type chat struct {
	kind messaging.Kind
	id   string
}

func (c chat) address() messaging.Addresses { return messaging.Addresses{c.kind: c.id} }

// A chatRole is whom a chat is bound to.
type chatRole int

const (
	stranger chatRole = iota
	customer
	owner
)

// join spends a code on a chat. One that is spent or unknown leaves the chat as it is.
func (s Service) join(ctx context.Context, q *db.Queries, chat chat, code string) (as chatRole, isNew bool, err error) {
	invitation, err := q.SpendInvitation(ctx, digest(code))
	switch {
	case store.IsMissing(err):
		as, err = roleOf(ctx, q, chat)
		return as, false, err
	case err != nil:
		return stranger, false, err
	case invitation.UserName != nil:
		return owner, true, setUserAddress(ctx, q, *invitation.UserName, chat.kind, chat.id)
	}
	row, err := q.Customer(ctx, *invitation.CustomerNo)
	if err != nil {
		return stranger, false, err
	}
	return customer, true, s.setCustomerAddress(ctx, q, row, chat.kind, chat.id)
}

func roleOf(ctx context.Context, q *db.Queries, chat chat) (chatRole, error) {
	if users, err := q.UsersAt(ctx, chat.address()); len(users) > 0 || err != nil {
		return owner, err
	}
	if customers, err := q.CustomersAt(ctx, chat.address()); len(customers) > 0 || err != nil {
		return customer, err
	}
	return stranger, nil
}

// leave unbinds a chat from everybody, and from the questions that were asked there.
func (s Service) leave(ctx context.Context, q *db.Queries, chat chat) error {
	customers, err := q.CustomersAt(ctx, chat.address())
	for i := 0; err == nil && i < len(customers); i++ {
		err = s.setCustomerAddress(ctx, q, customers[i], chat.kind, "")
	}
	if err != nil {
		return err
	}
	users, err := q.UsersAt(ctx, chat.address())
	for i := 0; err == nil && i < len(users); i++ {
		err = setUserAddress(ctx, q, users[i], chat.kind, "")
	}
	if err != nil {
		return err
	}
	return q.ForgetRecipient(ctx, string(chat.kind), chat.id)
}

func (s Service) setCustomerAddress(ctx context.Context, q *db.Queries, row db.Customer, kind messaging.Kind, address string) error {
	changed := kitchen.CustomerOf(row)
	changed.Addresses = changed.Addresses.With(kind, address)
	return kitchen.EditCustomer(ctx, q, kitchen.Edit{By: byCustomer, At: s.Store.Now()}, row, changed)
}
