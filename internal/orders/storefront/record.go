package storefront

import (
	"fmt"
	"slices"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
)

// A Record says what an order's lines are made as, in one text that both the shop's staff and we read:
//
//	Plum Tart (line 315): make as Fig Tart
//
// It names the item too, so a line that becomes another item loses its recipe.
type Record string

// with replaces one line's entry. The rest stay, since they may be of a line that has gone out, or staff's own.
func (r Record) with(line engine.Line) Record {
	entries := slices.DeleteFunc(strings.Split(string(r), "\n"), func(entry string) bool {
		return oneLine(entry) == "" || strings.Contains(oneLine(entry), entryPrefix(engine.Line{ID: line.ID}))
	})
	if line.Recipe != "" {
		entries = append(entries, entryPrefix(line)+oneLine(string(line.Recipe)))
	}
	return Record(strings.Join(entries, "\n"))
}

func (r Record) recipeOf(line engine.Line) engine.Name {
	for entry := range strings.Lines(string(r)) {
		if recipe, ok := strings.CutPrefix(oneLine(entry), entryPrefix(line)); ok {
			return engine.Name(recipe)
		}
	}
	return ""
}

func entryPrefix(line engine.Line) string {
	return strings.TrimLeft(fmt.Sprintf("%s (line %s): make as ", line.Item, line.ID), " ")
}
