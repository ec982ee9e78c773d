package console

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/gateway/internal/backend"
	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/kitchen/edit/readiness"
	"github.com/promisepatch/promisepatch/internal/kitchen/edit/records"
	"github.com/promisepatch/promisepatch/internal/kitchen/files"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/text"
	"github.com/promisepatch/promisepatch/internal/web/paging"
)

func (v *visit) kind() records.Kind { return records.Kind(v.Param("kind")) }

func (v *visit) mayChange(kind records.Kind) bool {
	return v.by.Has(records.RightTo(kind)) && (kind != files.Orders || v.OrderEntry.Book != nil)
}

type kitchenPage struct {
	Readiness readiness.Report
	Drawers   []drawer
}

type drawer struct {
	stationery
	Link string
}

func (v *visit) kitchenPage() (err error) {
	var page kitchenPage
	if page.Readiness, err = v.Editor.Readiness(v.ctx(), v.by.Actor, 1); err != nil {
		return err
	}
	for _, kind := range records.Kinds() {
		d := drawer{stationeries[kind], path("/records", kind)}
		if kind == files.Settings {
			d.Link = path(d.Link, records.SettingsKey)
		}
		if page.Drawers = append(page.Drawers, d); kind == files.Deliveries {
			page.Drawers = append(page.Drawers, drawer{stationery{Title: "Stock", About: "count what is on the shelves"}, "/stock"})
		}
	}
	return v.render("kitchen", page)
}

// gapKinds says in which records each kind of gap is filled.
var gapKinds = map[readiness.Kind]records.Kind{
	readiness.NoRecipe: files.Items, readiness.NoDue: files.Orders, readiness.NoLines: files.Recipes, readiness.NoLeadTime: files.Recipes,
	readiness.NoAllergens: files.Ingredients, readiness.NoSwap: files.Swaps, readiness.NoPreference: files.Customers, readiness.NoContact: files.Customers,
}

func gapLink(gap readiness.Kind) string { return path("/records", gapKinds[gap]) }

// nameLink leads to where one thing's gap is filled.
func nameLink(gap readiness.Kind, name string) string {
	switch gapKinds[gap] {
	case files.Items:
		return gapLink(gap) + "#" + idOf("item", name)
	case files.Swaps:
		return "/new/swaps?" + url.Values{"instead_of": {name}}.Encode()
	case files.Customers:
		return gapLink(gap) + "?" + url.Values{"q": {name}}.Encode()
	default:
		return path(gapLink(gap), name)
	}
}

type recordsPage struct {
	stationery
	records.Index
	Kind      records.Kind
	MayChange bool
	Unmatched []readiness.Unmatched
	Recipes   []option
}

// Add returns the address of a new record's form. Whoever searched for a customer in vain begins with that name.
func (p recordsPage) Add(search string) string {
	if p.Kind == files.Customers && search != "" && len(p.Records) == 0 {
		return "/new/customers?" + url.Values{"customer": {search}}.Encode()
	}
	return path("/new", p.Kind)
}

func (v *visit) recordsPage() error {
	w, err := backend.Window(v, rowsAPage)
	if err != nil {
		return err
	}
	page := recordsPage{stationery: stationeries[v.kind()], Kind: v.kind(), MayChange: v.mayChange(v.kind())}
	if page.Index, err = v.Editor.List(v.ctx(), v.by.Actor, v.kind(), w); err != nil {
		return err
	}
	if page.Kind == files.Items {
		report, err := v.Editor.Readiness(v.ctx(), v.by.Actor, 1)
		k, supplyErr := v.Board.Supply(v.ctx())
		if err := cmp.Or(err, supplyErr); err != nil {
			return err
		}
		page.Unmatched, page.Recipes = report.Items, listsOf(k)[recipes]
	}
	return v.render("records", page)
}

// mostOffered is as many customers' names as an order's form is worth carrying.
const mostOffered = 1000

