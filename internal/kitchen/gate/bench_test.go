package gate_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/gate"
)

// BenchmarkGrounds shows what keeping its grounds adds to a plan in a kitchen of 100,000 orders.
func BenchmarkGrounds(b *testing.B) {
	k, request := crowded(b, 100_000), engine.Request{Now: now, Impact: engine.Impact{Touched: []engine.Name{"raspberries"}}}
	for _, request.Excerpt = range []int{0, gate.MostOrders} {
		b.Run(fmt.Sprint("orders kept ", request.Excerpt), func(b *testing.B) {
			for b.Loop() {
				plan, err := k.Plan(request)
				require.NoError(b, err)
				if request.Excerpt > 0 {
					gate.Digest(k.Catalog)
					text, err := json.Marshal(gate.GroundsOf(request, plan.Excerpt))
					require.NoError(b, err)
					b.ReportMetric(float64(len(text)), "bytes-kept")
				}
			}
		})
	}
}

func BenchmarkJudge(b *testing.B) {
	running, next := crowded(b, 100_000), crowded(b, 100_000, hideRose, curdSwap)
	past := slices.Repeat([]gate.Case{noRaspberries(b, running)}, gate.MostCases)
	for b.Loop() {
		require.Equal(b, gate.Block, judge(b, running, next, past...).Outcome)
	}
}
