package stories_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/cases/day"
	"github.com/promisepatch/promisepatch/internal/cases/view"
)

// The times are logged, not asserted, since machines differ. What keeps the pages quick is that they stay small.
func TestWithTenThousandOrdersThePagesStaySmallAndCanBeSearched(t *testing.T) {
	skipIfShort(t, "a huge kitchen")
	var orders strings.Builder
	orders.WriteString("order,customer,item,quantity,due\n")
	for i := range 10_000 {
		item := "Blueberry Danish"
		if i%10 == 0 {
			item = "Raspberry Lemon Layer"
		}
		fmt.Fprintf(&orders, "N%05d,Customer %d,%s,0.1,+%dm\n", i, i, item, 1000+i)
	}
	w := newWorld(t, overlay(t, hollowOak, fstest.MapFS{
		"orders.csv":     {Data: []byte(orders.String())},
		"production.csv": {Data: []byte("order,line\n")},
		"deliveries.csv": {Data: []byte("delivery,supplier,due,ingredient,quantity\nVP-1,Valley Produce,+1h,raspberries,200\n")},
	}))
	w.report(`{"facts": [{"kind": "delivery", "delivery": "VP-1", "received": {"raspberries": "0"}}]}`)
	w.confirm()
	inCase := "/cases/" + w.current.id

	for _, page := range []struct{ path, shows string }{
		{"/", "10,000 jobs"},
		{"/?page=400", "order N09999"},
		{"/?q=customer+4321", "order N04321"},
		{inCase, "998 need the owner"},
		{inCase + "?page=40", "order N09990"},
		{inCase + "?q=n0432", "Customer 4320"},
		{"/desk", "998 to decide"},
	} {
		var took []time.Duration
		var answer response
		for range 5 {
			began := time.Now()
			answer = w.request(w.owner, http.MethodGet, w.url+page.path, "")
			took = append(took, time.Since(began))
		}
		slices.Sort(took)
		t.Logf("%s: median %v, %d kB", strings.Replace(page.path, w.current.id, "ID", 1), took[2].Round(time.Millisecond), len(answer.body)/1000)
		require.Equal(t, http.StatusOK, answer.status)
		assert.Contains(t, strings.ReplaceAll(answer.body, "</span>", ""), page.shows)
		assert.Less(t, len(answer.body), 60_000, page.path)
	}
	assert.Len(t, get[day.Today](w, "/today?q=LEMON").Production.Tasks, 1000)
	assert.Len(t, get[view.Case](w, inCase+"?q=lemon%20customer%209990").Orders, 1)
	assert.Equal(t, 998, get[view.Picture](w, inCase+"/picture").Causes[0].Recipes[0].Bunches[0].Count)
}
