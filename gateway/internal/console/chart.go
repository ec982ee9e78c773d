package console

import (
	"fmt"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/text"
)

// A chart is an outlook as SVG paths, in a box of columns by 100 that the page stretches to fit.
type chart struct {
	Ingredient         engine.Name
	Supply, Need, Lack string
	Top, From, To      string // the labels of its axes
	Caption            string
}

// columns also bounds the size of a chart, however many orders it sums.
const columns = 240

func chartOf(o engine.Outlook, say text.Voice) chart {
	supply, need := o.Supply[len(o.Supply)-1], o.Need[len(o.Need)-1]
	from, last := o.Supply[0].At, need.At
	if len(o.Need) == 1 {
		last = supply.At
	}
	span := from.Add(last.Sub(from)*9/8 + time.Hour).Truncate(time.Hour).Sub(from)
	top := totalAt(o.Supply, from.Add(span))
	if need.Quantity.Cmp(top) > 0 {
		top = need.Quantity
	}
	c := chart{Ingredient: o.Ingredient, Top: top.In(o.Unit), From: "now", To: say.When(from.Add(span)), Caption: captionOf(o, say)}

	height := func(q engine.Quantity) float64 {
		if top.IsZero() {
			return 100
		}
		share, _ := strconv.ParseFloat(q.Div(top).String(), 64) // a quantity is always a number
		return 100 - 100*share
	}
	var has, wants, lacks strings.Builder
	for x := 0; x < columns; {
		at := func(x int) (s, n float64) {
			t := from.Add(span / columns * time.Duration(x))
			return height(totalAt(o.Supply, t)), height(totalAt(o.Need, t))
		}
		start := x
		s, n := at(x)
		for x++; x < columns; x++ {
			if nextS, nextN := at(x); nextS != s || nextN != n {
				break
			}
		}
		fmt.Fprintf(&has, "L%d %.1fH%d", start, s, x)
		fmt.Fprintf(&wants, "L%d %.1fH%d", start, n, x)
		if n < s {
			fmt.Fprintf(&lacks, "M%d %.1fH%dV%.1fH%dZ", start, n, x, s, start)
		}
	}
	c.Supply, c.Need, c.Lack = "M"+has.String()[1:], "M"+wants.String()[1:], lacks.String()
	return c
}

func totalAt(totals []engine.Total, t time.Time) engine.Quantity {
	return totals[max(sort.Search(len(totals), func(i int) bool { return totals[i].At.After(t) })-1, 0)].Quantity
}

func captionOf(o engine.Outlook, say text.Voice) string {
	var first time.Time
	var worst engine.Quantity
	for _, need := range o.Need {
		if lack := need.Quantity.Sub(totalAt(o.Supply, need.At)); lack.Cmp(worst) > 0 {
			worst = lack
			if first.IsZero() {
				first = need.At
			}
		}
	}
	if first.IsZero() {
		return "As things are now, supply covers every order."
	}
	return fmt.Sprintf("Short from %s, by up to %s.", say.When(first), worst.In(o.Unit))
}
