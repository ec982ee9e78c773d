package staff

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/promisepatch/promisepatch/internal/problem"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// A Token lets a service in.
type Token struct {
	Name   string    `json:"name"`
	MadeBy string    `json:"made_by"`
	MadeAt time.Time `json:"made_at"`
}

// Service returns whose bearer token this is.
func (r *Roster) Service(ctx context.Context, token string) (Actor, error) {
	name, err := "agent", error(nil)
	if r.agentToken == "" || !equal(token, r.agentToken) {
		name, err = r.store.TokenName(ctx, digest(token))
	}
	if store.IsMissing(err) {
		return Actor{}, problem.New(problem.Unauthenticated, "wrong_token", "That bearer token is not known.")
	} else if err != nil {
		return Actor{}, err
	}
	return Actor{"service:" + name, Service}, nil
}

// MakeToken returns a new token. Only its digest is kept, so it cannot be shown again.
func (r *Roster) MakeToken(ctx context.Context, by Actor, name string) (token string, err error) {
	if err := by.May(Decide); err != nil {
		return "", err
	}
	if name, err = checkName(name, "name"); err != nil {
		return "", err
	}
	return store.Tx(ctx, r.store, func(q *db.Queries) (string, error) {
		token := "pp_" + rand.Text()
		if made, err := q.CreateToken(ctx, db.CreateTokenParams{Name: name, TokenDigest: digest(token), MadeBy: by.name}); err != nil {
			return "", err
		} else if made == 0 {
			return "", problem.New(problem.Conflict, "name_taken", "There is already a token called %s.", name).In("name")
		}
		return token, audit(ctx, q, db.EventTokenMade, by.name, name)
	})
}

// RevokeToken shuts a service out from its next request on. A token that is already gone is no error.
func (r *Roster) RevokeToken(ctx context.Context, by Actor, name string) error {
	if err := by.May(Decide); err != nil {
		return err
	}
	return r.store.Do(ctx, func(q *db.Queries) error {
		if revoked, err := q.DeleteToken(ctx, name); revoked == 0 || err != nil {
			return err
		}
		return audit(ctx, q, db.EventTokenRevoked, by.name, name)
	})
}
