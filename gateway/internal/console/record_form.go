package console

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/edit/records"
)

// A recordPage is the form of one record.
type recordPage struct {
	stationery
	Card      records.Card
	Kind      records.Kind
	MayChange bool
	lists     map[list][]option
	zone      *time.Location
}

func excludableIn(k engine.Kitchen) []option {
	all := optionsOf(engine.KnownAllergens()...)
	for _, g := range goodsOf(k) {
		if !slices.Contains(all, option{g.Value, g.Value}) {
			all = append(all, optionsOf(g.Value)...)
		}
	}
	return all
}

func listsOf(k engine.Kitchen) map[list][]option {
	lists := map[list][]option{goods: goodsOf(k), recipesOrAll: {{string(engine.AnyRecipe), "Every recipe"}}}
	isPart := map[engine.Name]bool{}
	for _, r := range k.Recipes {
		lists[recipes] = append(lists[recipes], optionsOf(r.Name)...)
		for _, line := range r.Lines {
			isPart[line.Name] = true
		}
	}
	slices.SortFunc(lists[recipes], func(a, b option) int { return cmp.Compare(engine.Fold(a.Value), engine.Fold(b.Value)) })
	var parts []option
	for _, r := range lists[recipes] {
		if isPart[engine.Name(r.Value)] {
			parts = append(parts, r)
		} else {
			lists[sold] = append(lists[sold], r)
		}
	}
	lists[sold], lists[recipesOrAll] = append(lists[sold], parts...), append(lists[recipesOrAll], lists[recipes]...)
	lists[excludable] = append(excludableIn(k), optionsOf(k.Diets()...)...)
	for _, r := range lists[sold] { // any recipe may become a part of another
		if !slices.ContainsFunc(lists[goods], func(g option) bool { return g.Value == r.Value }) {
			lists[goods] = append(lists[goods], r)
		}
	}
	for _, m := range k.Machines {
		lists[machines] = append(lists[machines], optionsOf(m.Name)...)
	}
	maps.Copy(lists, fixedLists)
	return lists
}

func (p recordPage) controls(f form, blanks []blank, prefix string, cells records.Fields) (all []field) {
	for _, b := range blanks {
		value := cmp.Or(cells[b.column], b.preset)
		if t, err := time.Parse(time.RFC3339, value); err == nil && b.as == picker {
			value = local(t, p.zone)
		}
		if b.column == "quantity" && cells["unit"] != "" {
			value += " " + cells["unit"]
		}
		x := preset(value, f.Field(prefix+"."+b.column, b.label))
		if b.onlyNew && p.Card.Key != "" || b.onlyIfSet && x.Value == "" {
			continue
		}
		x.Hint, x.Type, x.Options, x.Suggestions = b.hint, cmp.Or(b.as, x.Type), p.lists[b.choices], string(b.offers)
		if x.Optional = b.optional || prefix != "fields"; b.choices != "" && x.Value != "" && !slices.ContainsFunc(x.Options, func(o option) bool { return o.Value == x.Value }) {
			x.Options = append(optionsOf(x.Value), x.Options...)
		}
		all = append(all, x)
	}
	return all
}

// Fields returns the record's own controls.
func (p recordPage) Fields(f form) []field { return p.controls(f, p.fields, "fields", p.Card.Fields) }

// After returns those that come below its rows.
func (p recordPage) After(f form) []field { return p.controls(f, p.after, "fields", p.Card.Fields) }

// More returns the controls that are seldom needed.
func (p recordPage) More(f form) []field { return p.controls(f, p.more, "fields", p.Card.Fields) }

// IsRefusedInMore reports whether those must be shown.
func (p recordPage) IsRefusedInMore(f form) bool {
	return slices.ContainsFunc(p.more, func(b blank) bool { return f.IsRefusedAt("fields." + b.column) })
}

// Rows returns the controls of each row, and then those of a blank one.
func (p recordPage) Rows(f form) [][]field {
	n := len(p.Card.Rows) + 1
	if f.IsRefused() {
		n = max(len(editOf(f.sent.values).Rows), 1)
	}
	rows := make([][]field, n)
	for i := range rows {
		var cells records.Fields
		if i < len(p.Card.Rows) {
			cells = p.Card.Rows[i]
		}
		rows[i] = p.controls(f, p.row, fmt.Sprint("rows.", i), cells)
	}
	return rows
}

// Offers returns the suggestions that its boxes have.
func (p recordPage) Offers() map[list][]option {
	offers := map[list][]option{}
	for _, b := range slices.Concat(p.fields, p.more, p.row) {
		if b.offers != "" {
			offers[b.offers] = p.lists[b.offers]
		}
	}
	return offers
}

// editOf reads a record's form.
func editOf(values url.Values) records.Edit {
	const mostRows = 1001 // one too many is enough to be refused
	e := records.Edit{Seen: engine.Digest(values.Get("seen")), Fields: records.Fields{}}
	for name := range values {
		switch parts := strings.Split(name, "."); {
		case len(parts) == 2 && parts[0] == "fields":
			e.Fields[parts[1]] = values.Get(name)
		case len(parts) == 3 && parts[0] == "rows":
			i, _ := strconv.Atoi(parts[1])
			for i = min(max(i, 0), mostRows); len(e.Rows) <= i; {
				e.Rows = append(e.Rows, records.Fields{})
			}
			e.Rows[i][parts[2]] = values.Get(name)
		}
	}
	return e
}
