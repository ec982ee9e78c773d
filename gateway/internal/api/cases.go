package api

import (
	"net/http"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/gateway/internal/backend"
	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

func (c *call) listCases(nothing) (cases.List, error) { return c.Cases.Latest(c.ctx(), c.page) }

func (c *call) openCases(nothing) (cases.List, error) { return c.Cases.Open(c.ctx(), c.page) }

func (c *call) showCase(nothing) (cases.View, error) {
	w, err := backend.Window(c, cases.FirstPage.Size)
	if err != nil {
		return cases.View{}, err
	}
	return c.Cases.View(c.ctx(), c.by.Actor, c.caseID(), w)
}

type picture struct {
	cases.Picture
	Next *int `json:"next"`
}

func (c *call) picture(nothing) (picture, error) {
	p, err := c.Cases.Picture(c.ctx(), c.caseID())
	page := c.wholePage()
	p.Cut(page)
	return picture{p, page.Next}, err
}

// caseAfter answers a write. Only reading a report needs a worker; the other writes have taken effect already.
func (c *call) caseAfter(id engine.CaseID, err error) (cases.View, error) {
	if err != nil {
		return cases.View{}, err
	}
	view, err := c.Cases.AwaitReading(c.ctx(), c.by.Actor, id, c.Patience)
	if view.State == step.Reading {
		c.status = http.StatusAccepted
	}
	return view, err
}

func (c *call) report(r cases.Report) (cases.View, error) {
	return c.caseAfter(c.Cases.Report(c.ctx(), c.by, r))
}

func (c *call) clarify(s cases.Clarification) (cases.View, error) {
	return c.caseAfter(c.caseID(), c.Cases.Clarify(c.ctx(), c.by, c.caseID(), s))
}

func (c *call) correct(correction cases.Correction) (cases.View, error) {
	return c.caseAfter(c.caseID(), c.Cases.Correct(c.ctx(), c.by, c.caseID(), correction))
}

type approval struct {
	Plan engine.PlanID `json:"plan"`
}

func (c *call) approve(a approval) (cases.View, error) {
	return c.caseAfter(c.caseID(), c.Cases.Approve(c.ctx(), c.by.Actor, c.caseID(), a.Plan))
}

func (c *call) confirm(confirmation cases.Confirmation) (cases.View, error) {
	return c.caseAfter(c.caseID(), c.Cases.Confirm(c.ctx(), c.by.Actor, c.caseID(), confirmation))
}

func (c *call) withdraw(nothing) (cases.View, error) {
	return c.caseAfter(c.caseID(), c.Cases.Withdraw(c.ctx(), c.by.Actor, c.caseID()))
}

type evidence struct {
	cases.Evidence
	TemporalUI string `json:"temporal_ui,omitempty"`
}

func (c *call) evidence(nothing) (evidence, error) {
	e, err := c.Cases.Evidence(c.ctx(), c.by.Actor, c.caseID(), c.orderID(), c.page)
	return evidence{e, c.TemporalLink(c.caseID())}, err
}

// A toggle does what its route says, unless it is told to undo that.
type toggle struct {
	Undo bool `json:"undo,omitempty"`
}

func (c *call) handOver(t toggle) (cases.View, error) {
	return c.caseAfter(c.caseID(), c.Cases.HandOver(c.ctx(), c.by.Actor, c.caseID(), c.orderID(), !t.Undo))
}

func (c *call) clearNote(mark cases.NoteMark) (cases.View, error) {
	return c.caseAfter(c.caseID(), c.Cases.ClearNote(c.ctx(), c.by.Actor, c.caseID(), c.orderID(), mark))
}

func (c *call) overhear(h cases.Hearing) (cases.View, error) {
	return c.caseAfter(c.caseID(), c.Cases.Overhear(c.ctx(), c.by.Actor, c.caseID(), c.orderID(), h))
}

func (c *call) escalations(nothing) (cases.Escalations, error) {
	return c.Cases.Escalations(c.ctx(), c.by.Actor, c.page)
}

func (c *call) try(swap cases.Swap) (cases.Offer, error) {
	return c.Cases.Try(c.ctx(), c.by.Actor, c.caseID(), c.orderID(), swap)
}

func (c *call) resolve(d cases.Decision) (cases.View, error) {
	return c.caseAfter(c.caseID(), c.OrderEntry.Resolve(c.ctx(), c.by, c.caseID(), c.orderID(), d))
}

func (c *call) release(r cases.Release) (cases.Released, error) {
	return c.Cases.Release(c.ctx(), c.by, r)
}
