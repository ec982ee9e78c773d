package cases

import (
	"context"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// An Unsuitability is what an order holds that its customer excludes, or that breaks a diet.
type Unsuitability struct {
	Why        []string `json:"why"`
	AcceptedBy string   `json:"accepted_by,omitempty"` // the owner who said to make it all the same
}

func unsuitabilityOf(row db.UnsuitableOrder) *Unsuitability {
	return &Unsuitability{engine.Unsuitable{Findings: row.Findings}.Sentences(), row.AcceptedBy}
}

func (t tx) addUnsuitable(ctx context.Context, ids []string, byID map[engine.OrderID]*OrderView) error {
	rows, err := t.UnsuitableAmong(ctx, ids)
	for _, row := range rows {
		byID[row.OrderID].Unsuitable = unsuitabilityOf(row)
	}
	for _, v := range byID {
		if db.Ending(v.Reason) == db.EndUnsuitable && v.State == db.OrderEscalated && v.Unsuitable == nil {
			v.Why = "The order had something in it that its customer cannot have. By the records, it no longer does."
		}
	}
	return err
}

// An UnsuitableOrder is an order with its [Unsuitability].
type UnsuitableOrder struct {
	Order    engine.OrderID `json:"order"`
	Customer string         `json:"customer"`
	Case     engine.CaseID  `json:"case,omitempty"` // in which it is held for the owner, if it is
	Unsuitability
}

// UnsuitableOrders returns those that the owner has not accepted, the soonest due first.
func UnsuitableOrders(ctx context.Context, q *db.Queries) ([]UnsuitableOrder, error) {
	rows, err := q.AllUnsuitable(ctx)
	all := []UnsuitableOrder{}
	for _, row := range rows {
		if u := row.UnsuitableOrder; u.AcceptedBy == "" {
			all = append(all, UnsuitableOrder{u.OrderID, row.Customer, engine.CaseID(row.HeldIn), *unsuitabilityOf(u)})
		}
	}
	return all, err
}

// reviewOrders holds those of some changed orders that have become unsuitable. The orders with which
// a kitchen first starts are only flagged: nothing has happened to them.
func (t tx) reviewOrders(ctx context.Context, changed []engine.Order) error {
	news, err := kitchen.ReviewOrders(ctx, t.Queries, changed)
	if err != nil || len(news) == 0 {
		return err
	}
	if readAt, err := t.OrdersReadAt(ctx); readAt == nil || err != nil {
		return err
	}
	return t.hold(ctx, byRules, db.EndUnsuitable, news)
}

// reviewWords holds those of some orders that have in them what their customer has just warned against.
func (t tx) reviewWords(ctx context.Context, ids ...engine.OrderID) error {
	orders, err := kitchen.Orders(ctx, t.Queries, ids...)
	if err != nil {
		return err
	}
	return t.reviewOrders(ctx, orders)
}

func (t tx) reviewAllOrders(ctx context.Context) error {
	news, err := kitchen.ReviewAllOrders(ctx, t.Queries)
	if err != nil {
		return err
	}
	return t.hold(ctx, byRules, db.EndUnsuitable, news)
}

// acceptUnsuitable goes on only if the order as it will be made suits its customer, or the owner accepts that it does not.
func (r *resolving) acceptUnsuitable(ctx context.Context) error {
	k := r.k
	k.Orders = []engine.Order{*r.order}
	found, err := k.Unsuitable()
	switch {
	case err != nil || len(found) == 0 || r.isAccepted && !found[0].IsNewSince(r.findings):
		return err
	case !r.AcceptUnsuitable:
		return problem.New(problem.Conflict, "unsuitable", "%s To go ahead, say that the customer wants it all the same.", strings.Join(found[0].Sentences(), " ")).In("accept_unsuitable")
	}
	if err := store.Run(r.SaveUnsuitable(ctx, []db.SaveUnsuitableParams{{OrderID: r.order.ID, Findings: found[0].Findings, AcceptedBy: r.result.By}})); err != nil {
		return err
	}
	return r.auditOrders(ctx, r.c.CaseID, entry{db.EventAccepted, r.result.By, ""}, r.order.ID)
}
