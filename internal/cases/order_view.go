package cases

import (
	"context"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// A KitchenOrder is an order as the kitchen sees it.
type KitchenOrder struct {
	Order    engine.OrderID    `json:"order"`
	State    engine.OrderState `json:"state"`
	Customer string            `json:"customer"`
	Due      time.Time         `json:"due,omitzero"`
	Lines    []LineView        `json:"lines"`
	History  []HistoryView     `json:"history"`
}

// A LineView is one line of a [KitchenOrder]. Recipe is null if its item matches none.
type LineView struct {
	Line       engine.LineID                   `json:"line"`
	Item       string                          `json:"item"`
	Quantity   *engine.Quantity                `json:"quantity"`
	Recipe     *engine.Name                    `json:"recipe"`
	Needs      map[engine.Name]engine.Quantity `json:"needs"`
	NeedsKnown bool                            `json:"needs_known"`
	Task       TaskView                        `json:"task"`
}

// A TaskView is the work on a line.
type TaskView struct {
	State   engine.TaskState    `json:"state"`
	Machine *engine.MachineName `json:"equipment"`
	Start   time.Time           `json:"start,omitzero"`
	End     time.Time           `json:"end,omitzero"`
}

// held is how scheduled work shows while its order is held. Started work is never held.
const held engine.TaskState = "held"

// A HistoryView is one entry of an order's audit.
type HistoryView struct {
	At     time.Time      `json:"at"`
	Case   *engine.CaseID `json:"case"`
	Event  db.Event       `json:"event"`
	By     string         `json:"by"`
	Detail string         `json:"detail,omitempty"`
}

// Order returns an order as it was last read from the order system.
func (d *Desk) Order(ctx context.Context, id engine.OrderID) (KitchenOrder, error) {
	return transact(ctx, d, func(t tx) (KitchenOrder, error) {
		order, err := kitchen.Order(ctx, t.Queries, id)
		if err != nil {
			return KitchenOrder{}, err
		}
		book, err := kitchen.Cookbook(ctx, t.Queries)
		if err != nil {
			return KitchenOrder{}, err
		}
		isHeld, err := t.isHeld(ctx, id)
		if err != nil {
			return KitchenOrder{}, err
		}
		view := KitchenOrder{Order: id, State: order.State, Customer: order.Customer.Name, Due: order.Due, Lines: []LineView{}, History: []HistoryView{}}
		for _, line := range order.Lines {
			view.Lines = append(view.Lines, lineView(book, order, line, isHeld))
		}
		history, err := t.OrderHistory(ctx, id)
		for _, e := range history {
			view.History = append(view.History, HistoryView{e.At.UTC(), orNull(e.CaseID), e.Event, e.Actor, e.Detail})
		}
		return view, err
	})
}

func lineView(book *engine.Cookbook, order engine.Order, line engine.Line, isHeld bool) LineView {
	recipe, _ := book.MadeAs(line)
	task := book.Schedule(order, line)
	if isHeld && task.State == engine.Scheduled {
		task.State = held
	}
	view := LineView{
		Line: line.ID, Item: line.Item, Quantity: line.Quantity, Recipe: orNull(recipe), Needs: map[engine.Name]engine.Quantity{},
		Task: TaskView{task.State, orNull(task.Machine), task.Start, task.End},
	}
	needs, known := book.Needs(line)
	for _, need := range needs {
		view.Needs[need.Name] = need.Quantity
	}
	view.NeedsKnown = known
	return view
}

func orNull[S ~string](s S) *S {
	if s == "" {
		return nil
	}
	return &s
}
