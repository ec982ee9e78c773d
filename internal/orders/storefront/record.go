package storefront

import (
	"fmt"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
)

// A Record says what an order's lines are made as, in one text that both the shop's staff and we read:
//
//	Plum Tart (line 315): make as Fig Tart
//
// It names the item too, so a line that becomes another item loses its recipe.
type Record string

func recordOf(lines []engine.Line) Record {
	var entries []string
	for _, line := range lines {
		if line.Recipe != "" {
			entries = append(entries, opening(line)+oneLine(string(line.Recipe)))
		}
	}
	return Record(strings.Join(entries, "\n"))
}

func (r Record) recipeOf(line engine.Line) engine.Name {
	for entry := range strings.Lines(string(r)) {
		if recipe, ok := strings.CutPrefix(oneLine(entry), opening(line)); ok {
			return engine.Name(recipe)
		}
	}
	return ""
}

func opening(line engine.Line) string {
	return strings.TrimLeft(fmt.Sprintf("%s (line %s): make as ", line.Item, line.ID), " ")
}
