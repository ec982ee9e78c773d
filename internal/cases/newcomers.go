package cases

import (
	"context"
	"slices"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// longestShortage is how long a case answers for a good. For a machine it does until that is back.
const longestShortage = 7 * 24 * time.Hour

func lasts(l engine.Lasting) bool { return len(l.Goods)+len(l.Machines) > 0 }

// watchFirstPlan keeps track of a case's trouble for as long as its plan is about every order.
func (t *caseTx) watchFirstPlan(k engine.Kitchen, plan engine.Plan) (err error) {
	if !t.c.Planned {
		trouble := t.c.Impact
		if len(t.c.OnlyOrders) > 0 { // it has no facts
			trouble = troubleIn(plan)
		}
		t.c.Lasting = k.Began(trouble)
	}
	t.c.Lasting, _, err = k.Follow(t.c.Lasting, t.c.Impact, ordersOf(plan.Orders), t.now)
	if t.c.Watching = len(plan.Orders) > 0 || lasts(t.c.Lasting); !t.c.Watching {
		t.c.Advice = engine.Advice{} // nothing would keep it current
	}
	return err
}

func troubleIn(plan engine.Plan) (found engine.Impact) {
	for _, p := range plan.Orders {
		for _, t := range troublesOf(p) {
			if t.short != "" && !slices.Contains(found.Touched, t.short) {
				found.Touched = append(found.Touched, t.short)
			}
			if t.machine != "" && !slices.Contains(found.Machines, t.machine) {
				found.Machines = append(found.Machines, t.machine)
			}
		}
	}
	return found
}

// admit takes in the orders that have run into the case's trouble since its first plan. They are only
// to be planned: nothing happens to them until that plan is confirmed, or lapses.
func (t *caseTx) admit(ctx context.Context, k engine.Kitchen) (err error) {
	var joining []engine.OrderID
	if t.c.Lasting, joining, err = t.newcomersTo(ctx, k, t.c); err != nil || len(joining) == 0 {
		return err
	}
	if unplanned, err := t.IsAnyCaseUnplanned(ctx); unplanned || err != nil {
		return err // they may be that case's doing
	}
	others, err := t.CasesWithFirstCall(ctx, t.c.CaseID, t.c.OpenedAt)
	if err != nil {
		return err
	}
	for _, other := range others {
		theirs, err := t.wantedBy(ctx, k, other)
		if err != nil {
			return err
		}
		joining = slices.DeleteFunc(joining, among(theirs))
	}
	if len(joining) == 0 {
		return nil
	}
	// Of two cases that want an order at the same moment, the second then sees it in the first.
	if err := t.TakeTurnOnOrders(ctx, db.Texts(joining...)); err != nil {
		return err
	}
	t.c.Round = max(t.c.Round, 1) // a case that threatened nobody has had its first round
	return t.Join(ctx, t.c.CaseID, db.Texts(joining...))
}

// newcomersTo returns what lasts of a case's trouble, and the orders that could join it.
func (t tx) newcomersTo(ctx context.Context, k engine.Kitchen, c db.Case) (engine.Lasting, []engine.OrderID, error) {
	if t.now.Sub(c.SaidAt) > longestShortage {
		c.Lasting.Goods = nil
	}
	live, err := t.LiveOrders(ctx, c.CaseID)
	if err != nil || !lasts(c.Lasting) {
		return c.Lasting, nil, err
	}
	lasting, threatened, err := k.Follow(c.Lasting, c.Impact, idsOf(live), t.now)
	if err != nil || len(threatened) == 0 {
		return lasting, nil, err
	}
	free, err := t.FreeToJoin(ctx, db.Texts(threatened...), c.CaseID)
	isFree := among(free)
	return lasting, slices.DeleteFunc(threatened, func(order engine.OrderID) bool { return !isFree(order) }), err
}

// wantedBy returns the orders that another case will plan for when it next looks.
func (t tx) wantedBy(ctx context.Context, k engine.Kitchen, c db.Case) ([]engine.OrderID, error) {
	if isOnFirstOffer(c) {
		plan, err := k.Plan(t.request(c, c.OnlyOrders))
		return ordersOf(plan.Orders), err
	}
	_, orders, err := t.newcomersTo(ctx, k, c)
	return orders, err
}

func among(orders []engine.OrderID) func(engine.OrderID) bool {
	set := make(map[engine.OrderID]bool, len(orders))
	for _, order := range orders {
		set[order] = true
	}
	return func(order engine.OrderID) bool { return set[order] }
}
