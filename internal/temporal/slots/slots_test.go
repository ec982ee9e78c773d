package slots_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/worker"

	"github.com/promisepatch/promisepatch/internal/temporal/slots"
)

type use struct {
	worker.SlotReleaseInfo
	permit *worker.SlotPermit
}

func (u use) Permit() *worker.SlotPermit { return u.permit }

func TestAnActivityCountsUntilItEndsOrHasTakenLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tuner, err := slots.Tuner(1, time.Second)
		require.NoError(t, err)
		slots, began := tuner.GetActivityTaskSlotSupplier(), time.Now()
		begin := func() use {
			permit, err := slots.ReserveSlot(t.Context(), nil)
			require.NoError(t, err)
			slots.MarkSlotUsed(use{permit: permit})
			return use{permit: permit}
		}
		slots.ReleaseSlot(begin())
		stuck := begin()
		assert.Zero(t, time.Since(began))
		begin()
		assert.Equal(t, time.Second, time.Since(began))
		slots.ReleaseSlot(stuck)
		begin()
		assert.Equal(t, 2*time.Second, time.Since(began), "the stuck one had given its place up already")
	})
}
