package store_test

import (
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases/audit"
	"github.com/promisepatch/promisepatch/internal/cases/receipt"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

func entryFor(orders ...string) db.AuditParams {
	return db.AuditParams{CaseID: "c", Orders: orders, Event: audit.Escalated, Actor: "Zoë 🎂", Detail: `a\b`}
}

// requireChained works the digests out again in Go, and returns how long each strand is.
func requireChained(t *testing.T, s *store.Store, orders ...string) map[engine.OrderID]int {
	t.Helper()
	rows, err := s.StrandEntries(t.Context(), "c", orders)
	require.NoError(t, err)
	heads, lengths := map[engine.OrderID]receipt.Digest{}, map[engine.OrderID]int{}
	for _, row := range rows {
		e := receipt.Entry{At: receipt.InstantOf(row.At), Event: string(row.Event), By: row.Actor, Detail: row.Detail}
		heads[row.OrderID] = e.Chained(heads[row.OrderID], "c", row.OrderID)
		lengths[row.OrderID]++
		require.Equal(t, heads[row.OrderID], row.Digest)
		require.Equal(t, lengths[row.OrderID], row.Position)
	}
	return lengths
}

func TestEntriesThatRaceForAStrandAllJoinItsChain(t *testing.T) {
	s, _ := open(t)
	var together sync.WaitGroup
	for range 8 {
		together.Go(func() {
			assert.NoError(t, s.Do(t.Context(), func(q *db.Queries) error { return q.Audit(t.Context(), entryFor("A", "", "A")) }))
		})
	}
	together.Wait()
	assert.Equal(t, map[engine.OrderID]int{"A": 16, "": 8}, requireChained(t, s, "A", ""))
}

func TestTheOrdersOfACaseDoNotCompeteForItsAudit(t *testing.T) {
	s, _ := open(t)
	orders := make([]string, 10_000)
	for i := range orders {
		orders[i] = strconv.Itoa(i)
	}
	began := time.Now()
	require.NoError(t, s.Audit(t.Context(), entryFor(orders...)))
	t.Logf("%d entries were chained in %v", len(orders), time.Since(began))

	tries := 0
	require.NoError(t, s.Do(t.Context(), func(q *db.Queries) error {
		tries++
		require.NoError(t, q.Audit(t.Context(), entryFor("0")))
		require.NoError(t, s.Audit(t.Context(), entryFor("1", ""))) // on another connection, meanwhile
		return q.Audit(t.Context(), entryFor("0"))
	}))
	assert.Equal(t, 1, tries)
	assert.Len(t, requireChained(t, s, orders...), len(orders))
}

func TestTheProductCannotAlterAReceiptOrMoveAHead(t *testing.T) {
	_, owner := open(t)
	_, err := owner.Exec(t.Context(), "DELETE FROM receipts")
	require.ErrorContains(t, err, "append-only")
	_, err = owner.Exec(t.Context(), "SET ROLE promisepatch_app")
	require.NoError(t, err)
	for _, change := range []string{
		"UPDATE receipts SET seal = '{}'", "DELETE FROM receipts", "UPDATE receipt_words SET personal = '{}'",
		"UPDATE strands SET head = ''", "DELETE FROM strands", "INSERT INTO strands VALUES ('c', 'A', 1, '')",
	} {
		_, err := owner.Exec(t.Context(), change)
		require.ErrorContains(t, err, "permission denied", change)
	}
}

func TestAnAuditFromBeforeTheChainIsChainedByTheUpgrade(t *testing.T) {
	s := upgradedFrom(t, 4, "INSERT INTO audit (case_id, order_id, event, actor, detail) SELECT 'c', 'A', 'checked', 'owner', n FROM generate_series(1, 3) n")
	require.NoError(t, s.Audit(t.Context(), entryFor("A")))
	assert.Equal(t, map[engine.OrderID]int{"A": 4}, requireChained(t, s, "A"))
}
