package storefront

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/orders"
)

// rereadTimeout keeps a slow or throttled read from putting the write far behind the checks that allowed it.
const rereadTimeout = 10 * time.Second

// Amend implements [orders.System]. It reads the order, compares and writes, and no other amendment
// of ours comes between. An edit in the shop can: see [orders.HasRaced]. The key goes
// unused, since a repeat finds the order moved by the first.
func (s *System) Amend(ctx context.Context, a orders.Amendment) error {
	if err := s.amend(ctx, a); err != nil {
		return fmt.Errorf("amend order %q: %w", a.Order, err)
	}
	return nil
}

func (s *System) amend(ctx context.Context, a orders.Amendment) error {
	if len(a.Lines) == 0 || !orders.IsWeak(a.ETag) {
		return fmt.Errorf("%w: it needs lines, and the ETag of a read", orders.ErrRefused)
	}
	reading, cancel := context.WithTimeout(ctx, rereadTimeout)
	defer cancel()
	if err := s.writes.Acquire(reading, 1); err != nil {
		return err
	}
	defer s.writes.Release(1)
	return s.register.ledger.Alone(ctx, a.Order, func(ctx context.Context) error { return s.compareAndWrite(ctx, reading, a) })
}

// compareAndWrite rereads the order within the deadline of reading, and writes only if its ETag is unchanged.
func (s *System) compareAndWrite(ctx, reading context.Context, a orders.Amendment) error {
	if err := s.api.Prepare(reading); err != nil {
		return err
	}
	o, now, err := s.get(reading, a.Order)
	switch {
	case err != nil:
		return err
	case now.ETag != a.ETag:
		return orders.ErrMoved
	case now.State != engine.Open:
		return fmt.Errorf("%w: the order is closed", orders.ErrRefused)
	}
	record := o.Record
	for _, change := range a.Lines {
		i := slices.IndexFunc(now.Lines, func(l engine.Line) bool { return l.ID == change.Line })
		if i < 0 {
			return fmt.Errorf("%w: the order has no line %q", orders.ErrRefused, change.Line)
		}
		now.Lines[i].Recipe = change.Recipe
		record = record.with(now.Lines[i])
	}
	return s.api.Write(ctx, o, record)
}
