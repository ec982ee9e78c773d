package store_test

import (
	"context"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOneProcessLeadsUntilItsConnectionIsLost(t *testing.T) {
	s, owner := open(t)
	ctx, stop := context.WithCancel(t.Context())
	var leaders sync.WaitGroup
	defer leaders.Wait()
	defer stop()
	began, ended := make(chan int, 4), make(chan int, 4)
	for leader := range 2 {
		leaders.Go(func() {
			s.RunAsLeader(ctx, "the bot", func(ctx context.Context) { began <- leader; <-ctx.Done(); ended <- leader })
		})
	}
	first := <-began
	require.NoError(t, s.RunExclusive(ctx, "another job", func(context.Context) error { return nil }))
	assert.Empty(t, began)

	_, err := owner.Exec(ctx, `SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory' AND granted
		AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`)
	require.NoError(t, err)
	assert.Equal(t, first, <-ended)
	<-began
}
