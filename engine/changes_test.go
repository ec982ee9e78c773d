package engine_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/engine"
)

func TestEachKindOfChangeSaysWhetherItIsWrittenAndWhomItConcerns(t *testing.T) {
	order := engine.Order{Lines: []engine.Line{{ID: "1", Item: "tart"}}}
	for fixJSON, want := range map[string]struct {
		changes                              int
		concernsCustomer, isWritten, isShown bool
	}{
		`{"line": "1", "recipe": "fig tart"}`:                     {1, true, true, false},
		`{"line": "1", "equipment": "spare"}`:                     {1, false, false, true},
		`{"line": "1", "start": "2027-03-04T08:00:00Z"}`:          {1, false, false, true},
		`{"line": "1", "recipe": "fig tart", "equipment": "hob"}`: {2, true, true, false},
		`{"line": "1", "discount": "10%"}`:                        {0, false, false, false}, // so it never passes for made
	} {
		var fix engine.Fix
		require.NoError(t, json.Unmarshal([]byte(fixJSON), &fix))
		_, isWritten := fix.Edit()
		assert.Len(t, fix.Changes(), want.changes, fixJSON)
		assert.Equal(t, []bool{want.concernsCustomer, want.isWritten, want.isShown}, []bool{fix.ConcernsCustomer(), isWritten, fix.IsShownBy(order)}, fixJSON)
	}
}

func TestAFixOfNoKnownKindIsNeitherServedNorPermitted(t *testing.T) {
	k := bakery()
	k.prefer("A", allow("plums", "figs"))
	plan := k.plan(t)
	attempt := authorized(plan.ID, plan.Orders[0])
	require.Equal(t, engine.Auto, attempt.Proposal.Verdict)
	attempt.Proposal.Fixes = []engine.Fix{{Line: "1"}}

	list, err := k.Check(attempt)
	require.NoError(t, err)
	assert.Equal(t, engine.SaysUnknownKindOfFix, list.Checks[4].Found.Code)
	assert.False(t, list.Checks[4].Passed)
	assert.False(t, list.Checks[8].Passed)
}

func TestAMessageIsStoredAsItsCodeAndASentenceOfAnEarlierFormatStillReads(t *testing.T) {
	coded := engine.Message{Code: engine.SaysNoSwap, Args: []engine.Message{engine.Literal("plums"), engine.Literal("{tart}")}}
	for stored, want := range map[string]engine.Message{
		`{"code":"no_swap","args":["plums","{tart}"]}`: coded,
		`"The customer wants no swaps."`:               engine.Literal("The customer wants no swaps."),
	} {
		var read engine.Message
		require.NoError(t, json.Unmarshal([]byte(stored), &read))
		assert.Equal(t, want, read)
		written, err := json.Marshal(read)
		require.NoError(t, err)
		assert.JSONEq(t, stored, string(written))
	}
}

// An approval names a plan by its id, so a plan that is on offer during an upgrade must keep it.
func TestThePlanIDOfAFixIsTheOneThatTheReleaseGave(t *testing.T) {
	k := bakery()
	k.prefer("A", allow("plums", "figs"))
	assert.EqualValues(t, "0be138b4d1a3c12aebc550416e76d445", k.plan(t).ID)
}
