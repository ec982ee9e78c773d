package console

import (
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/gateway/internal/backend"
	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

func (v *visit) casesPage() error {
	w, err := backend.Window(v, rowsAPage)
	if err != nil {
		return err
	}
	list, err := v.Cases.Latest(v.ctx(), w.Page)
	if err != nil {
		return err
	}
	return v.render("cases", list)
}

type casePage struct {
	cases.View
	cases.Picture
}

// Count returns how many of the case's orders are in any of some states.
func (p casePage) Count(states ...db.OrderState) (n int) {
	for state, count := range p.Counts {
		if len(states) == 0 || slices.Contains(states, state) {
			n += count
		}
	}
	return n
}

// IsOpen reports whether there is anything left to withdraw.
func (p casePage) IsOpen() bool {
	return p.State != step.Withdrawn && (p.State != step.Settled || p.Count(db.OrderEscalated) > p.Disputed)
}

// Released returns how many holds a withdrawal would end.
func (p casePage) Released() int { return max(p.Count(db.OrderEscalated)-p.Disputed, 0) }

// IsOnlyAHold reports whether the case was opened to hold orders, and so has neither facts nor a plan.
func (p casePage) IsOnlyAHold() bool { return p.Plan == nil && len(p.Ledger) == 0 && p.Count() > 0 }

// IsLong reports whether the orders are worth searching.
func (p casePage) IsLong() bool { return p.Count() > rowsAPage/3 }

// A card is an order with the case that it is in.
type card struct {
	Case engine.CaseID
	cases.OrderView
}

// WroteNothing reports whether checks that failed kept the fix from the order. They come too late for a write that is on its way.
func (c card) WroteNothing() bool {
	return !c.Uncertain && !slices.Contains(c.Happened, db.EventLandedLate)
}

// Asks reports whether the plan on offer has a question for anybody.
func (p casePage) Asks() bool { return p.Verdicts[engine.Ask] > 0 }

// Cards returns the orders of the page.
func (p casePage) Cards() []card {
	cards := make([]card, len(p.Orders))
	for i, order := range p.Orders {
		cards[i] = card{p.ID, order}
	}
	return cards
}

func (v *visit) casePage() error {
	w, err := backend.Window(v, rowsAPage)
	if err != nil {
		return err
	}
	var page casePage
	if page.View, err = v.Cases.View(v.ctx(), v.by.Actor, v.caseID(), w); err != nil {
		return err
	}
	if page.Picture, err = v.Cases.Picture(v.ctx(), v.caseID()); err != nil {
		return err
	}
	return v.render("case", page)
}

// approve approves the plan that the page showed, confirms it, or both.
func (v *visit) approve() (string, error) {
	plan := engine.PlanID(v.typed("plan"))
	if err := v.Cases.Approve(v.ctx(), v.by.Actor, v.caseID(), plan); err != nil || v.typed("then") != "go" {
		return "", err
	}
	return "", v.Cases.Confirm(v.ctx(), v.by.Actor, v.caseID(), cases.Confirmation{Plan: plan})
}

func (v *visit) withdrawPage() error {
	view, err := v.Cases.View(v.ctx(), v.by.Actor, v.caseID(), cases.FirstPage)
	if err != nil {
		return err
	}
	view.Orders = slices.DeleteFunc(view.Orders, func(o cases.OrderView) bool { return len(o.Happened) == 0 && o.Resolution == nil })
	return v.render("withdraw", casePage{View: view})
}

func (v *visit) withdraw() (string, error) {
	return path("/cases", v.caseID()), v.Cases.Withdraw(v.ctx(), v.by.Actor, v.caseID())
}

func (v *visit) handOver() (string, error) {
	return "", v.Cases.HandOver(v.ctx(), v.by.Actor, v.caseID(), v.orderID(), v.typed("undo") == "")
}

func (v *visit) overhear() (string, error) {
	return "", v.Cases.Overhear(v.ctx(), v.by.Actor, v.caseID(), v.orderID(), cases.Hearing{
		Request: db.AttemptID(v.typed("request")), Answer: v.typed("decision"), Words: v.typed("words"), Undo: v.typed("undo") != "",
	})
}

func (v *visit) clearNote() (string, error) {
	mark := cases.NoteMark{Seen: engine.Digest(v.typed("seen")), Undo: v.typed("undo") != ""}
	return "", v.Cases.ClearNote(v.ctx(), v.by.Actor, v.caseID(), v.orderID(), mark)
}

type evidencePage struct {
	cases.Evidence
	TemporalUI string
}

// Card returns the order as its case shows it.
func (p evidencePage) Card() card { return card{p.Case.ID, p.OrderView} }

func (v *visit) evidencePage() error {
	page, err := backend.Page(v)
	if err != nil {
		return err
	}
	evidence, err := v.Cases.Evidence(v.ctx(), v.by.Actor, v.caseID(), v.orderID(), page)
	if err != nil {
		return err
	}
	return v.render("evidence", evidencePage{evidence, v.TemporalLink(v.caseID())})
}
