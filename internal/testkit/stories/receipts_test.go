package stories_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/app/build"
	"github.com/promisepatch/promisepatch/internal/cases/receipt"
)

// verify checks what an address gives as a stranger would, with the key that anybody can have.
func (w *world) verify(who caller, path string) (receipt.File, receipt.Report) {
	w.Helper()
	key, err := receipt.ParseKey([]byte(w.request(nil, http.MethodGet, w.url+"/api/v1/receipts/key", "").body))
	require.NoError(w, err)
	answer := w.request(who, http.MethodGet, w.url+path, "")
	file := decode[receipt.File](w, answer)
	report, err := receipt.Verify([]byte(answer.body), key)
	require.NoError(w, err)
	return file, report
}

func (w *world) receiptsPath() string { return "/api/v1/cases/" + w.current.id + "/receipts" }

func (w *world) receipts() (all []receipt.Receipt) {
	w.Helper()
	file, report := w.verify(service, w.receiptsPath())
	require.Empty(w, report.Altered)
	for _, signed := range file.Receipts {
		r, err := signed.Receipt.Read()
		require.NoError(w, err)
		all = append(all, r)
	}
	return all
}

// auditReceipts holds for every story: each case verifies, and has a receipt for each recovered attempt and for no other.
func (w *world) auditReceipts() {
	w.Helper()
	for _, c := range w.cases {
		_, report := w.verify(service, "/api/v1/cases/"+c.id+"/receipts")
		assert.Empty(w, report.Altered)
	}
	assert.Zero(w, w.sql(`SELECT FROM attempts a LEFT JOIN receipts r USING (attempt_id)
		WHERE (a.state = 'recovered') <> coalesce(r.document -> 'checks' ->> 'outcome' = 'PROCEED', false)`))
}

// recoverBoth ends with A changed on its preference, and B on a yes that came after other words.
func (w *world) recoverBoth() {
	w.edit("B", "notes", "ring <b>twice</b>")
	w.report(noRaspberries)
	w.confirm()
	w.states(whileBThinksInShort)
	w.answer("B", "it is for my granny")
	w.answer("B", "Yes")
	w.states("A recovered: auto allowed / B recovered: ask needs_consent" + cAndD)
}

func TestAReceiptSaysWhatWasDoneAndOutlivesAnErasure(t *testing.T) {
	w := newWorld(t, hollowOak)
	w.recoverBoth()
	all := w.receipts()
	require.Len(t, all, 2)
	a, b := all[0], all[1]
	assert.Equal(t, receipt.Consent{Basis: receipt.ByPreference}, a.Consent)
	assert.Equal(t, "Delivery VP-1 brought 0 kg of raspberries, 6 kg of strawberries.", b.Facts[0].InWords)
	assert.Equal(t, []string{string(w.current.plan), "owner", "link", "Yes", build.Commit()},
		[]string{string(b.Plan.ID), b.Approval.By, string(b.Consent.Basis), b.Consent.Answer, b.Build})
	assert.Equal(t, []string{"2", "Raspberry Rose Cake", "3", "Strawberry Rose Cake"},
		[]string{b.Before.Version, string(b.Before.Lines[0].MadeAs), b.After.Version, string(b.After.Lines[0].MadeAs)})
	for i, check := range b.Checks.Checks {
		assert.True(t, check.Passed && check.Number == i+1, check)
	}

	const personal = "Tomas|twice|granny"
	own, report := w.verify(service, w.receiptsPath()+"?order=B")
	assert.Equal(t, []int{1, 2, 0}, []int{report.Receipts, report.Total, len(report.Altered)})
	words := own.Receipts[0].Personal
	assert.Equal(t, []string{"Tomas", "ring <b>twice</b>", "it is for my granny"}, []string{words[b.After.Customer].Words, words[b.Before.Notes].Words, words[b.Consent.Said[0].Words].Words})
	assert.Contains(t, words[b.Consent.Sent[0].Words].Words, "strawberries")
	assert.NotRegexp(t, "Priya|/c/", w.json(own))
	assert.NotRegexp(t, personal, string(own.Receipts[0].Receipt))
	for query, refusal := range map[string]string{"?order=E": "not_in_case", "?order=%00": "unreadable_text", "?page=2": "no_such_page"} {
		assert.Equal(t, refusal, w.request(service, http.MethodGet, w.url+w.receiptsPath()+query, "").refusal())
	}

	w.edit("B", "state", "fulfilled")
	for range 2 {
		require.Empty(t, w.post(w.owner, "/personal-data/erase", `{"order": "B"}`).refusal())
	}
	file, report := w.verify(service, w.receiptsPath())
	assert.Empty(t, report.Altered)
	require.Len(t, report.Erased, 1)
	assert.Subset(t, report.Erased[0].Labels, []string{"customer", "message", "notes", "reply"})
	assert.NotRegexp(t, personal, w.json(file))
	assert.Contains(t, w.json(file), "Priya")
	assert.Equal(t, own.Receipts[0].Signature, file.Receipts[1].Signature)
	assert.Contains(t, w.pageText("/cases/"+w.current.id+"/receipts?order=B"), "For [erased].")
}

