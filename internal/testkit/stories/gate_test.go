package stories_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases/view"
	"github.com/promisepatch/promisepatch/internal/kitchen/edit/imports"
	"github.com/promisepatch/promisepatch/internal/kitchen/edit/merge"
	"github.com/promisepatch/promisepatch/internal/kitchen/edit/records"
	"github.com/promisepatch/promisepatch/internal/kitchen/gate"
	"github.com/promisepatch/promisepatch/internal/kitchen/table"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

func (w *world) hiddenRoseSwap() []string {
	return w.edited("swaps.csv", "Rose Cake,yes", "Rose Cake,no")
}

func TestTheGateReplaysACaseAndABlockTakesTheOwnersWord(t *testing.T) {
	w := newWorld(t, hollowOak)
	first := w.report(noRaspberries)
	w.confirm()
	w.expect(whileBThinks...)

	files, before := w.hiddenRoseSwap(), w.dump(w.config.DatabaseURL)
	report := decode[gate.Report](w, w.post(w.owner, "/gate", w.json(uploadOf(files...))))
	after := w.dump(w.config.DatabaseURL)
	after["kitchen"], after["orders"] = before["kitchen"], before["orders"] // a poll notes when it read them
	assert.Equal(t, before, after)
	assert.Equal(t, gate.Block, report.Outcome)
	assert.Equal(t, first.Rules, report.Running)
	require.Len(t, report.Findings, 1)
	assert.Equal(t, report.Changes, report.Findings[0].Changes)
	replayed := report.Findings[0].Consequences[1]
	assert.Equal(t, gate.Consequence{Text: replayed.Text, Case: first.ID, Order: "B", Was: engine.Ask, Now: engine.Auto}, replayed)
	assert.Equal(t, "bad_files", w.post(w.owner, "/gate", w.json(uploadOf(w.edited("swaps.csv", "strawberries", "figs")...))).refusal())

	i := w.upload(files...)
	assert.Equal(t, report, *i.Preview.Gate)
	assert.Equal(t, "blocked", w.post(w.owner, "/imports/"+string(i.ID)+"/switch-on", w.json(imports.Consent{Seen: i.Preview.Seen})).refusal())
	assert.Equal(t, "owner", decode[imports.Import](w, w.switchOn(i, nil)).OverruledBy)
	assert.EqualValues(t, 1, w.sql("SELECT FROM audit WHERE event = 'block_overruled' AND actor = 'owner'"))
	assert.Contains(t, w.changes(), "owner: The gate's BLOCK: overruled (rules "+string(report.Running[:8])+" → "+string(report.New[:8])+")")

	assert.Equal(t, report.Running, get[view.Evidence](w, w.inCase("B")).Rules, "it was planned under the old rules")
	assert.Equal(t, report.New, w.report(`{"facts": [{"kind": "loss", "ingredient": "vanilla", "quantity": "1"}]}`).Rules)
}

func TestAnOverrulingCoversOnlyTheBlockThatWasShown(t *testing.T) {
	w := newWorld(t, hollowOak)
	// A visible swap is automatic for nobody, until somebody allows it.
	i := w.upload(w.edited("swaps.csv", "Rose Cake,yes", "Rose Cake,yes\nBlueberry Danish,blueberries,lemons,,yes")...)
	require.Equal(t, gate.Warn, i.Preview.Gate.Outcome)
	w.save(table.Customers, "", records.Fields{"customer": "Mary"}, records.Fields{"rule": "allow", "ingredient": "blueberries", "substitute": "lemons"})

	consent := imports.Consent{Seen: i.Preview.Seen, Clashes: map[merge.Topic]merge.Side{}, Overrule: true}
	again := decode[imports.Import](w, w.post(w.owner, "/imports/"+string(i.ID)+"/switch-on", w.json(consent)))
	assert.Equal(t, step.ImportPreviewed, again.State)
	assert.True(t, again.Preview.Outdated && again.Preview.IsBlocked())
	assert.Len(t, w.tables()[table.Swaps], 2)
}

func TestABlockedImportInABrowser(t *testing.T) {
	skipIfShort(t, "Chromium")
	w := newWorld(t, hollowOak)
	w.report(noRaspberries)
	files := slices.Concat(
		w.edited("swaps.csv", "Rose Cake,yes", "Rose Cake,no\nRaspberry Lemon Layer,raspberries,lemon curd,Lemon Curd Layer,yes"),
		w.edited("ingredients.csv", "wheat|eggs", "wheat"))
	b := w.browse(phone).asOwner()
	b.open("/imports")
	b.choose(w.file(files[0], []byte(files[1])), w.file(files[2], []byte(files[3])))
	b.see("Order B (Tomas)", "#gate")
	b.see("no longer know of eggs in ladyfingers", "#gate")
	b.look("import-blocked")
	b.tap("I mean the changes that are blocked")
	b.tap("Import it")
	b.see("imported all the same on the word of owner")
}
