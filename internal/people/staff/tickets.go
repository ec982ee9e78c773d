package staff

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"time"

	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// FirstUser is the name of the owner that a new kitchen starts with.
const FirstUser = "owner"

// Where a ticket is shown; the ticket follows the path.
const (
	SetupPath = "/setup/"
	EnterPath = "/enter/" // in a demo only
)

// Tickets is the key that signs the right to choose a user's password. Making a ticket takes no
// database, so whoever can read the data folder can get back in, whether the product runs or not.
// A ticket is spent by any change of that password.
type Tickets []byte

const (
	ticketLife = 24 * time.Hour
	timeSize   = 8
	macSize    = 16
)

// For returns a ticket with which a user's password can be chosen, once, within a day.
func (t Tickets) For(user string, now time.Time) string {
	signed := append(binary.BigEndian.AppendUint64(nil, uint64(now.UnixMicro())), fold(user)...)
	return hex.EncodeToString(append(t.mac(signed), signed...))
}

func (t Tickets) read(ticket string) (user string, issued time.Time, ok bool) {
	raw, err := hex.DecodeString(ticket)
	if err != nil || len(raw) < macSize+timeSize || !hmac.Equal(raw[:macSize], t.mac(raw[macSize:])) {
		return "", time.Time{}, false
	}
	issued = time.UnixMicro(int64(binary.BigEndian.Uint64(raw[macSize:]))) //nolint:gosec // we wrote it
	return string(raw[macSize+timeSize:]), issued, true
}

func (t Tickets) mac(signed []byte) []byte {
	mac := hmac.New(sha256.New, t)
	mac.Write(signed)
	return mac.Sum(nil)[:macSize]
}

// derive returns a key for another purpose, so that what is signed for one is no good for another.
func (t Tickets) derive(purpose string) Tickets { return t.mac([]byte(purpose)) }

// EnsureOwner makes the first user if there is none yet. Without a password to give her, it returns
// the path at which she can choose one.
func (r *Accounts) EnsureOwner(ctx context.Context, password string) (setupPath string, err error) {
	return store.Tx(ctx, r.store, func(q *db.Queries) (string, error) {
		if _, err := q.User(ctx, FirstUser); !store.IsMissing(err) {
			return "", err
		}
		if password == "" {
			return SetupPath + r.tickets.For(FirstUser, r.store.Now()), nil
		}
		_, err := r.createUser(ctx, q, NewUser{Credentials{FirstUser, password}, Owner})
		return "", err
	})
}

// Holder returns whose password a ticket may set, if it can still be used.
func (r *Accounts) Holder(ctx context.Context, ticket string) (name string, err error) {
	user, err := r.holder(ctx, r.store.Queries, ticket)
	return user.Name, err
}

// holder returns a user with no password if the first user has yet to be made.
func (r *Accounts) holder(ctx context.Context, q *db.Queries, ticket string) (db.User, error) {
	closed := problem.New(problem.NotFound, "setup_closed", "This link has been used or has run out. The command promisepatch reset-password prints a new one.")
	name, issued, ok := r.tickets.read(ticket)
	if !ok || r.store.Now().Sub(issued) >= ticketLife {
		return db.User{}, closed
	}
	user, err := TicketUser(ctx, q, name)
	if err == nil && !user.PasswordSetAt.Before(issued) {
		return db.User{}, closed
	}
	return user, err
}

// TicketUser returns the user whose password a ticket for a name would set, or why there is none.
func TicketUser(ctx context.Context, q *db.Queries, name string) (db.User, error) {
	user, err := q.User(ctx, fold(name))
	switch {
	case store.IsMissing(err) && fold(name) == FirstUser:
		return db.User{Name: FirstUser}, nil
	case store.IsMissing(err):
		return user, problem.New(problem.NotFound, "no_such_user", "There is no user %q.", name)
	case user.Disabled:
		return user, problem.New(problem.NotFound, "no_such_user", "The user %q has been disabled.", name)
	}
	return user, err
}

// SetUp spends a ticket on a password, and signs its user in.
func (r *Accounts) SetUp(ctx context.Context, ticket, password string) (Session, error) {
	return store.Tx(ctx, r.store, func(q *db.Queries) (Session, error) {
		user, err := r.holder(ctx, q, ticket)
		if err != nil {
			return Session{}, err
		}
		if user.PasswordHash != "" {
			return r.setPassword(ctx, q, user, password)
		}
		user, err = r.createUser(ctx, q, NewUser{Credentials{FirstUser, password}, Owner})
		if err != nil {
			return Session{}, err
		}
		return r.startSession(ctx, q, user)
	})
}

// Enter signs the first user in on a ticket, without spending it. It is how a demo opens.
func (r *Accounts) Enter(ctx context.Context, ticket string) (Session, error) {
	user, err := r.holder(ctx, r.store.Queries, ticket)
	if err != nil {
		return Session{}, err
	}
	return r.startSession(ctx, r.store.Queries, user)
}
