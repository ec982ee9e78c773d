package imports

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/edit/merge"
	"github.com/promisepatch/promisepatch/internal/kitchen/files"
	"github.com/promisepatch/promisepatch/internal/kitchen/gate"
	"github.com/promisepatch/promisepatch/internal/kitchen/table"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

func TestOnlyTheMergedPartsOfAnOrderAreTaken(t *testing.T) {
	here := engine.Order{ID: "1", Customer: engine.Contact{Name: "Ada"}, Due: time.Unix(1, 0), Notes: "nut allergy", Lines: []engine.Line{{ID: "1", Item: "Tart"}}}
	file := engine.Order{
		ID: "1", Customer: engine.Contact{ID: "C2", Name: "Bo", Email: "bo@example.com", Phone: "123"}, Due: time.Unix(2, 0),
		Lines: []engine.Line{{ID: "1", Item: "Pie", Recipe: "Fig Pie"}},
	}
	assert.Equal(t, engine.Order{ID: "1", Customer: file.Customer, Due: here.Due, Notes: here.Notes, Lines: []engine.Line{{ID: "1", Item: "Pie"}}},
		withParts(here, file, []table.Part{table.Who, table.Lines}))
	assert.Equal(t, engine.Order{ID: "1", Customer: here.Customer, Due: file.Due, Lines: here.Lines},
		withParts(here, file, []table.Part{table.When, table.Notes}))
}

func TestConsentMustAnswerAllThatThePreviewAsks(t *testing.T) {
	p := Preview{Seen: "abc", Gate: &gate.Report{Outcome: gate.Block}, Topics: []TopicPreview{{Topic: merge.Stock, Clashes: Differences{Count: 1}}}}
	settled := map[merge.Topic]merge.Side{merge.Stock: merge.Kitchen}
	for field, consent := range map[string]Consent{
		"seen":          {Seen: "older", Clashes: settled, Overrule: true},
		"clashes.stock": {Seen: "abc", Overrule: true},
		"overrule":      {Seen: "abc", Clashes: settled},
	} {
		refusal, ok := errors.AsType[*problem.Error](p.check(consent))
		require.True(t, ok, field)
		assert.Equal(t, field, refusal.Field)
	}
	assert.NoError(t, p.check(Consent{Seen: "abc", Clashes: settled, Overrule: true}))
}

func TestAnUploadKeepsOnlyTheNamesOfItsFiles(t *testing.T) {
	names, err := checkFiles([]files.File{{Name: `C:\Users\ada\orders.csv`}, {Name: "week/swaps.csv"}})
	require.NoError(t, err)
	assert.Equal(t, []string{"orders.csv", "swaps.csv"}, names)

	_, err = checkFiles(make([]files.File, MostFiles+1))
	assert.ErrorIs(t, err, ErrTooLarge)
}
