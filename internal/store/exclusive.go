package store

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

// A Job is something that only one process may be doing at a time.
type Job string

// RunExclusive waits until no other process is doing a job, and does it. It holds an advisory lock; if that is lost with
// its connection, do's context ends.
func (s *Store) RunExclusive(ctx context.Context, job Job, do func(context.Context) error) error {
	conn, err := pgx.ConnectConfig(ctx, s.pool.Config().ConnConfig) // not the pool's, which do will need
	if err != nil {
		return s.outages.classify(ctx, err)
	}
	defer conn.Close(context.WithoutCancel(ctx))
	// Without keepalives, a machine that vanished would keep the lock for hours.
	if _, err := conn.Exec(ctx, "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"); err != nil {
		return s.outages.classify(ctx, err)
	}
	if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock(hashtextextended($1, 0))", job); err != nil {
		return s.outages.classify(ctx, err)
	}

	lockCtx, end := context.WithCancelCause(ctx)
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		_, err := conn.WaitForNotification(lockCtx) // none comes: it returns when the connection breaks
		end(fmt.Errorf("lost the turn at %s: %w", job, err))
	}()
	defer func() { end(nil); <-watched }()
	return do(lockCtx)
}

// RunAsLeader runs a job that has no end in one process at a time. When that one stops, another takes over.
func (s *Store) RunAsLeader(ctx context.Context, job Job, run func(context.Context)) {
	for {
		_ = s.RunExclusive(ctx, job, func(ctx context.Context) error { run(ctx); return nil }) // an outage has been logged
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
	}
}
