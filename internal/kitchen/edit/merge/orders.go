package merge

import (
	"slices"
	"strings"

	"github.com/promisepatch/promisepatch/internal/kitchen/files"
)

// A Part is as much of an order as is taken or kept whole, so that a note that was typed in outlives
// a new quantity from the shop.
type Part int

// The parts of an order.
const (
	Who Part = iota
	When
	Notes
	Lines
)

var partColumns = [...][]string{
	Who: {"customer", "email", "phone", "customer_id"}, When: {"due"}, Notes: {"notes"},
	Lines: {"line", "item", "quantity", "sku"}, // not made_as, which only a case changes
}

func partsOfOrder(rows []files.Row) (texts []string) {
	for part, columns := range partColumns {
		var each []string
		for _, r := range rows {
			cells := make([]string, len(columns))
			for i, column := range columns {
				cells[i] = files.Orders.Cell(r, column)
			}
			if each = append(each, strings.Join(cells, "\x1f")); Part(part) != Lines {
				break
			}
		}
		slices.Sort(each)
		texts = append(texts, strings.Join(each, "\x1e"))
	}
	return texts
}

func (m *merging) order(here, file []files.Row, ours, theirs []string, base parts) []files.Row {
	merged := here
	for part := Who; part <= Lines; part++ {
		if ours[part] == theirs[part] {
			continue
		}
		c := changeOf(m.table, here, withPart(here, file, part), m.Zone)
		if c.Part = part; m.settle(c, !base.has(int(part), ours[part]), !base.has(int(part), theirs[part])) == File {
			merged = withPart(merged, file, part)
		}
	}
	return merged
}

// withPart returns an order's rows with one part taken from another's.
func withPart(rows, from []files.Row, part Part) []files.Row {
	columns := partColumns[part]
	if part == Lines {
		rows, from, columns = from, rows, slices.Concat(partColumns[:Lines]...)
	}
	rows = slices.Clone(rows)
	for i := range rows {
		for _, column := range columns {
			rows[i] = files.Orders.With(rows[i], column, files.Orders.Cell(from[0], column))
		}
	}
	return rows
}
