package kitchen

import (
	"context"
	"slices"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/problem"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// Books returns the part of a kitchen, just read by [Supply], that facts change.
func Books(ctx context.Context, q *db.Queries, k engine.Kitchen) (db.Books, error) {
	_, countedAt, err := shelves(ctx, q)
	return db.Books{Stock: k.Stock, CountedAt: countedAt, Deliveries: k.Deliveries, Outages: k.Outages}, err
}

// A Correction is a case's facts as they were recorded and as they should have been.
type Correction struct {
	Before       db.Books // as the facts found them
	At           time.Time
	Wrong, Right []engine.Fact
}

// Correct moves the books by the difference between what the facts did and what they should have
// done, so that whatever has happened since is kept. It returns the impact of the right facts.
func Correct(ctx context.Context, q *db.Queries, k engine.Kitchen, c Correction) (engine.Impact, error) {
	before := engine.Kitchen{Catalog: k.Catalog, Stock: c.Before.Stock, Deliveries: c.Before.Deliveries, Outages: c.Before.Outages}
	wrong, _, err := before.Apply(c.Wrong, c.At)
	if err != nil {
		return engine.Impact{}, err
	}
	right, impact, err := before.Apply(c.Right, c.At)
	if err != nil {
		return impact, problem.New(problem.Invalid, "bad_facts", "%s", err).In("facts")
	}
	m := merge{q, k, wrong, right}
	if err := m.deliveries(ctx); err != nil {
		return impact, err
	}
	if err := m.outages(ctx); err != nil {
		return impact, err
	}
	return impact, m.stock(ctx, c)
}

type merge struct {
	q                 *db.Queries
	now, wrong, right engine.Kitchen
}

func movedOn(what string) error {
	return problem.New(problem.Conflict, "books_moved_on", "There has been later news of %s. Report how things are now instead.", what)
}

func (m merge) deliveries(ctx context.Context) error {
	isSame := func(a, b engine.DeliveryLine) bool {
		return a.Due.Equal(b.Due) && (a.Received == b.Received || a.Received != nil && b.Received != nil && a.Received.Equal(*b.Received))
	}
	for i, right := range m.right.Deliveries {
		wrong := m.wrong.Deliveries[i]
		if isSame(wrong, right) {
			continue
		}
		wrong.Due = wrong.Due.Truncate(time.Microsecond) // as it was stored
		if !slices.ContainsFunc(m.now.Deliveries, func(now engine.DeliveryLine) bool {
			return now.Delivery == wrong.Delivery && now.Ingredient == wrong.Ingredient && isSame(now, wrong)
		}) {
			return movedOn("delivery " + string(wrong.Delivery))
		}
		if err := saveDeliveryLine(ctx, m.q, right); err != nil {
			return err
		}
	}
	return nil
}

func (m merge) outages(ctx context.Context) error {
	isSame := func(a, b engine.Outage) bool {
		return a.From.Sub(b.From).Abs() < time.Microsecond && a.Until.Sub(b.Until).Abs() < time.Microsecond
	}
	for _, machine := range m.now.Machines {
		wrong, right := m.wrong.Outages[machine.Name], m.right.Outages[machine.Name]
		if isSame(wrong, right) {
			continue
		}
		if !isSame(m.now.Outages[machine.Name], wrong) {
			return movedOn("the " + string(machine.Name))
		}
		if err := saveOutage(ctx, m.q, machine.Name, right); err != nil {
			return err
		}
	}
	return nil
}

func (m merge) stock(ctx context.Context, c Correction) error {
	books, err := Books(ctx, m.q, m.now)
	if err != nil {
		return err
	}
	for name, stock := range m.now.Stock {
		wrong, right := m.wrong.Stock[name], m.right.Stock[name]
		isCounted := func(f engine.Fact) bool { return f.Ingredient == name && isCount(f) }
		wasCounted, counted := slices.ContainsFunc(c.Wrong, isCounted), slices.ContainsFunc(c.Right, isCounted)
		if books.CountedAt[name].After(c.At) || wrong.Level == right.Level && wrong.OnHand.Equal(right.OnHand) && wasCounted == counted {
			continue // a later count covers the mistake, or there was none
		}
		if wrong.Level == engine.Counted && right.Level == engine.Counted {
			stock = moved(stock, right.OnHand.Sub(wrong.OnHand))
		} else {
			stock = right
		}
		countedAt := c.Before.CountedAt[name]
		if counted {
			countedAt = c.At
		}
		if err := saveStock(ctx, m.q, name, stock, nil); err != nil {
			return err
		}
		if err := m.q.SetCountedAt(ctx, name, nullable(countedAt)); err != nil {
			return err
		}
	}
	return nil
}
