package engine_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/promisepatch/promisepatch/engine"
)

func TestAnExcerptLeavesThePlanAloneAndItsOrdersAsShortAsTheyWere(t *testing.T) {
	shortIn := func(k engine.Kitchen, among []engine.Order) (short []string) {
		troubles, err := k.Troubles(now)
		require.NoError(t, err)
		for _, trouble := range troubles {
			for _, threat := range trouble.Evidence {
				for _, s := range threat.Short {
					if slices.ContainsFunc(among, func(o engine.Order) bool { return o.ID == trouble.Order }) {
						short = append(short, string(trouble.Order)+" "+string(threat.Line)+" "+string(s.Ingredient))
					}
				}
			}
		}
		return short
	}
	always(t, func(t *rapid.T) engine.Plan {
		k := randomCase(t)
		whole := k.plan(t)
		k.request.Excerpt = between(t, 1, 5)
		plan := k.plan(t)
		require.Equal(t, whole.ID, plan.ID)
		kept := plan.Excerpt.Orders
		require.LessOrEqual(t, len(kept), k.request.Excerpt)
		for _, p := range plan.Orders[:min(len(plan.Orders), k.request.Excerpt)] {
			require.True(t, slices.ContainsFunc(kept, func(o engine.Order) bool { return o.ID == p.Order }), p.Order)
		}
		require.ElementsMatch(t, shortIn(k.Kitchen, kept), shortIn(plan.Excerpt, kept))
		return plan
	})
}
