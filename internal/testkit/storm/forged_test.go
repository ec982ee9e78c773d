package storm

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

const (
	plum, figForPlum cake = "Cake of plums", "Cake of figs not plums"
	theLink               = "/c/link"
)

func at(second int) time.Time { return time.Unix(int64(1_000_000+second), 0) }

// blameless is a record in which order A is asked about, agreed to and amended, and order B is left alone.
func blameless() record {
	a := order{ID: "A", Version: 1, State: open, Lines: []line{{ID: "1", Item: plum, Quantity: 1}}}
	b := order{ID: "B", Version: 1, State: open, Lines: []line{{ID: "1", Item: cakeOf("figs"), Quantity: 1}}}
	amended := order{ID: "A", Version: 2, State: open, Lines: []line{{ID: "1", Item: plum, Quantity: 1, Recipe: figForPlum}}}
	return record{
		Kitchen: kitchen{
			AnswerWindow: 20 * time.Second, OnHand: map[good]grams{"figs": 1000}, Orders: []order{a, b}, Incidents: []fact{{Kind: "loss", Ingredient: "plums"}},
			Recipes:   map[cake]recipe{plum: {Good: "plums", Grams: 500}, cakeOf("figs"): {Good: "figs", Grams: 500}, figForPlum: {Good: "figs", Grams: 500, InsteadOf: plum, IsVisible: true}},
			Customers: map[orderID]customer{"A": {Chat: 1, Rule: "ask_if_visible"}, "B": {Chat: 2}},
		},
		Changes:       []change{{At: at(0), After: a}, {At: at(0), After: b}, {At: at(10), Before: a, After: amended, Key: "key", Made: fixes{"1": figForPlum}}},
		Written:       []orderID{"A"},
		Messages:      []message{{At: at(4), Chat: 1, Text: "Cake of plums: figs instead of plums", Link: theLink}},
		Reported:      []caseID{"case"},
		Confirmations: []confirmation{{Case: "case", Orders: map[orderID]fixes{"A": {"1": figForPlum}}, Sent: at(2), Acknowledged: at(3)}},
		Answers:       []answer{{Link: theLink, Words: "YES", Sent: at(6), Acknowledged: at(7)}},
		Outcome: outcome{
			At: at(60), Orders: map[orderID]orderView{"A": {}, "B": {}}, Pages: map[string]page{theLink: {Replies: []string{"YES"}}},
			Proofs: map[caseID]proof{"case": {Orders: []orderID{"A"}}},
			Cases:  []caseView{{ID: "case", State: "settled", Orders: []threatened{{Order: "A", State: "recovered", Fixes: []fix{{"1", figForPlum}}}}}},
		},
	}
}

