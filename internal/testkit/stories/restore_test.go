package stories_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/app"
	"github.com/promisepatch/promisepatch/internal/store/backup"
	"github.com/promisepatch/promisepatch/internal/testkit/pgtest"
)

// In these tests the order system and Temporal are outside ones, so both are ahead of the restored database.
// Every PATCH is counted as it arrives, so no idempotency key can hide a second one.

func (w *world) backUp() string {
	w.Helper()
	path := filepath.Join(w.TempDir(), "backup.zip")
	_, err := backup.Save(w.Context(), path, false, backup.Source{
		DatabaseURL: w.config.DatabaseURL, Schemas: app.Schemas, Keys: func() (map[string][]byte, error) { return nil, nil },
	})
	require.NoError(w, err)
	return path
}

// restore runs the product on a backup in place of its database, and says what the restore told.
func (w *world) restore(path string) string {
	w.Helper()
	file, err := backup.Open(path, app.Schemas)
	require.NoError(w, err)
	defer file.Close()
	url, before := pgtest.URL(w.T), w.owner
	restored, err := app.Restore(w.Context(), file, url)
	require.NoError(w, err)
	require.NoError(w, announceCommits(w.Context(), url))
	w.watchDatabase(url)
	w.restartOn(url)
	assert.Equal(w, "session_ended", w.request(before, http.MethodGet, w.url+"/api/v1/cases", "").refusal())
	return fmt.Sprintf("waiting %v, held %d, approvals %d", restored.Waiting, len(restored.Held), restored.Approvals)
}

func TestAnOlderBackupRepeatsNoAmendmentOfAnOpenQuestionOrAnApprovedPlan(t *testing.T) {
	w := newWorld(t, hollowOak, onTemporal)
	w.report(noRaspberries)
	w.enact("approve")
	approved := w.backUp()
	w.enact("confirm")
	w.until("[amended A: Strawberry Almond Cake] [sent B: question] true", func() string { return fmt.Sprint(w.shop.amendments(), w.messages(), w.isQuiet()) })
	asked := w.backUp()
	w.enact(`B answers "YES"`)
	w.awaitInCase([]string{`"state": "settled"`})

	assert.Equal(t, "waiting [B], held 0, approvals 0", w.restore(asked))
	w.enact(`
		B answers "YES"
		expect
		  case 1 settled, 2 untouched
		  A recovered: auto allowed
		  B escalated: owner restored
		  C escalated: owner forbidden
		  D escalated: owner no_swap
		  amended A: Strawberry Almond Cake
		  amended B: Strawberry Rose Cake
		  sent B: question
		  held B C D
		B's page says "We entered this change"
		the case shows restored from a backup
		the owner is offered for B Strawberry Rose Cake
		B says "YES" to that
		the case comes to show "state": "resolved"
		B was written to 1 time`)

	assert.Equal(t, "waiting [], held 0, approvals 1", w.restore(approved))
	w.enact(`
		expect
		  case 1 planned, 4 untouched
		  C planned: owner forbidden
		  D planned: owner no_swap
		  amended A: Strawberry Almond Cake
		  amended B: Strawberry Rose Cake
		  sent B: question
		confirm -> not_approved
		A was written to 1 time
		B was written to 1 time`)
}

func TestAnOlderBackupRepeatsNoAmendmentThatWasAnsweredOrOnItsWay(t *testing.T) {
	w := newWorld(t, hollowOak, onTemporal)
	w.report(noRaspberries)
	w.enact(`
		for A the order system stalls the write
		for B the order system stalls the read
		approve and confirm
		A runs into that`)
	w.until("[sent B: question]", func() string { return fmt.Sprint(w.messages()) })
	w.enact(`B answers "YES"`)
	path := w.backUp()
	w.enact(`
		the order system is mended
		the case comes to show "state": "settled"`)

	assert.Equal(t, "waiting [], held 2, approvals 0", w.restore(path))
	w.enact(`
		expect
		  case 1 settled, 2 untouched
		  A escalated: owner restored
		  B escalated: owner restored
		  C escalated: owner forbidden
		  D escalated: owner no_swap
		  amended A: Strawberry Almond Cake
		  amended B: Strawberry Rose Cake
		  sent B: question
		  held A B C D
		the owner is offered for A Strawberry Almond Cake
		the owner is offered for B Strawberry Rose Cake
		A was written to 1 time
		B was written to 1 time`)
}

func TestAnOlderBackupWritesNothingThatHasSinceBeenTakenBack(t *testing.T) {
	w := newWorld(t, hollowOak, onTemporal)
	w.report(noRaspberries)
	w.enact(`
		for A the order system stalls the read
		approve and confirm
		A runs into that`)
	w.until("[sent B: question]", func() string { return fmt.Sprint(w.messages()) })
	w.awaitInCase([]string{`"asked"`})
	path := w.backUp()
	w.enact(`
		B answers "NO"
		withdraw
		the order system is mended`)

	assert.Equal(t, "waiting [B], held 1, approvals 0", w.restore(path))
	w.enact(`
		B's page says "May we make this change?"
		B's deadline comes
		expect
		  case 1 settled, 2 untouched
		  A escalated: owner restored
		  B escalated: owner restored
		  C escalated: owner forbidden
		  D escalated: owner no_swap
		  sent B: question
		  held A B C D
		A was written to 0 times
		B was written to 0 times`)
}
