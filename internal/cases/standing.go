package cases

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

// Review tells the workflow where a case stands.
func (d *Service) Review(ctx context.Context, id engine.CaseID) (step.Standing, error) {
	return transact(ctx, d, func(t tx) (step.Standing, error) {
		c, err := t.CaseByID(ctx, id)
		if err != nil {
			return step.Standing{}, orNoSuchCase(err, id)
		}
		return t.standing(ctx, c)
	})
}

// ReviewBatch lists a batch's unfinished attempts.
func (d *Service) ReviewBatch(ctx context.Context, batch step.Batch) ([]step.Progress, error) {
	return transact(ctx, d, func(t tx) ([]step.Progress, error) { return t.unfinished(ctx, batch) })
}

func (d *Service) thenReview(ctx context.Context, id engine.CaseID, fn func(t *caseTx) error) (standing step.Standing, err error) {
	err = d.onCase(ctx, id, func(t *caseTx) (err error) {
		if err = fn(t); err == nil {
			standing, err = t.standing(ctx, t.c)
		}
		return err
	})
	return standing, err
}

func (t tx) standing(ctx context.Context, c db.Case) (step.Standing, error) {
	counts, err := t.tally(ctx, c.CaseID)
	if err != nil {
		return step.Standing{}, err
	}
	s := step.Standing{
		State: stateOf(c, counts), Summary: counts.summary(c), Unread: c.Phase == db.PhaseReading,
		ToPlan: c.Phase == db.PhaseRecorded && (!c.Planned || counts[db.OrderStale] > 0),
	}
	if c.ConfirmBy != nil {
		s.ConfirmBy = c.ConfirmBy.UTC()
	}
	if s.Attempts, err = t.unfinished(ctx, step.Batch{Case: c.CaseID}); err != nil {
		return s, err
	}
	if s.Batches, err = t.UnfinishedBatches(ctx, c.CaseID); err != nil {
		return s, err
	}
	s.Closed = (s.State == step.Settled || s.State == step.Withdrawn) && counts[db.OrderEscalated]+len(s.Attempts)+len(s.Batches) == 0
	isBusy, err := t.IsAnyAttemptBusy(ctx, c.CaseID)
	if err != nil {
		return s, err
	}
	s.AtRest = !isBusy
	if isDue, err := t.IsLookDue(ctx, c.CaseID); err != nil || !isDue {
		return s, err
	}
	givesWay := isBusy && len(s.Batches) > 0
	if s.Closed { // nobody is waiting on it, so another case's large plan goes first too
		givesWay, err = t.IsAnyBatchGoingOut(ctx)
	}
	s.LookAt = c.LookedAt.UTC().Add(restBetweenLooks(c.Untouched+counts.total(), givesWay))
	s.ToPlan = s.ToPlan || !s.LookAt.After(t.now)
	return s, err
}

// restBetweenLooks grows with the kitchen, as a look's cost does, so that looking takes the same small
// share of the time however fast changes come. Most come from a large plan that is being carried out.
func restBetweenLooks(orders int, givesWay bool) time.Duration {
	rest := time.Duration(orders/500) * 500 * time.Millisecond
	if givesWay {
		return max(rest, time.Minute)
	}
	return rest
}

// unfinished gives each attempt the need that its row alone shows. Its first activity finds out the rest.
func (t tx) unfinished(ctx context.Context, batch step.Batch) ([]step.Progress, error) {
	attempts, err := t.UnfinishedAttempts(ctx, batch.Case, batch.Number)
	progress := make([]step.Progress, len(attempts))
	for i, a := range attempts {
		progress[i] = progressOf(a)
	}
	return progress, err
}

// A tally counts a case's orders by state.
type tally map[db.OrderState]int

func (t tx) tally(ctx context.Context, id engine.CaseID) (tally, error) {
	rows, err := t.CountCaseOrders(ctx, id)
	counts := tally{}
	for _, row := range rows {
		counts[row.State] = int(row.Count)
	}
	return counts, err
}

func (counts tally) total() (n int) {
	for _, count := range counts {
		n += count
	}
	return n
}

func (counts tally) summary(c db.Case) string {
	if !c.Planned {
		return ""
	}
	var parts []string
	for _, state := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[state], state))
	}
	return strings.Join(append(parts, fmt.Sprintf("%d untouched", c.Untouched)), " · ")
}

// stateOf is derived, not stored, so that orders can finish side by side without competing for the case's row.
func stateOf(c db.Case, counts tally) step.CaseState {
	switch {
	case c.Phase == db.PhaseWithdrawn:
		return step.Withdrawn
	case c.Phase == db.PhaseClarifying:
		return step.Clarifying
	case !c.Planned:
		return step.Reading
	case counts[db.OrderPlanned] > 0:
		return step.Planned
	case counts[db.OrderWaiting]+counts[db.OrderApplying]+counts[db.OrderStale] > 0:
		return step.Running
	}
	return step.Settled
}
