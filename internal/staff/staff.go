// Package staff knows who is asking: people by their passwords and sessions, services by their token.
package staff

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/internal/problem"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// An Actor is someone whom a [Roster] has recognised. Only this package can make one that is a person.
type Actor struct {
	name     string
	isPerson bool
}

// Name is the actor's name in the audit.
func (a Actor) Name() string { return a.name }

// IsPerson reports whether the actor signed in, and so may approve a plan.
func (a Actor) IsPerson() bool { return a.isPerson }

// A Roster is the staff of one kitchen.
type Roster struct {
	store      *store.Store
	agentToken string
}

// NewRoster returns a Roster. With an empty agentToken, no service is let in.
func NewRoster(s *store.Store, agentToken string) *Roster { return &Roster{s, agentToken} }

// SessionLife is long enough for a shift that begins before dawn.
const SessionLife = 16 * time.Hour

// A Session is a sign-in. Its token is stored only as a digest.
type Session struct{ Token, CSRF string }

// SignIn checks a password and starts a session.
func (r *Roster) SignIn(ctx context.Context, name, password string) (Session, error) {
	name = strings.ToLower(strings.TrimSpace(strings.ReplaceAll(name, "\x00", "?")))
	user, err := r.store.User(ctx, name)
	if err != nil && !store.IsMissing(err) {
		return Session{}, err
	}
	if !passwordMatches(user.PasswordHash, password) {
		return Session{}, problem.New(problem.Unauthenticated, "wrong_password", "That user and password do not match.")
	}
	session := Session{rand.Text(), rand.Text()}
	return session, r.store.CreateSession(ctx, db.CreateSessionParams{
		TokenDigest: digest(session.Token), UserName: user.Name, CSRF: session.CSRF, ExpiresAt: time.Now().Add(SessionLife),
	})
}

// SignOut ends a session.
func (r *Roster) SignOut(ctx context.Context, token string) error {
	return r.store.DeleteSession(ctx, digest(token))
}

// Person returns whose session this is. A write must also show the session's CSRF token.
func (r *Roster) Person(ctx context.Context, shown Session, isWrite bool) (Actor, error) {
	session, err := r.store.Session(ctx, digest(shown.Token))
	switch {
	case store.IsMissing(err):
		return Actor{}, problem.New(problem.Unauthenticated, "session_ended", "Your session has ended. Sign in again.")
	case err != nil:
		return Actor{}, err
	case isWrite && !equal(shown.CSRF, session.CSRF):
		return Actor{}, problem.New(problem.Forbidden, "csrf", "Send the csrf value from your sign-in in the X-CSRF-Token header.")
	}
	return Actor{session.UserName, true}, nil
}

// Service returns whose bearer token this is.
func (r *Roster) Service(token string) (Actor, error) {
	if r.agentToken == "" || !equal(token, r.agentToken) {
		return Actor{}, problem.New(problem.Unauthenticated, "wrong_token", "That bearer token is not known.")
	}
	return Actor{name: "service:agent"}, nil
}

func digest(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

func equal(a, b string) bool { return subtle.ConstantTimeCompare(digest(a), digest(b)) == 1 }
