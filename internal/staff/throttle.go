package staff

import (
	"context"
	"time"

	"github.com/promisepatch/promisepatch/internal/problem"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// The most wrong passwords in one window. The limit on a name alone is the widest, so that a guesser
// at one address cannot lock its owner out.
const (
	tryWindow            = 15 * time.Minute
	mostOfNameAndAddress = 10
	mostOfAddress        = 50
	mostOfName           = 100
)

// countTry counts a try before its password is checked, so that a burst gets no more than its share.
// A try that is refused does not count, or the wait would never end.
func (r *Roster) countTry(ctx context.Context, name, address string) error {
	try, err := r.store.AddTry(ctx, db.AddTryParams{Name: digest(name), Address: digest(address), Since: time.Now().Add(-tryWindow)})
	if err != nil {
		return err
	}
	tries, err := r.store.CountTries(ctx, digest(name), digest(address))
	if err != nil || tries.OfBoth <= mostOfNameAndAddress && tries.OfAddress <= mostOfAddress && tries.OfName <= mostOfName {
		return err
	}
	if err := r.store.DropTry(ctx, try); err != nil {
		return err
	}
	return problem.New(problem.Throttled, "too_many_tries", "Too many wrong passwords. Wait %.0f minutes, or have the owner set a new one.", tryWindow.Minutes()).In("password")
}
