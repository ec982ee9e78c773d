package storefront

import (
	"context"
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/orders"
)

type memory map[engine.OrderID]Ref

func (m memory) Refs(context.Context) (map[engine.OrderID]Ref, error) { return m, nil }

func (m memory) Add(_ context.Context, refs map[engine.OrderID]Ref) error {
	maps.Copy(m, refs)
	return nil
}

func TestOrdersThatShareANumberKeepTheirIDsAcrossARestart(t *testing.T) {
	ledger, first, second := memory{}, Order{Ref: "7", Number: "1001"}, Order{Ref: "8", Number: "1001"}
	enter := func(all ...Order) (ids []engine.OrderID) {
		r := &New(orders.WooCommerce, nil, Kitchen{Ledger: ledger}).register
		assert.Empty(t, r.enter(second), "a webhook may come before the first poll")
		require.NoError(t, r.sync(t.Context()))
		for _, o := range all {
			ids = append(ids, r.enter(o))
		}
		require.NoError(t, r.sync(t.Context()))
		return ids
	}
	assert.Equal(t, []engine.OrderID{"1001", "1001 (8)"}, enter(first, second))
	assert.Equal(t, []engine.OrderID{"1001 (8)", "1001"}, enter(second, first))
}

func TestASwapLeavesTheRestOfTheRecordAlone(t *testing.T) {
	const others = "Bun (line 11): make as Fig Bun\nAda: use the tall box"
	record := Record("Tart (line 1): make as Fig Tart\n" + others)
	assert.EqualValues(t, others+"\nTart (line 1): make as Pear Tart", record.with(engine.Line{ID: "1", Item: "Tart", Recipe: "Pear Tart"}))
}
