package cases

import (
	"context"
	"math"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// reconsider has a case that is already under way follow a correction of its facts.
func (t *caseTx) reconsider(ctx context.Context) error {
	id := t.c.CaseID
	k, err := kitchen.Whole(ctx, t.Queries)
	if err != nil {
		return err
	}
	rows, err := t.CaseOrders(ctx, db.CaseOrdersParams{CaseID: id, Most: math.MaxInt32})
	if err != nil {
		return err
	}
	plan, err := k.Plan(t.request(t.c, nil))
	if err != nil {
		return err
	}
	troubles, err := k.Troubles(t.now)
	if err != nil {
		return err
	}
	s := sortOut(rows, plan.Orders, troubles)

	if err := t.voidQuestions(ctx, db.EndStale, s.again); err != nil {
		return err
	}
	if err := t.Advance(ctx, db.AdvanceParams{State: db.OrderStale, CaseID: id, Orders: db.Texts(s.again...)}); err != nil {
		return err
	}
	if err := t.letOff(ctx, db.EndCorrected, s.fine); err != nil {
		return err
	}
	return t.Join(ctx, id, db.Texts(ordersOf(s.added)...))
}

// A sorting is what becomes of a case's orders after a correction. The rest stay as they are.
type sorting struct {
	fine  []engine.OrderID  // no longer in trouble
	again []engine.OrderID  // to be planned anew
	added []engine.Proposal // threatened only by the right facts
}

func sortOut(rows []db.CaseOrder, proposals []engine.Proposal, troubles []engine.Trouble) (s sorting) {
	threatened, known, troubled := map[engine.OrderID]bool{}, map[engine.OrderID]bool{}, map[engine.OrderID][]engine.Threat{}
	for _, p := range proposals {
		threatened[p.Order] = true
	}
	for _, trouble := range troubles {
		troubled[trouble.Order] = trouble.Evidence
	}
	for _, row := range rows {
		order := row.OrderID
		known[order] = true
		withOwner, waiting := row.State == db.OrderEscalated && row.Escalation != db.EndUncertain, row.State == db.OrderWaiting
		switch {
		case row.Disputed || row.Resolution != nil && row.InCharge:
		case (withOwner || waiting) && !threatened[order] && troubled[order] == nil:
			s.fine = append(s.fine, order)
		case withOwner && row.Escalation == "", // it had no fix, and may have one now
			waiting && !slices.Equal(troublesOf(row.Proposal), troublesOf(engine.Proposal{Evidence: troubled[order]})),
			row.State == db.OrderCleared && threatened[order]:
			s.again = append(s.again, order)
		}
	}
	s.added = slices.DeleteFunc(proposals, func(p engine.Proposal) bool { return known[p.Order] })
	return s
}

// voidQuestions closes the orders' attempts, and has the customers who were asked told so.
func (t tx) voidQuestions(ctx context.Context, why db.Ending, orders []engine.OrderID) error {
	if err := t.OweNotices(ctx, new(t.now.Add(noticeWindow)), db.Texts(orders...)); err != nil {
		return err
	}
	return t.closeAttempts(ctx, why, orders)
}

// letOff clears orders that can be made as they are. One that an earlier case could not tell about goes back there.
func (t *caseTx) letOff(ctx context.Context, why db.Ending, orders []engine.OrderID) error {
	id := t.c.CaseID
	if err := t.voidQuestions(ctx, why, orders); err != nil {
		return err
	}
	if err := t.release(ctx, id, db.OrderCleared, orders...); err != nil {
		return err
	}
	if err := t.auditOrders(ctx, id, entry{db.EventCleared, byRules, string(why)}, orders...); err != nil {
		return err
	}
	inherited, err := t.InheritedUnknowns(ctx, db.Texts(orders...), id)
	for i := 0; err == nil && i < len(inherited); i++ {
		err = t.handBack(ctx, inherited[i].CaseID, "", inherited[i].OrderID)
	}
	return err
}
