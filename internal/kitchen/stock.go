package kitchen

import (
	"context"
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
			if fact.Kind == engine.FactCount || fact.Quantity == nil { // "it is all gone" is a count of 0
				countedAt = &now
			}
			err = saveStock(ctx, q, fact.Ingredient, after.Stock[fact.Ingredient], countedAt)
		case engine.FactOutage:
			outage := after.Outages[fact.Machine]
			err = q.SetOutage(ctx, db.SetOutageParams{Machine: fact.Machine, OutFrom: nullable(outage.From), OutUntil: nullable(outage.Until)})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func saveDelivery(ctx context.Context, q *db.Queries, fact engine.Fact, after engine.Kitchen) error {
	for _, line := range after.Deliveries {
		if line.Delivery != fact.Delivery {
			continue
		}
		row := db.SetDeliveryParams{DeliveryID: line.Delivery, Good: line.Ingredient, Due: line.Due}
		if line.Received != nil {
			row.Received = &db.Quantity{Quantity: *line.Received}
		}
		if err := q.SetDelivery(ctx, row); err != nil {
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

// Move enters a movement in the ledger and returns the stock after it. Stock never goes below 0, and
// what is not counted stays so.
func Move(ctx context.Context, q *db.Queries, stock engine.Stock, m Movement) (engine.Stock, error) {
	if stock.Level == engine.Counted {
		if stock.OnHand = stock.OnHand.Add(m.Change); stock.OnHand.Sign() < 0 {
			stock.OnHand = engine.Quantity{}
		}
	}
	if err := saveStock(ctx, q, m.Name, stock, nil); err != nil {
		return stock, err
	}
	return stock, q.AddMovement(ctx, db.AddMovementParams{Good: m.Name, Change: db.Quantity{Quantity: m.Change}, Cause: m.Cause, Actor: m.Actor})
}
