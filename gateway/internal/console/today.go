package console

import (
	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/gateway/internal/office"
	"github.com/promisepatch/promisepatch/internal/day"
	"github.com/promisepatch/promisepatch/internal/step"
)

// rowsAPage is as many as a phone scrolls through with ease.
const rowsAPage = 25

type today struct {
	day.Today
	IsAwaited bool // some case waits for an answer or an approval from staff
}

func (v *visit) todayPage() error {
	w, err := office.Window(v, rowsAPage)
	if err != nil {
		return err
	}
	var page today
	if page.Today, err = v.Board.Today(v.ctx(), w); err != nil {
		return err
	}
	for _, c := range page.Cases {
		page.IsAwaited = page.IsAwaited || c.State == step.Clarifying || c.State == step.Planned
	}
	return v.render("today", page)
}

func (v *visit) sheetPage() error {
	span, err := office.Span(v)
	if err != nil {
		return err
	}
	sheet, err := v.Board.Sheet(v.ctx(), span)
	if err != nil {
		return err
	}
	return v.render("sheet", sheet)
}

func (v *visit) receive() (string, error) {
	err := v.Desk.Receive(v.ctx(), v.by.Actor, engine.DeliveryID(v.Param("delivery")))
	if err == nil {
		v.tell("Delivery %s is in stock.", v.Param("delivery"))
	}
	return "", err
}

func (v *visit) work() (string, error) {
	return "", v.Desk.Work(v.ctx(), v.by.Actor, v.orderID(), engine.LineID(v.Param("line")), engine.TaskState(v.typed("state")))
}

func (v *visit) pin() (string, error) {
	return "", v.Desk.Pin(v.ctx(), v.by.Actor, v.orderID(), v.typed("undo") == "")
}