func (v *visit) recordPage() error {
	page := recordPage{stationery: stationeries[v.kind()], Kind: v.kind(), MayChange: v.mayChange(v.kind())}
	k, err := v.Board.Supply(v.ctx())
	if err != nil {
		return err
	}
	page.lists, page.zone = listsOf(k), text.Of(k.Catalog).Zone
	if key := v.Param("key"); key != "" {
		page.Card, err = v.Editor.Open(v.ctx(), v.by.Actor, page.Kind, key)
	} else if err = v.by.May(staff.Vouch); err == nil && page.One == "" {
		err = echo.ErrNotFound
	} else {
		page.Card.Fields = records.Fields{}
		for _, b := range page.fields {
			page.Card.Fields[b.column] = v.QueryParam(b.column)
		}
	}
	if err == nil && page.Kind == files.Orders {
		var known records.Index
		known, err = v.Editor.List(v.ctx(), v.by.Actor, files.Customers, cases.Window{Page: 1, Size: mostOffered})
		for _, customer := range known.Records {
			page.lists[customers] = append(page.lists[customers], optionsOf(customer.Title)...)
		}
	}
	if err != nil {
		return err
	}
	return v.render("record", page)
}

func (v *visit) saveRecord() (string, error) {
	card, err := v.Editor.Save(v.ctx(), v.by, v.kind(), v.Param("key"), editOf(v.sent.values))
	if err != nil {
		return "", err
	}
	notice := capital(card.Title) + " is saved."
	if v.kind() == files.Settings {
		v.tell("The settings are saved.")
		return "/kitchen", nil
	}
	if len(card.Warnings) > 0 {
		notice += " But " + strings.Join(card.Warnings[:min(len(card.Warnings), 3)], "; and ")
		if !strings.HasSuffix(notice, "?") {
			notice += "."
		}
	}
	v.tell("%s", notice)
	return path("/records", v.kind()), nil
}

func (v *visit) removeRecord() (string, error) {
	err := v.Editor.Remove(v.ctx(), v.by, v.kind(), v.Param("key"))
	if err == nil {
		v.tell("It is removed.")
	}
	return path("/records", v.kind()), err
}

type shelf struct {
	Name, OnHand string
	Unit         engine.Unit
}

type stockPage struct {
	Shelves []shelf
	More    bool
}

func (v *visit) stockPage() error {
	w, err := backend.Window(v, 4*rowsAPage)
	if err := cmp.Or(v.by.May(staff.Vouch), err); err != nil {
		return err
	}
	k, err := v.Board.Supply(v.ctx())
	if err != nil {
		return err
	}
	say := text.Of(k.Catalog)
	kept := slices.DeleteFunc(goodsOf(k), func(g option) bool { return !strings.Contains(engine.Fold(g.Value), engine.Fold(w.Search)) })
	shown := paging.Of(w.Page, w.Size)
	kept = paging.Cut(shown, kept)
	page := stockPage{More: shown.Next != nil}
	for _, g := range kept {
		name := engine.Name(g.Value)
		page.Shelves = append(page.Shelves, shelf{g.Value, records.OnHand(k.Stock[name], say.Unit(name)), cmp.Or(say.Unit(name), engine.Each)})
	}
	return v.render("stock", page)
}

func (v *visit) countStock() (string, error) {
	counts := typedUnder[string](v, "counts.")
	err := v.Editor.Count(v.ctx(), v.by, records.Stocktake{Counts: counts})
	if err == nil {
		v.tell("%s saved. Any order that is now short shows on Today.", count(len(counts), "count is", "counts are"))
	}
	return "", err
}

func (v *visit) changesPage() error {
	w, err := backend.Window(v, rowsAPage)
	if err != nil {
		return err
	}
	history, err := v.Editor.History(v.ctx(), v.by.Actor, w)
	if err != nil {
		return err
	}
	return v.render("changes", history)
}
