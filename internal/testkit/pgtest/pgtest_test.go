package pgtest_test

import (
	"context"
	"os"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/store/schema"
	"github.com/promisepatch/promisepatch/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

func TestEveryDatabaseStartsEmpty(t *testing.T) {
	for range 2 {
		conn, err := pgx.Connect(t.Context(), pgtest.URL(t))
		require.NoError(t, err)
		_, err = conn.Exec(t.Context(), "create table loaves (name text)")
		require.NoError(t, err)
		require.NoError(t, conn.Close(t.Context()))
	}
}

func TestEachCopyOfATemplateHasItsRowsAndNoOtherCopysChanges(t *testing.T) {
	var preparations int
	pantry := pgtest.NewTemplate(func(ctx context.Context, url string) error {
		preparations++
		return schema.Exec(ctx, url, "create table loaves as select 'rye' as name")
	})
	for range 2 {
		conn, err := pgx.Connect(t.Context(), pantry.URL(t))
		require.NoError(t, err)
		eaten, err := conn.Exec(t.Context(), "delete from loaves")
		require.NoError(t, err)
		require.EqualValues(t, 1, eaten.RowsAffected())
		require.NoError(t, conn.Close(t.Context()))
	}
	require.Equal(t, 1, preparations)
}
