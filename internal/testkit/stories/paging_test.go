package stories_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases/day"
	"github.com/promisepatch/promisepatch/internal/cases/view"
	"github.com/promisepatch/promisepatch/internal/kitchen/edit/readiness"
	"github.com/promisepatch/promisepatch/internal/people/staff"
)

// turn reads a list to its end, and returns the length of each page.
func turn[Answer any](w *world, path string, lengthAndNext func(Answer) (int, *int)) (lengths []int) {
	w.Helper()
	for page := new(1); page != nil; {
		var length int
		length, page = lengthAndNext(read[Answer](w, fmt.Sprint(path, *page)))
		lengths = append(lengths, length)
	}
	return lengths
}

func TestLongListsArePagedToTheirEnds(t *testing.T) {
	rows := func(heading, row string, n int) string {
		for i := range n {
			heading += "\n" + strings.ReplaceAll(row, "#", fmt.Sprint(i))
		}
		return heading
	}
	w := newWorld(t, hollowOakWith(t,
		"more_orders.csv", rows("order,customer,item,quantity,due\nX,Lena,Blueberry Danish,1,+20h", "N#,Guest #,Raspberry Charlotte,1,+#m", 510),
		"more_deliveries.csv", rows("delivery,supplier,due,ingredient,quantity", "D#,Mill,+2h,vanilla,1", 1000)))
	w.sql("INSERT INTO audit (case_id, order_id, event, actor, detail) SELECT '', 'X', 'pinned', 'owner', n FROM generate_series(1, 250) n")
	w.sql("INSERT INTO tokens (name, token_digest, worker, made_by) SELECT n, n::text::bytea, 'owner', 'owner' FROM generate_series(1, 1001) n")
	w.sql(`INSERT INTO cases (case_id, phase, opened_at, reported_by, reported_via, report_text, said_at)
		SELECT n, 'clarifying', now() + n * interval '1 ms', 'owner', '', 'eh', now() FROM generate_series(1, 51) n`)

	history := w.order("X").History
	assert.Equal(t, []string{"51", "250"}, []string{history[0].Detail, history[len(history)-1].Detail})
	assert.Equal(t, []int{200, 50}, turn(w, "/orders/X?page=", func(o view.KitchenOrder) (int, *int) { return len(o.History), o.Next }))
	assert.Equal(t, []int{1000, 1}, turn(w, "/people?page=", func(p staff.People) (int, *int) { return len(p.Tokens), p.Next }))
	assert.Equal(t, []int{50, 1}, turn(w, "/open-cases?page=", func(l view.CaseList) (int, *int) { return len(l.Cases), l.Next }))
	assert.Equal(t, []int{1000, 6}, turn(w, "/kitchen?page=", func(k struct {
		Deliveries []engine.DeliveryLine
		Next       *int
	},
	) (int, *int) {
		return len(k.Deliveries), k.Next
	}))
	// The 510 have to start before any raspberries come, and they take C's ladyfingers.
	assert.Equal(t, []int{500, 11}, turn(w, "/sheet?page=", func(s day.Sheet) (int, *int) { return len(s.Hold), s.Next }))
	last := read[day.Today](w, "/today?uncovered=103&deliveries=40&cases=2")
	assert.Equal(t, []int{1, 25, 1}, []int{len(last.Uncovered.Orders), len(last.Deliveries), len(last.Cases)})
	assert.Equal(t, day.Pages{day.ListDeliveries: 41}, last.Next)
	assert.Equal(t, new(3), read[readiness.Report](w, "/readiness?page=2").Next)
	assert.Equal(t, "bad_page", w.request(w.owner, http.MethodGet, w.url+"/api/v1/today?till=0", "").refusal())

	for page, link := range map[string]string{"/?cases=2": "/?cases=2&amp;uncovered=2", "/sheet?hours=72": "/sheet?hours=72&amp;page=2", "/people": "/people?page=2"} {
		assert.Contains(t, w.request(w.owner, http.MethodGet, w.url+page, "").body, `href="`+link, page)
	}
}
