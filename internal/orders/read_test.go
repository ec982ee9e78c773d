package orders_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/orders/orderstest"
)

func listed(t *testing.T, entries string) []engine.Order {
	t.Helper()
	return orderstest.List(t, clientOf(t, answering(200, "", `{"orders": [`+entries+`]}`)), time.Time{})
}

// readWith reads a sound order in which fields, coming later, take the place of its own.
func readWith(t *testing.T, fields string) engine.Order {
	t.Helper()
	got := listed(t, orderA[:len(orderA)-1]+", "+fields+"}")
	require.Len(t, got, 1)
	return got[0]
}

func TestNumbersAndStringsReadAlike(t *testing.T) {
	want := engine.Order{
		ID: "90071992547409931", Version: 3, State: engine.Open,
		Customer: engine.Contact{ID: "7", Name: "Zoe"},
		Due:      time.Date(2027, 3, 4, 17, 30, 0, 0, time.UTC),
		Lines:    []engine.Line{{ID: "1", Item: "Tart", Quantity: new(engine.Whole(2))}},
	}
	assert.Equal(t, want, readWith(t, `"order": 90071992547409931, "version": "3", "state": " Open", "total": {"gbp": 4},
		"customer": "Z\u0000oe", "customer_id": 7, "due": "2027-03-04T18:30:00+01:00", "notes": null,
		"lines": [{"line": 1, "item": "Tart", "quantity": 2, "recipe": null}]`))
}

func TestAnUnreadableQuantityIsUnknownOnItsLineAlone(t *testing.T) {
	for _, quantity := range []string{`null`, `""`, `"a few"`, `-1`, `"1,5"`, `true`, `[1]`, `1e999`} {
		lines := readWith(t, `"lines": [{"line": "1", "quantity": `+quantity+`}, {"line": "2", "quantity": 0.5}]`).Lines
		assert.Nil(t, lines[0].Quantity, quantity)
		assert.Equal(t, "0.5", lines[1].Quantity.String(), quantity)
	}
}

func TestAnUnreadableDueIsUnknown(t *testing.T) {
	for _, due := range []string{`null`, `"soon"`, `"2027-03-04"`, `"2027-03-04T18:30:00"`, `1804185000`, `"1970-01-01T00:00:00Z"`, `"9999-12-31T23:00:00-05:00"`} {
		assert.Zero(t, readWith(t, `"due": `+due).Due, due)
	}
}

func TestAnOrderInDoubtStaysOpenWithUnknownQuantities(t *testing.T) {
	for _, fields := range []string{
		`"state": "on-hold"`, `"state": null`, `"version": null`, `"order": null`,
		`"notes": {"allergy": "nuts"}`, `"customer": {"name": "Zoe"}`,
		`"lines": null`, `"lines": "a tart"`, `"lines": [7]`,
		`"lines": [{"line": "1", "quantity": 1, "recipe": {}}]`,
		`"lines": [{"quantity": 1}, {"line": "?1", "quantity": 1}]`,
		`"lines": [{"line": "1", "quantity": 1}, {"line": 1, "quantity": 1}, {"line": "2", "quantity": 1}]`,
	} {
		order, seen := readWith(t, fields), map[engine.LineID]bool{"": true}
		assert.NotEmpty(t, order.ID, fields)
		assert.Equal(t, engine.Open, order.State, fields)
		assert.NotEmpty(t, order.Lines, fields)
		for _, line := range order.Lines {
			assert.Nil(t, line.Quantity, fields)
			assert.False(t, seen[line.ID], fields)
			seen[line.ID] = true
		}
	}
}

func TestOddEntriesDoNotFailTheList(t *testing.T) {
	got := listed(t, orderA+`, null, "what?", {"order": "B", "state": "canceled"}, {"order": "A", "version": 2}`)
	require.Len(t, got, 2)
	assert.EqualValues(t, 2, got[0].Version, "the newer of two copies")
	assert.Contains(t, got[1].ID, "no-id-")
}
