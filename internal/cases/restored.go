package cases

import (
	"cmp"
	"context"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// A backup knows nothing of what came after it: a NO, a withdrawal, or the write itself. So no authority
// that is in one allows a write. Only a question stays open, because its answer will be a fresh one.

// A Restoration is what became of the work that was under way in a backup.
type Restoration struct {
	Waiting   []engine.OrderID // their customers' links still work
	Held      []engine.OrderID // their fixes were under way, and are left to the owner
	Approvals int64            // were not yet spent, and have to be given again
}

// snapshotsWithin is far more than lies between a backup's snapshots of its databases.
const snapshotsWithin = 10 * time.Minute

// Restored makes a database that has just been loaded from a backup safe to run. No worker may be running.
func (d *Service) Restored(ctx context.Context, madeAt time.Time) (Restoration, error) {
	return transact(ctx, d, func(t tx) (r Restoration, err error) {
		live, err := t.LiveAttempts(ctx)
		if err != nil {
			return r, err
		}
		for _, id := range live {
			if err := t.withAttempt(ctx, id, func(t *attemptTx) error { return t.restore(ctx, &r) }); err != nil {
				return r, err
			}
		}
		if r.Approvals, err = t.DropUnspentApprovals(ctx); err != nil {
			return r, err
		}
		// Temporal may be behind the database or, if it is an outside one, ahead. A ring makes either look again.
		if err := t.RingAllSince(ctx, madeAt.Add(-snapshotsWithin)); err != nil {
			return r, err
		}
		return r, t.DropSessions(ctx) // some may have been ended since
	})
}

func (t tx) withAttempt(ctx context.Context, id db.AttemptID, fn func(t *attemptTx) error) error {
	turn, err := t.loadAttempt(ctx, id, t.TakeTurnOnAttempt)
	if err == nil {
		err = fn(turn)
	}
	if err != nil {
		return err
	}
	return turn.save(ctx)
}

func (t *attemptTx) restore(ctx context.Context, r *Restoration) error {
	if err := t.audit(ctx, entry{db.EventRestored, byRules, string(t.a.AttemptID)}); err != nil {
		return err
	}
	if t.isUnanswered() && t.now.Before(t.a.Proposal.Deadline) {
		r.Waiting = append(r.Waiting, t.a.OrderID)
		return nil
	}
	c, err := t.charge(ctx)
	if err != nil {
		return err
	}
	if !c.withdrawn && t.order.State == engine.Open {
		r.Held = append(r.Held, t.a.OrderID)
	}
	if t.a.Writes == 0 {
		return t.end(ctx, db.EndRestored)
	}
	if t.a.Abandoned, t.a.CheckedAt = true, nil; !c.isWaiting() { // it is read back, like any write whose fate is unknown
		return nil
	}
	return t.handBack(ctx, t.a.CaseID, cmp.Or(t.a.SecondWord, db.EndRestored), t.a.OrderID)
}

// holdAnsweredSince closes each restored question whose order already shows the swap. Its answer was lost
// with the time after the backup, and the customer must neither be asked on nor told that no swap is needed.
func (t tx) holdAnsweredSince(ctx context.Context, orders []engine.OrderID) error {
	questions, err := t.RestoredQuestions(ctx, db.Texts(orders...))
	for i := 0; err == nil && i < len(questions); i++ {
		err = t.withAttempt(ctx, questions[i], func(t *attemptTx) error {
			if !t.isShown() {
				return nil
			}
			_, err := t.Ring(ctx, []db.RingParams{{CaseID: t.a.CaseID, AttemptID: t.a.AttemptID, Batch: t.a.Batch}})
			return cmp.Or(err, t.end(ctx, db.EndRestored))
		})
	}
	return err
}

// silence is why a question ends that has no answer on record. After a restore, it may have had one.
func (t *attemptTx) silence(ctx context.Context) (db.Ending, error) {
	switch restored, err := t.RestoredQuestions(ctx, db.Texts(t.a.OrderID)); {
	case err != nil || len(restored) > 0:
		return db.EndRestored, err
	case t.a.Asked:
		return db.EndExpired, nil
	}
	return db.EndUnreachable, nil
}
