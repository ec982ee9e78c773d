package kitchen

import (
	"context"
	"fmt"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// SaveFacts writes what [engine.Kitchen.Apply] made of the facts: after is the kitchen that it returned.
func SaveFacts(ctx context.Context, q *db.Queries, facts []engine.Fact, after engine.Kitchen, now time.Time) error {
	for _, fact := range facts {
		var err error
		switch fact.Kind {
		case engine.FactDelivery, engine.FactLate:
			err = saveDelivery(ctx, q, fact, after)
		case engine.FactLoss, engine.FactCount:
			var countedAt *time.Time
			if isCount(fact) {
				countedAt = &now
			}
			err = saveStock(ctx, q, fact.Ingredient, after.Stock[fact.Ingredient], countedAt)
		case engine.FactOutage:
			err = saveOutage(ctx, q, fact.Machine, after.Outages[fact.Machine])
		default:
			err = fmt.Errorf("cannot store a fact of the unknown kind %q", fact.Kind)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isCount reports whether a fact says what is on the shelf. "It is all gone" is a count of 0.
func isCount(f engine.Fact) bool {
	return f.Kind == engine.FactCount || f.Kind == engine.FactLoss && f.Quantity == nil
}

func saveOutage(ctx context.Context, q *db.Queries, machine engine.MachineName, outage engine.Outage) error {
	return q.SetOutage(ctx, db.SetOutageParams{Machine: machine, OutFrom: nullable(outage.From), OutUntil: nullable(outage.Until)})
}

func saveDeliveryLine(ctx context.Context, q *db.Queries, line engine.DeliveryLine) error {
	row := db.SetDeliveryParams{DeliveryID: line.Delivery, Good: line.Ingredient, Due: line.Due}
	if line.Received != nil {
		row.Received = &db.Quantity{Quantity: *line.Received}
	}
	return q.SetDelivery(ctx, row)
}

func saveDelivery(ctx context.Context, q *db.Queries, fact engine.Fact, after engine.Kitchen) error {
	for _, line := range after.Deliveries {
		if line.Delivery != fact.Delivery {
			continue
		}
		if err := saveDeliveryLine(ctx, q, line); err != nil {
			return err
		}
	}
	for name := range fact.Received {
		if err := saveStock(ctx, q, name, after.Stock[name], nil); err != nil {
			return err
		}
	}
	return nil
}

func saveStock(ctx context.Context, q *db.Queries, name engine.Name, stock engine.Stock, countedAt *time.Time) error {
	return q.SetStock(ctx, db.SetStockParams{Good: name, Level: stock.Level, OnHand: db.Quantity{Quantity: stock.OnHand}, CountedAt: countedAt})
}

// A Movement is an everyday change in stock, which opens no case.
type Movement struct {
	Name   engine.Name
	Change engine.Quantity
	Cause  string
	Actor  string
}

// stockAfter returns the stock after a change, but never less than 0. Stock that is not counted does not change.
func stockAfter(stock engine.Stock, change engine.Quantity) engine.Stock {
	if stock.Level == engine.Counted {
		stock.OnHand = stock.OnHand.Add(change)
		if stock.OnHand.Sign() < 0 {
			stock.OnHand = engine.Quantity{}
		}
	}
	return stock
}

// Move enters a movement in the ledger and returns the stock after it.
func Move(ctx context.Context, q *db.Queries, stock engine.Stock, m Movement) (engine.Stock, error) {
	row := db.AddMovementParams{Good: m.Name, Change: db.Quantity{Quantity: m.Change}, Cause: m.Cause, Actor: m.Actor}
	if lack := stock.OnHand.Add(m.Change).Neg(); stock.Level == engine.Counted && lack.Sign() > 0 {
		row.Unbooked.Quantity = lack
	}
	stock = stockAfter(stock, m.Change)
	if err := saveStock(ctx, q, m.Name, stock, nil); err != nil {
		return stock, err
	}
	return stock, q.AddMovement(ctx, row)
}

// A Recount is what somebody found on a shelf.
type Recount struct {
	Was, Now engine.Stock
	By       string
	At       time.Time
}

// Count stores an everyday count, which opens no case, and enters the difference in the ledger.
func Count(ctx context.Context, q *db.Queries, name engine.Name, c Recount) error {
	if err := saveStock(ctx, q, name, c.Now, &c.At); err != nil {
		return err
	}
	return q.AddMovement(ctx, db.AddMovementParams{Good: name, Change: db.Quantity{Quantity: c.Now.OnHand.Sub(c.Was.OnHand)}, Cause: "count", Actor: c.By})
}

// loadStock returns the stock, and when each thing that has been counted last was.
func loadStock(ctx context.Context, q *db.Queries) (map[engine.Name]engine.Stock, map[engine.Name]time.Time, error) {
	rows, err := q.AllStock(ctx)
	stock, countedAt := map[engine.Name]engine.Stock{}, map[engine.Name]time.Time{}
	for _, row := range rows {
		stock[row.Good] = (engine.Stock{Level: row.Level, OnHand: row.OnHand.Quantity})
		if row.CountedAt != nil {
			countedAt[row.Good] = row.CountedAt.UTC()
		}
	}
	return stock, countedAt, err
}
