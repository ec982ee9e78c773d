package cases

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/messaging"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// Escalations is one page of the owner's desk, the most urgent first.
type Escalations struct {
	Total  int64        `json:"total"`
	Ready  Ready        `json:"ready"`
	Orders []Escalation `json:"orders"`
	Next   *int         `json:"next"`
}

// An Escalation is an order that is with the owner, and what she could do about it as things are now.
type Escalation struct {
	Case engine.CaseID `json:"case"`
	OrderView
	Contact *Contact        `json:"contact,omitempty"`
	Lines   []LineView      `json:"lines"`
	Trouble []engine.Threat `json:"trouble"` // what the books still say is wrong
	Offers  []Offer         `json:"offers"`
	// Retiming is the earliest that its work could be put off to and be served, if there is such a time.
	Retiming []engine.Fix `json:"retiming"`
	Late     bool         `json:"late"`   // by that retiming
	Undoes   bool         `json:"undoes"` // as_ordered would undo a swap
	// Mentions are the ingredients and allergens that its notes and its customer's words speak of, which she may want to record as excluded.
	Mentions []engine.Name `json:"mentions,omitempty"`
	Advice   Advice        `json:"advice"`
}

// A Contact is how to reach a customer.
type Contact struct {
	Phone    string `json:"phone,omitempty"`
	Email    string `json:"email,omitempty"`
	Telegram string `json:"telegram,omitempty"`
}

const escalationsAPage = 20

// CountEscalations returns how many orders are with the owner.
func (d *Service) CountEscalations(ctx context.Context) (int64, error) {
	return d.store.CountEscalations(ctx)
}

// Escalations returns one page of the orders that are with the owner.
func (d *Service) Escalations(ctx context.Context, by staff.Actor, page int32) (Escalations, error) {
	return transact(ctx, d, func(t tx) (Escalations, error) {
		total, err := t.CountEscalations(ctx)
		desk := Escalations{Total: total, Ready: readyOf(nil), Orders: []Escalation{}}
		if err != nil || total == 0 {
			return desk, err
		}
		if total > int64(page)*escalationsAPage {
			desk.Next = new(int(page + 1))
		}
		rows, err := t.Escalations(ctx, escalationsAPage, (page-1)*escalationsAPage)
		if err == nil {
			desk.Orders, desk.Ready, err = t.escalations(ctx, by, rows)
		}
		return desk, err
	})
}

// Escalation returns one order that is with the owner.
func (d *Service) Escalation(ctx context.Context, by staff.Actor, id engine.CaseID, order engine.OrderID) (Escalation, error) {
	return transact(ctx, d, func(t tx) (Escalation, error) {
		row, err := t.caseOrder(ctx, id, order)
		if err != nil {
			return Escalation{}, err
		}
		all, _, err := t.escalations(ctx, by, []db.CaseOrder{row})
		if err != nil {
			return Escalation{}, err
		}
		return all[0], nil
	})
}

func (t tx) escalations(ctx context.Context, by staff.Actor, rows []db.CaseOrder) ([]Escalation, Ready, error) {
	k, err := kitchen.Whole(ctx, t.Queries)
	if err != nil {
		return nil, Ready{}, err
	}
	ready, err := kitchen.Releasable(ctx, t.Queries, k, t.now)
	if err != nil {
		return nil, Ready{}, err
	}
	all, err := t.weighEach(ctx, by, k, rows)
	for i, e := range all {
		all[i].IsReady = slices.ContainsFunc(ready, func(r kitchen.Held) bool { return r.OrderID == e.Order })
		all[i].Advice = all[i].advise()
	}
	return all, readyOf(ready), err
}

func (t tx) weighEach(ctx context.Context, by staff.Actor, k engine.Kitchen, rows []db.CaseOrder) ([]Escalation, error) {
	book, err := k.Cookbook()
	if err != nil {
		return nil, err
	}
	ids := make([]engine.OrderID, len(rows))
	for i, row := range rows {
		ids[i] = row.OrderID
	}
	options, err := k.Options(ids, t.now)
	if err != nil {
		return nil, err
	}
	all, directory := make([]Escalation, len(rows)), k.Directory()
	for i, row := range rows {
		e, err := t.escalatedIn(ctx, k, row)
		if err != nil {
			return nil, err
		}
		views, err := t.orderViews(ctx, by, row.CaseID, rows[i:i+1])
		if err != nil {
			return nil, err
		}
		o := options[row.OrderID]
		v := Escalation{
			Case: row.CaseID, OrderView: views[0], Contact: contactOf(by, directory.Find(e.order.Customer), *e.order),
			Trouble: o.Trouble, Retiming: o.Retiming, Late: isLate(o.Retiming, e.order.Due), Undoes: len(e.disputedSwaps()) > 0,
		}
		v.Due, v.Mentions = e.order.Due, e.mentions(book, directory.Find(e.order.Customer))
		for _, line := range e.order.Lines {
			v.Lines = append(v.Lines, lineView(book, *e.order, line, row.Held))
		}
		if v.Offers, err = e.offers(book, o.Swaps, t.now); err != nil {
			return nil, err
		}
		all[i] = v
	}
	return all, nil
}

func contactOf(by staff.Actor, customer engine.Match, order engine.Order) *Contact {
	if !by.Has(staff.Vouch) {
		return nil
	}
	return new(reach(customer, order))
}

// reach prefers the details that came with the order. Only a known customer's record adds any.
func reach(match engine.Match, order engine.Order) Contact {
	customer := match.Customer
	return Contact{cmp.Or(order.Customer.Phone, customer.Phone), cmp.Or(order.Customer.Email, customer.Email), customer.Addresses[messaging.Telegram]}
}

// mentions returns what the customer's words and the notes speak of, and they do not yet exclude.
func (e escalated) mentions(book *engine.Cookbook, customer engine.Match) []engine.Name {
	text := e.k.Settings.NotesIn(e.order.Notes) + "\n" + strings.Join(e.order.Said, "\n")
	return slices.DeleteFunc(book.Mentioned(text), func(name engine.Name) bool {
		return slices.Contains(customer.Customer.Preferences, engine.Preference{Rule: engine.RuleExclude, Ingredient: name})
	})
}

// offers are the authored swaps and, where a swap is in dispute, keeping it or going back to what was sold.
func (e escalated) offers(book *engine.Cookbook, options []engine.Option, now time.Time) ([]Offer, error) {
	for _, line := range e.disputedSwaps() {
		sold, _ := book.MadeAs(engine.Line{Item: line.Item, SKU: line.SKU})
		for _, recipe := range []engine.Name{line.Recipe, cmp.Or(sold, engine.Name(line.Item))} {
			_, more, err := e.k.Choose(e.order.ID, []engine.Choice{{Line: line.ID, Recipe: recipe}}, now)
			if err != nil {
				return nil, err
			}
			options = append(options, more...)
		}
	}
	offers := make([]Offer, len(options))
	for i, o := range options {
		offers[i] = Offer{o, Swap{Line: o.Line, Recipe: string(o.Recipe), Seen: o.Seen}}
	}
	return offers, nil
}
