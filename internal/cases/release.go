package cases

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// Ready is the held orders that can now be made as ordered, all at once.
type Ready struct {
	Total  int           `json:"total"`
	Orders []engine.Kept `json:"orders"` // the most urgent few
	Seen   engine.Digest `json:"seen"`   // stands for just these orders
}

const mostReadyNamed = 12

func readyOf(held []kitchen.Held) Ready {
	ready, digest := Ready{Total: len(held), Orders: []engine.Kept{}}, sha256.New()
	for i, h := range held {
		if fmt.Fprintf(digest, "%q %q ", h.CaseID, h.OrderID); i < mostReadyNamed {
			ready.Orders = append(ready.Orders, engine.Kept{Order: h.OrderID, Customer: h.Customer})
		}
	}
	ready.Seen = engine.Digest(fmt.Sprintf("%x", digest.Sum(nil)[:16]))
	return ready
}

// A Release names orders that are [Ready]: some by their ids, or all by what the owner was shown.
type Release struct {
	Orders []engine.OrderID `json:"orders,omitempty"`
	Seen   engine.Digest    `json:"seen,omitempty"`
}

// Released says how many orders were.
type Released struct {
	Count int `json:"released"`
}

// Release is the owner's as_ordered for orders that need no more than her word. It releases all that
// she names, or none.
func (d *Service) Release(ctx context.Context, by Caller, r Release) (Released, error) {
	if err := by.May(staff.Decide); err != nil {
		return Released{}, err
	}
	if (len(r.Orders) == 0) == (r.Seen == "") {
		return Released{}, problem.New(problem.Invalid, "orders_or_seen", `Say which to release, with either "orders" or "seen".`)
	}
	count, err := transact(ctx, d, func(t tx) (string, error) {
		return once(ctx, t, by, r, func() (string, error) {
			held, err := t.toRelease(ctx, r)
			if err != nil {
				return "", err
			}
			return strconv.Itoa(len(held)), t.releaseAsOrdered(ctx, by.Actor, held)
		})
	})
	if err != nil {
		return Released{}, err
	}
	n, err := strconv.Atoi(count)
	return Released{n}, err
}

func (t tx) toRelease(ctx context.Context, r Release) ([]kitchen.Held, error) {
	k, err := kitchen.Unnamed(ctx, t.Queries)
	if err != nil {
		return nil, err
	}
	held, err := kitchen.Releasable(ctx, t.Queries, k, t.now)
	if err != nil {
		return nil, err
	}
	if r.Seen != "" && r.Seen != readyOf(held).Seen {
		return nil, problem.New(problem.Conflict, "ready_changed", "The orders that can be made are no longer those that you were shown, so none was released. Look again.")
	}
	if r.Seen == "" {
		isReady := map[engine.OrderID]bool{}
		for _, order := range r.Orders {
			isReady[order] = false
		}
		held = slices.DeleteFunc(held, func(h kitchen.Held) bool { _, named := isReady[h.OrderID]; return !named })
		for _, h := range held {
			isReady[h.OrderID] = true
		}
		if i := slices.IndexFunc(r.Orders, func(order engine.OrderID) bool { return !isReady[order] }); i >= 0 {
			return nil, problem.New(problem.Conflict, "cannot_release", "Order %s is not one that can simply be made as ordered now, so none was released.", r.Orders[i])
		}
	}
	return held, kitchen.TakeTurnOnSupply(ctx, t.Queries, k)
}

func (t tx) releaseAsOrdered(ctx context.Context, by staff.Actor, held []kitchen.Held) error {
	byCase := map[engine.CaseID][]engine.OrderID{}
	for _, h := range held {
		byCase[h.CaseID] = append(byCase[h.CaseID], h.OrderID)
	}
	resolution := db.Resolution{Action: db.ActAsOrdered, By: by.Name(), At: t.now}
	for _, id := range slices.Sorted(maps.Keys(byCase)) {
		orders := byCase[id]
		if err := t.TakeTurnOnOrders(ctx, db.Texts(orders...)); err != nil {
			return err
		}
		if err := t.auditOrders(ctx, id, entry{db.EventDecided, by.Name(), string(db.ActAsOrdered)}, orders...); err != nil {
			return err
		}
		if err := t.markResolved(ctx, id, orders...); err != nil {
			return err
		}
		if err := t.SaveResolution(ctx, db.SaveResolutionParams{CaseID: id, Orders: db.Texts(orders...), Resolution: &resolution}); err != nil {
			return err
		}
		if err := t.ringCase(ctx, id); err != nil {
			return err
		}
	}
	return t.RingPlanningCases(ctx)
}
