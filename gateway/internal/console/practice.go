package console

import (
	"net/url"
	"strconv"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/gateway/internal/office"
	"github.com/promisepatch/promisepatch/internal/shop"
	"github.com/promisepatch/promisepatch/internal/staff"
	"github.com/promisepatch/promisepatch/internal/step"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

func (v *visit) phonePage() error {
	texts, err := v.Phone(v.ctx(), v.by.Actor)
	if err != nil {
		return err
	}
	return v.render("phone", texts)
}

func (v *visit) bookPage() error {
	if err := v.InPractice(v.by.Actor, staff.Look); err != nil {
		return err
	}
	w, err := office.Window(v, rowsAPage)
	if err != nil {
		return err
	}
	listing, err := v.Shop.Orders(v.ctx(), w)
	if err != nil {
		return err
	}
	return v.render("book", listing)
}

func (v *visit) editOrder() (string, error) {
	edit := shop.Edit{Quantities: typedUnder[engine.LineID](v, "quantities."), Notes: new(v.typed("notes")), State: engine.OrderState(v.typed("state"))}
	edit.Version, _ = strconv.ParseInt(v.typed("version"), 10, 64) // there is no version 0
	err := v.EditOrder(v.ctx(), v.by.Actor, v.orderID(), edit)
	if err == nil {
		v.tell("Order %s is changed in the order book.", v.orderID())
	}
	return "", err
}

// A guide is the demo's next step. It follows the newest case, so it is right whatever was done in between.
type guide struct {
	Step  int // 0 for a visitor
	Text  string
	Links []option
}

func (v *visit) guide() (*guide, error) {
	story := v.Story
	if story == nil {
		return nil, nil
	}
	if !v.by.Has(staff.Work) {
		return &guide{Text: "You are looking around, and can change nothing. To play the story, open the link that the demo printed."}, nil
	}
	list, err := v.Desk.Latest(v.ctx(), 1)
	if err != nil || len(list.Cases) == 0 || list.Cases[0].State == step.Withdrawn {
		return &guide{1, story.Scene, []option{{"/report?" + url.Values{"text": {story.Report}}.Encode(), "Report it"}}}, err
	}
	c := list.Cases[0]
	toCase := option{path("/cases", c.ID), "Open the case"}
	switch {
	case c.State == step.Reading || c.State == step.Clarifying:
		return &guide{2, story.Question, []option{toCase}}, nil
	case c.State == step.Planned && len(c.Counts) == 1:
		return &guide{3, story.Plan, []option{toCase}}, nil
	case c.State == step.Planned:
		return &guide{4, story.Stale, []option{toCase}}, nil
	case c.State == step.Running:
		return &guide{4, story.Waiting, []option{{"/practice/phone", "His phone"}, {"/practice/orders", "The order book"}, toCase}}, nil
	case c.Counts[db.OrderEscalated] > 0:
		return &guide{5, story.Desk, []option{{"/desk", "The owner's desk"}}}, nil
	}
	return &guide{6, story.End, []option{toCase, {"/sheet", "The kitchen sheet"}}}, nil
}