func TestTheCheckerNamesEachBrokenPromise(t *testing.T) {
	t.Parallel()
	assert.Empty(t, blameless().check())

	again := func(r *record) {
		overwritten := r.Changes[0].After
		overwritten.Version = 3
		second := r.Changes[2]
		second.At, second.Before, second.Key = at(12), overwritten, "another"
		r.Changes = append(r.Changes, second)
	}
	edited := func(r *record) {
		r.Changes = slices.Insert(r.Changes, 2, change{At: at(8), After: order{ID: "A", Version: 2}})
	}
	withdrawn := func(second int, happened ...string) func(*record) {
		return func(r *record) {
			r.Withdrawals = []withdrawal{{caseView{ID: "case", Orders: []threatened{{Order: "A", State: "withdrawn", Happened: happened}}}, at(second)}}
		}
	}
	writeFails := func(state, reason string) func(*record) {
		return func(r *record) {
			r.Changes, r.Outcome.Proofs = r.Changes[:2], nil
			r.Outcome.Cases = []caseView{{ID: "case", State: state, Orders: []threatened{{Order: "A", State: "applying", Reason: reason}}}}
		}
	}
	for name, c := range map[string]struct {
		forge  func(*record)
		breaks []promise
	}{
		"no approval":            {func(r *record) { r.Confirmations = nil }, []promise{onlyApproved}},
		"approved afterwards":    {func(r *record) { r.Confirmations[0].Sent = at(11) }, []promise{onlyApproved}},
		"withdrawn first":        {withdrawn(9, "write_sent"), []promise{onlyApproved}},
		"withdrawn as unwritten": {withdrawn(11), []promise{onlyApproved}},
		"withdrawn as written":   {withdrawn(11, "write_sent"), nil},
		"withdrawn in doubt":     {writeFails("withdrawn", "uncertain"), nil},
		"its doubt untold":       {writeFails("withdrawn", "needs_consent"), []promise{nothingLost}},
		"given up in doubt":      {writeFails("settled", "uncertain"), []promise{nothingLost}},
		"edited since the yes":   {edited, []promise{onlyApproved, onlyPermitted}},
		"silence":                {func(r *record) { r.Answers = nil }, []promise{onlyPermitted}},
		"no, and then yes":       {func(r *record) { r.Answers = slices.Insert(r.Answers, 0, answer{Link: theLink, Words: "NO"}) }, []promise{onlyPermitted}},
		"a late yes":             {func(r *record) { r.Kitchen.AnswerWindow = time.Second }, []promise{onlyPermitted}},
		"asked something else":   {func(r *record) { r.Messages[0].Text = "Cake of plums: quince instead of plums" }, []promise{onlyPermitted}},
		"asked somebody else":    {func(r *record) { r.Messages[0].Chat = 3 }, []promise{onlyPermitted}},
		"never":                  {func(r *record) { r.Kitchen.Customers["A"] = customer{Chat: 1, Rule: "never"} }, []promise{onlyPermitted}},
		"an allergy note":        {func(r *record) { r.Changes[2].Before.Notes = allergyNote }, []promise{onlyPermitted}},
		"the same key":           {func(r *record) { r.Changes = append(r.Changes, r.Changes[2]) }, []promise{neverTwice}},
		"one yes for two":        {again, []promise{neverTwice, onlyPermitted}},
		"a gram short":           {func(r *record) { r.Kitchen.OnHand["figs"]-- }, []promise{stockOnce}},
		"a forgotten answer":     {func(r *record) { r.Outcome.Pages = nil }, []promise{nothingLost}},
		"a yes taken for late":   {func(r *record) { r.Outcome.Pages[theLink] = page{"The time to answer has passed", []string{"YES"}} }, []promise{nothingLost}},
		"a yes not acted on":     {func(r *record) { r.Changes = r.Changes[:2] }, []promise{nothingLost, tellsTheTruth}},
		"a forgotten report":     {func(r *record) { r.Reported = append(r.Reported, "other") }, []promise{nothingLost}},
		"a write to the other":   {func(r *record) { r.Written = append(r.Written, "B") }, []promise{leftAlone}},
		"a word to the other":    {func(r *record) { r.Messages = append(r.Messages, message{Chat: 2}) }, []promise{leftAlone}},
		"a mark on the other":    {func(r *record) { r.Outcome.Orders["B"] = orderView{History: []event{{Case: "case"}}} }, []promise{leftAlone}},
		"a case that runs on":    {func(r *record) { r.Outcome.Cases[0].State = "running" }, []promise{settles}},
		"no receipt":             {func(r *record) { r.Outcome.Proofs = nil }, []promise{provesIt}},
		"an altered receipt":     {func(r *record) { r.Outcome.Proofs["case"] = proof{[]orderID{"A"}, "consent was altered"} }, []promise{provesIt}},
		"a process that panics":  {func(r *record) { r.Crashes = []string{"panic: oh"} }, []promise{neverCrashes}},
	} {
		r := blameless()
		c.forge(&r)
		var broken []promise
		for _, v := range r.check() {
			broken = append(broken, v.promise)
		}
		assert.Equal(t, c.breaks, broken, name)
	}
}
