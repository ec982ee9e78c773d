package stories_test

import (
	"cmp"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/app"
	"github.com/promisepatch/promisepatch/internal/app/stack/postgres"
	"github.com/promisepatch/promisepatch/internal/cases/view"
	"github.com/promisepatch/promisepatch/internal/kitchen/edit/records"
	"github.com/promisepatch/promisepatch/internal/kitchen/files"
	"github.com/promisepatch/promisepatch/internal/kitchen/table"
	"github.com/promisepatch/promisepatch/internal/people/privacy"
)

// dump returns every row of every table of a database, as text.
func (w *world) dump(url string) map[string]string {
	conn, err := pgx.Connect(w.Context(), url)
	require.NoError(w, err)
	defer conn.Close(w.Context())
	rows, _ := conn.Query(w.Context(), "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
	tables, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(w, err)
	all := map[string]string{}
	for _, table := range tables {
		var text string
		require.NoError(w, conn.QueryRow(w.Context(), "SELECT coalesce(string_agg(t::text, E'\\n' ORDER BY t), '') FROM (SELECT x::text AS t FROM "+table+" x) y").Scan(&text))
		all[table] = text
	}
	return all
}

func TestACustomerIsExportedAndErasedAndTheAuditStays(t *testing.T) {
	given := hollowOakWith(t, "customers.csv", customersWith("424242424"))
	w := newWorld(t, given, func(c *app.Config) {
		c.Orders, c.Kitchen = app.OrderSystem{}, func(now time.Time) (files.Loaded, error) { return files.Load(given, now) }
	})
	w.change(table.Orders, w.card(table.Orders, "B"), func(c *records.Record) { c.Fields["notes"] = "ring twice" })
	w.bringIn(w.upload(w.edited("preferences.csv", "Tomas,,ask_if_visible", "Tomas,,exclude,lupin,\nTomas,,ask_if_visible")...))
	w.report(noRaspberries)
	w.steer(w.inCase("B")+"/hand-over", "{}", "") // so that a plan differs from another
	w.steer(w.inCase("B")+"/hand-over", `{"undo": true}`, "")
	w.confirm()
	w.delivery("B", "question; telegram sent")
	w.say(424242424, "my number has changed")
	w.answer("B", "it is for my granny")
	w.answer("B", "YES")
	w.states("A recovered: auto allowed / B recovered: ask needs_consent" + cAndD)
	secrets := []string{"Tomas", tomasMail, "960102", "424242424", "ring twice", "lupin", "granny", "my number"}

	key := w.search(table.Customers, "tomas").Key
	dossier := w.request(w.owner, http.MethodGet, w.url+"/api/v1/personal-data?customer="+key, "").body
	for _, secret := range secrets {
		assert.Contains(t, dossier, secret)
	}
	assert.NotRegexp(t, "Priya|Lena|/c/", dossier)
	assert.Equal(t, "Tomas", read[privacy.Dossier](w, "/personal-data?order=B").Name)

	erase := func() string { return w.post(w.owner, "/personal-data/erase", `{"order": "B"}`).refusal() }
	assert.Equal(t, "order_open", erase())
	w.change(table.Orders, w.card(table.Orders, "B"), func(c *records.Record) { c.Fields["state"] = "fulfilled" })
	before := w.dump(w.config.DatabaseURL)
	require.Empty(t, erase())

	book, err := postgres.Sibling(t.Context(), w.config.DatabaseURL, "orders")
	require.NoError(t, err)
	after := w.dump(w.config.DatabaseURL)
	for _, tables := range []map[string]string{after, w.dump(book)} {
		for table, text := range tables {
			for _, secret := range secrets {
				assert.NotContains(t, strings.ToLower(text), strings.ToLower(secret), table)
			}
		}
		assert.Contains(t, tables["orders"], "Priya")
	}
	for _, ledger := range []string{"audit", "checklists", "approvals"} {
		assert.Subset(t, strings.Split(after[ledger], "\n"), strings.Split(before[ledger], "\n"))
	}
	evidence := get[view.Evidence](w, w.inCase("B"))
	assert.Equal(t, []string{"[erased]", "[erased]", "YES"}, []string{evidence.Customer, evidence.Replies[0].Words, evidence.Replies[1].Words})
}

func TestAnErasureThatLosesARaceAfterTheBookIsErasedStillFindsItsCustomer(t *testing.T) {
	w := newWorld(t, hollowOak, withOwnBook)
	for _, subject := range []privacy.Subject{{Order: "B"}, {Customer: w.search(table.Customers, "priya").Key}} {
		w.change(table.Orders, w.card(table.Orders, cmp.Or(string(subject.Order), "A")), func(c *records.Record) { c.Fields["state"] = "fulfilled" })
		// The commit fails until the book's erased order, which waits for it, has been read into our copy.
		w.sql(`CREATE FUNCTION lose() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
				WHILE NOT EXISTS (SELECT FROM pg_locks WHERE pg_backend_pid() = ANY (pg_blocking_pids(pid))) LOOP PERFORM pg_sleep(0.01); END LOOP;
				RAISE serialization_failure;
			END $$;
			CREATE CONSTRAINT TRIGGER lose AFTER UPDATE ON orders INITIALLY DEFERRED FOR EACH ROW
				WHEN (NEW.erased AND OLD.contact->>'name' <> '') EXECUTE FUNCTION lose()`)
		require.Empty(t, w.post(w.owner, "/personal-data/erase", w.json(subject)).refusal())
		w.sql("DROP FUNCTION lose CASCADE")
	}
	assert.NotRegexp(t, "Tomas|Priya", w.dump(w.config.DatabaseURL)["customers"])
	assert.EqualValues(t, 2, w.sql("SELECT FROM orders WHERE erased"))
}

func TestWhatWasErasedIsNotReadAgainFromAnOutsideSystem(t *testing.T) {
	w := newWorld(t, hollowOak)
	w.edit("B", "state", "fulfilled")
	require.Empty(t, w.post(w.owner, "/personal-data/erase", `{"order": "B"}`).refusal())
	w.edit("B", "notes", "it was lovely")
	assert.NotRegexp(t, "Tomas|lovely", w.dump(w.config.DatabaseURL)["orders"])
	w.edit("B", "state", "open")
	assert.Contains(t, w.dump(w.config.DatabaseURL)["orders"], "Tomas", "an open order needs its customer")
}

func TestNobodyElseIsExportedOrErased(t *testing.T) {
	w := newWorld(t, hollowOak, withOwnBook)
	w.save(table.Customers, "", records.Fields{"customer": "Mary", "phone": "555 0100"}, records.Fields{"rule": "exclude", "ingredient": "lupin"})
	peter := w.save(table.Orders, "", records.Fields{"customer": "Peter", "phone": "555 0100", "due": "+30h", "state": "cancelled"}, records.Fields{"item": "Blueberry Danish", "quantity": "1"})
	first := w.save(table.Customers, "", records.Fields{"customer": "Sam", "id": "S1", "email": "one@example.com"})
	w.save(table.Customers, "", records.Fields{"customer": "Sam", "id": "S2", "email": "two@example.com"})
	renamed := w.save(table.Customers, "", records.Fields{"customer": "Old Name", "email": "three@example.com"})
	w.change(table.Customers, renamed, func(c *records.Record) { c.Fields["customer"] = "New Name" })

	export := func(query string) string { return w.json(read[privacy.Dossier](w, "/personal-data?"+query)) }
	assert.NotRegexp(t, "Mary|lupin", export("order="+peter.Key))
	assert.NotContains(t, export("customer="+w.search(table.Customers, "mary").Key), "Peter")
	assert.NotContains(t, export("customer="+first.Key), "two@")
	for _, subject := range []privacy.Subject{{Order: engine.OrderID(peter.Key)}, {Customer: first.Key}, {Customer: renamed.Key}} {
		require.Empty(t, w.post(w.owner, "/personal-data/erase", w.json(subject)).refusal())
	}
	assert.Equal(t, []string{"owner: Sam: added (id S2; email two@example.com)", "owner: Mary (exclude lupin): added", "owner: Mary: added (phone 555 0100)"}, w.changes())
	assert.Len(t, w.search(table.Customers, "mary").Rows, 1)
}

func TestAnErasureListsTheOrdersThatMayAlsoBeTheirs(t *testing.T) {
	w := newWorld(t, hollowOak, withOwnBook)
	order := func(id, name, phone string) {
		w.save(table.Orders, "", records.Fields{"order": id, "customer": name, "phone": phone, "due": "+30h", "state": "cancelled"}, records.Fields{"item": "Blueberry Danish", "quantity": "1"})
	}
	order("1", "Ana Reed", "+44 1632 960999")
	order("2", "Ana M Reed", "01632 960999")
	order("3", "Ana Reed", "")
	order("4", "Bob Stone", "01632 960999")
	order("5", "Cy Dunn", "")

	dossier := read[privacy.Dossier](w, "/personal-data?order=1")
	assert.Len(t, dossier.Orders, 2)
	assert.Equal(t, []engine.OrderID{"3", "4"}, dossier.MayBeTheirs)
	for range 2 {
		left := decode[privacy.Leftovers](w, w.post(w.owner.with("Idempotency-Key", "once"), "/personal-data/erase", `{"order": "1"}`))
		assert.Equal(t, dossier.Leftovers, left)
	}
	assert.EqualValues(t, 2, w.sql("SELECT FROM orders WHERE erased AND order_id IN ('1', '2')"))
	assert.EqualValues(t, 2, w.sql("SELECT FROM orders WHERE erased"))
	assert.Equal(t, http.StatusNoContent, w.post(w.owner, "/personal-data/erase", `{"order": "5"}`).status)

	order("6", "Lena", "01632 960998")
	assert.Equal(t, []engine.OrderID{"D"}, read[privacy.Dossier](w, "/personal-data?order=6").MayBeTheirs, "it may be the Lena on record, with a new number")
}
