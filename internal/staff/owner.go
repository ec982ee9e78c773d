package staff

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/promisepatch/promisepatch/internal/problem"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// Owner is the name, and the role, of the first user.
const Owner = "owner"

// SetupPath is where the set-up page is served; the token follows it.
const SetupPath = "/setup/"

const setupLife = 24 * time.Hour

// EnsureOwner makes the first user if there is none yet. Without a password to give her, it returns
// the token of a one-time set-up link instead, which replaces any earlier one.
func (r *Roster) EnsureOwner(ctx context.Context, password string) (setupToken string, err error) {
	return store.Tx(ctx, r.store, func(q *db.Queries) (string, error) {
		if _, err := q.User(ctx, Owner); !store.IsMissing(err) {
			return "", err
		}
		if password != "" {
			return "", createOwner(ctx, q, password)
		}
		if err := q.DeleteSetupLinks(ctx); err != nil {
			return "", err
		}
		token := rand.Text()
		return token, q.CreateSetupLink(ctx, digest(token), time.Now().Add(setupLife))
	})
}

// CheckSetup returns an error unless a set-up link can still be used.
func (r *Roster) CheckSetup(ctx context.Context, token string) error {
	return checkSetup(ctx, r.store.Queries, token)
}

// SetUp spends a set-up link on the owner's password.
func (r *Roster) SetUp(ctx context.Context, token, password string) error {
	return r.store.Do(ctx, func(q *db.Queries) error {
		if err := checkSetup(ctx, q, token); err != nil {
			return err
		}
		return createOwner(ctx, q, password)
	})
}

func checkSetup(ctx context.Context, q *db.Queries, token string) error {
	open, err := q.SetupLinkIsOpen(ctx, digest(token))
	if err == nil && !open {
		return problem.New(problem.NotFound, "setup_closed",
			"This set-up link has been used or has run out. If no password was chosen, start PromisePatch again for a new one.")
	}
	return err
}

func createOwner(ctx context.Context, q *db.Queries, password string) error {
	if err := CheckPassword(password); err != nil {
		return err
	}
	if err := q.CreateUser(ctx, db.CreateUserParams{Name: Owner, Role: Owner, PasswordHash: hashPassword(password)}); err != nil {
		return err
	}
	return q.DeleteSetupLinks(ctx)
}
