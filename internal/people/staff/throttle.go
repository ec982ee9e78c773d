package staff

import (
	"context"
	"fmt"
	"net/netip"
	"time"

	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// The most wrong passwords in one window. The limit on a name alone is the widest, so that a guesser
// on one network cannot lock its owner out.
const (
	tryWindow           = 15 * time.Minute
	mostOfNameAndSource = 10
	mostOfSource        = 50
	mostOfName          = 100
)

// A Client is where a password was sent from.
type Client struct {
	Network netip.Prefix
	Proofs  DeviceProofs
}

// A source is what a try is counted against: a known device, or else a network.
type source struct {
	key string
	// isTrusted frees it from the limit on the name, which strangers can use up. That is safe because
	// a guesser cannot come by more such sources.
	isTrusted bool
}

func (r *Accounts) sourceOf(from Client, user db.User) source {
	signedIn, isKnown := r.lastSignIn(from.Proofs, user.Name)
	switch {
	case !isKnown:
		return source{from.Network.String(), from.Network.Addr().IsLoopback()}
	case signedIn.Before(user.PasswordSetAt):
		// Whoever knew an old password could have collected any number of proofs, so those share one count.
		return source{"earlier devices of " + user.Folded, true}
	}
	return source{fmt.Sprint("device ", signedIn.UnixMicro(), " of ", user.Folded), true}
}

// countTry counts a try before its password is checked, so that a burst gets no more than its share.
// A try that is refused does not count, or the wait would never end.
func (r *Accounts) countTry(ctx context.Context, name string, from source) error {
	try, err := r.store.AddTry(ctx, db.AddTryParams{Name: digest(name), Address: digest(from.key), Since: r.store.Now().Add(-tryWindow)})
	if err != nil {
		return err
	}
	tries, err := r.store.CountTries(ctx, digest(name), digest(from.key))
	if err != nil {
		return err
	}
	if tries.OfBoth <= mostOfNameAndSource && tries.OfAddress <= mostOfSource && (from.isTrusted || tries.OfName <= mostOfName) {
		return nil
	}
	if err := r.store.DropTry(ctx, try); err != nil {
		return err
	}
	return problem.New(problem.Throttled, "too_many_tries", "Too many wrong passwords. Wait %.0f minutes, or have the owner set a new one.", tryWindow.Minutes()).In("password")
}
