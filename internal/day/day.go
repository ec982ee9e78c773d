// Package day is the kitchen's day as its staff read it: what is to be made, what is to come, and
// what is short. It changes nothing.
package day

import (
	"context"
	"slices"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// A Board reads one kitchen's day.
type Board struct {
	store *store.Store
	desk  *cases.Desk
}

// NewBoard returns the Board of the kitchen in s.
func NewBoard(s *store.Store, desk *cases.Desk) *Board { return &Board{s, desk} }

// Today is where the day stands.
type Today struct {
	Cases       []cases.Summary `json:"cases"` // the open ones
	Uncovered   Uncovered       `json:"uncovered"`
	Releasable  int             `json:"releasable"` // how many held orders can now be made as ordered
	OrderSystem OrderSystem     `json:"order_system"`
	Till        Till            `json:"till"`
	Deliveries  []Delivery      `json:"deliveries"`
	Production  Production      `json:"production"`
}

// Uncovered are the orders that cannot be made and that no case covers.
type Uncovered struct {
	Total  int              `json:"total"`
	Orders []engine.Trouble `json:"orders"` // the first few to start
}

const mostUncovered = 5

// Today returns the day, with one window of its production.
func (b *Board) Today(ctx context.Context, w cases.Window) (Today, error) {
	open, err := b.desk.Open(ctx)
	if err != nil {
		return Today{}, err
	}
	system, err := b.orderSystem(ctx)
	if err != nil {
		return Today{}, err
	}
	return store.Tx(ctx, b.store, func(q *db.Queries) (Today, error) {
		now := time.Now()
		k, err := kitchen.Unnamed(ctx, q)
		if err != nil {
			return Today{}, err
		}
		troubles, err := kitchen.Uncovered(ctx, q, k, now)
		if err != nil {
			return Today{}, err
		}
		ready, err := kitchen.Releasable(ctx, q, k, now)
		if err != nil {
			return Today{}, err
		}
		ticks, err := q.TickOffs(ctx, now.Add(-cases.TickOffsStand))
		if err != nil {
			return Today{}, err
		}
		till, err := kitchen.TillChanges(ctx, q, k.Catalog, k.Orders...)
		if err != nil {
			return Today{}, err
		}
		tasks, err := tasksOf(ctx, q, k, troubles, now)
		return Today{
			OrderSystem: system, Till: Till{len(till), till[:min(len(till), mostTillChanges)]},
			Cases: open, Releasable: len(ready), Uncovered: Uncovered{len(troubles), troubles[:min(len(troubles), mostUncovered)]},
			Deliveries: deliveriesOf(k, ticks, now.Add(24*time.Hour)), Production: productionOf(tasks, w),
		}, err
	})
}

// Supply returns the kitchen without its orders and customers.
func (b *Board) Supply(ctx context.Context) (engine.Kitchen, error) {
	return store.Tx(ctx, b.store, func(q *db.Queries) (engine.Kitchen, error) { return kitchen.Supply(ctx, q) })
}

// Catalog returns what the kitchen has written down about itself.
func (b *Board) Catalog(ctx context.Context) (engine.Catalog, error) {
	return kitchen.Catalog(ctx, b.store.Queries)
}

// A Delivery is what is still expected of one delivery, or what has just been ticked off.
type Delivery struct {
	ID       engine.DeliveryID `json:"delivery"`
	Supplier string            `json:"supplier"`
	Due      time.Time         `json:"due"` // of its earliest line
	Lines    []engine.Need     `json:"lines"`
	Ticked   bool              `json:"ticked_off"`
}

// deliveriesOf returns the deliveries that are overdue or due by a time, the earliest first.
func deliveriesOf(k engine.Kitchen, ticks []db.Fact, by time.Time) []Delivery {
	all, position := []Delivery{}, map[engine.DeliveryID]int{}
	for _, line := range k.Deliveries { // by due time
		ticked := line.Received != nil
		if ticked && !slices.ContainsFunc(ticks, func(tick db.Fact) bool {
			came, named := tick.Fact.Received[line.Ingredient]
			return named && tick.Fact.Delivery == line.Delivery && came.Equal(*line.Received)
		}) {
			continue
		}
		if _, seen := position[line.Delivery]; !seen {
			position[line.Delivery], all = len(all), append(all, Delivery{ID: line.Delivery, Supplier: line.Supplier, Due: line.Due, Ticked: true})
		}
		d := &all[position[line.Delivery]]
		d.Lines, d.Ticked = append(d.Lines, engine.Need{Name: line.Ingredient, Quantity: line.Quantity}), d.Ticked && ticked
	}
	return slices.DeleteFunc(all, func(d Delivery) bool { return d.Due.After(by) })
}
