package staff

import (
	"crypto/rand"
	"encoding/hex"
	"strings"

	"github.com/promisepatch/promisepatch/internal/web/problem"
)

var (
	errWrongCSRF = problem.New(problem.Forbidden, "csrf", "That did not come from this sign-in. Load the page again or, from a program, send the csrf value as X-CSRF-Token.")
	// ErrEarlierSession refuses a write that shows the CSRF token of another of the same person's sessions.
	// To a program it is like any other wrong token.
	ErrEarlierSession = new(*errWrongCSRF)
)

// newCSRF returns a session's CSRF token: random, and signed together with its user's name.
func (t Tickets) newCSRF(user string) string { return t.signCSRF(rand.Text(), user) }

func (t Tickets) signCSRF(random, user string) string {
	return random + "-" + hex.EncodeToString(t.derive("csrf").mac([]byte(random+"-"+user)))
}

// WasIssued reports whether a CSRF token is that of a session of this user, even of one that has ended.
// That shows who typed a form. It authorizes nothing.
func (r *Accounts) WasIssued(csrf, user string) bool {
	random, _, _ := strings.Cut(csrf, "-")
	return equal(csrf, r.tickets.signCSRF(random, user))
}