func TestWhatASuperuserAltersShowsInTheNextDownload(t *testing.T) {
	w := newWorld(t, hollowOak)
	w.recoverBoth()
	w.sql("SET session_replication_role = replica") // no trigger fires, and no foreign key is checked
	tables := []string{"audit", "strands", "receipts", "receipt_words"}
	for _, table := range tables {
		w.sql(fmt.Sprintf("CREATE TEMP TABLE true_%s AS TABLE %[1]s", table))
	}
	// A's strand is reserved, checked, write_sent, amended.
	const ofA, rechain = " order_id = 'A' AND case_id <> ''", `DELETE FROM audit WHERE order_id = 'A'; DELETE FROM strands WHERE order_id = 'A';
		SET session_replication_role = origin;
		INSERT INTO audit (at, case_id, order_id, event, actor, detail)
		SELECT at, case_id, order_id, event, 'Mallory', detail FROM true_audit WHERE order_id = 'A' ORDER BY entry_no;
		SET session_replication_role = replica`
	for statement, wanted := range map[string]string{
		"UPDATE audit SET actor = 'Mallory' WHERE event = 'approved'":                                                                                       `^\[the case: audit entry \d \(approved\) was altered]$`,
		"UPDATE audit SET at = at - interval '1 microsecond' WHERE position = 2 AND" + ofA:                                                                  `^\[order A: audit entry 2 \(checked\) was altered]$`,
		"DELETE FROM audit WHERE position = 3 AND" + ofA:                                                                                                    `^\[order A: audit entry 3 is missing]$`,
		"DELETE FROM audit WHERE order_id = 'C'":                                                                                                            `^\[order C: audit entry 1 is missing]$`,
		"DELETE FROM audit WHERE order_id = 'A'; DELETE FROM strands WHERE order_id = 'A'":                                                                  `^\[order A: audit entry 4 is missing]$`,
		"DELETE FROM receipts WHERE order_id = 'A'":                                                                                                         `^\[order A: the receipt for audit entry 4 \(amended\) is missing]$`,
		`UPDATE receipts SET document = replace(document::text, '"Yes"', '"No"')::json`:                                                                     `^\[order B: consent was altered]$`,
		`UPDATE receipt_words SET personal = replace(personal::text, 'granny', 'dog')::jsonb`:                                                               `^\[order B: personal reply was altered]$`,
		"UPDATE receipt_words SET personal = personal - 'notes'":                                                                                            `^\[order B: personal notes is missing]$`,
		"UPDATE receipts r SET document = a.document, seal = a.seal FROM true_receipts a WHERE a.order_id = 'A'; DELETE FROM receipts WHERE order_id = 'A'": `order B: receipt belongs to another`,
		rechain: `^\[order A: audit is not the one that the receipt was signed on]$`,
	} {
		w.sql(statement)
		_, report := w.verify(service, w.receiptsPath())
		assert.Regexp(t, wanted, fmt.Sprint(report.Altered), statement)
		shown := w.pageText("/cases/" + w.current.id + "/receipts")
		assert.Contains(t, shown, "not as they were signed")
		assert.NotContains(t, shown, "Receipt for a change")
		for _, table := range tables {
			w.sql(fmt.Sprintf("DELETE FROM %s; INSERT INTO %[1]s OVERRIDING SYSTEM VALUE TABLE true_%[1]s", table))
		}
	}
	assert.Len(t, w.receipts(), 2)
}

func TestReceiptsAreReadAndPrintedInABrowser(t *testing.T) {
	skipIfShort(t, "Chromium")
	w := newWorld(t, hollowOak)
	w.recoverBoth()
	b, inCase := w.browse(desktop).asOwner(), "/cases/"+w.current.id
	b.open(inCase)
	b.see("2 changes have signed receipts")
	b.tap("View and print")
	b.see("Receipt for a change to order A")
	b.see("The customer answered Yes through their own link")
	b.look("receipts")
	pdf, err := chromedp.Call(b.ctx, page.PrintToPDF, page.PrintToPDFParams{})
	require.NoError(t, err)
	assert.Equal(t, 2, strings.Count(string(pdf.Data), "/Type /Page\n"), "a sheet for each")
	if *screenshots != "" {
		require.NoError(t, os.WriteFile(filepath.Join(*screenshots, "receipts.pdf"), pdf.Data, 0o644))
	}

	b.screen = phone
	b.do(chromedp.EmulateViewport(b.width, b.height))
	b.open(w.inCase("B"))
	b.tap("View and print")
	b.see("Receipt for a change to order B")
	b.see("ring <b>twice</b>")
	b.look("receipt")
	_, err = chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	require.NoError(t, err)
	assert.NotRegexp(t, "Priya|Download|Today", b.text())

	for query, count := range map[string]int{"": 2, "?order=B": 1} {
		download := inCase + "/receipts.json" + query
		assert.Contains(t, w.pageText(inCase+"/receipts"+query), `href="`+download+`"`)
		_, report := w.verify(w.owner, download)
		assert.Equal(t, []int{count, 0}, []int{report.Receipts, len(report.Altered)})
	}
}
