package stories_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/people/staff"
)

// A question's deadline is compared in Go, and a session's in SQL.
func TestAQuestionAndASessionExpireByTheSameClock(t *testing.T) {
	w := newWorld(t, hollowOak)
	w.untilBIsAsked()
	var deadline time.Time
	require.NoError(t, w.db.QueryRow(t.Context(), "SELECT (proposal ->> 'deadline')::timestamptz FROM attempts WHERE order_id = 'B'").Scan(&deadline))
	sessionEnd := w.clock.Now().Add(staff.SessionLife)
	advanceTo := func(moment time.Time) { w.advance(moment.Sub(w.clock.Now())) }

	advanceTo(deadline.Add(-5 * time.Minute))
	w.expect(whileBThinks...)
	advanceTo(deadline)
	w.states("A recovered: auto allowed / B escalated: owner expired" + cAndD)
	assert.Positive(t, w.count("audit WHERE order_id = 'B' AND at >= '"+deadline.Format(time.RFC3339Nano)+"'"), "the database dates the expiry by the same clock")

	advanceTo(sessionEnd.Add(-5 * time.Minute))
	assert.True(t, w.isIn(w.owner))
	advanceTo(sessionEnd)
	assert.False(t, w.isIn(w.owner))
	assert.True(t, w.isIn(w.signIn("owner", ownerPassword)))
	assert.Equal(t, []string{"amended A: Strawberry Almond Cake"}, w.shop.amendments())
}
