package kitchen

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// Check refuses a revision that would remove something that an open case or an agreed swap depends on. It also
// carries over the swaps that are no longer offered but that are needed to resolve the name of an order's recipe.
func (r *Revision) Check(ctx context.Context, q *db.Queries) error {
	was, now := unitsOf(r.Was.Kitchen.Catalog), unitsOf(r.Now.Kitchen.Catalog)
	r.removedGoods = nil
	for name, unit := range was {
		if now[name] != unit {
			r.removedGoods = append(r.removedGoods, name)
		}
	}
	if len(r.removedGoods) > 0 {
		slices.Sort(r.removedGoods)
		open, err := q.OpenCases(ctx, math.MaxInt32, 0)
		if err != nil {
			return err
		}
		inUse, err := q.GoodsInUse(ctx, db.Texts(r.removedGoods...), mapSlice(open, func(c db.Case) string { return string(c.CaseID) }))
		if err != nil {
			return err
		}
		if len(inUse) > 0 {
			return problem.New(problem.Conflict, "in_a_case", "An open case is about %s, so until it is over that cannot be removed, renamed or counted in another unit.", inUse[0])
		}
	}
	return r.keepSwapsInUse()
}

func unitsOf(c engine.Catalog) map[engine.Name]engine.Unit {
	units := map[engine.Name]engine.Unit{}
	for _, i := range c.Ingredients {
		units[i.Name] = i.Unit.Canonical()
	}
	for _, r := range c.Recipes {
		units[r.Name] = cmp.Or(r.YieldUnit, engine.Each).Canonical()
	}
	return units
}

// keepSwapsInUse copies the one-off swaps into the new catalog. If an order would still lose its recipe, the swaps
// that the revision removed are kept too, as one-offs, which no plan offers.
func (r *Revision) keepSwapsInUse() error {
	next := &r.Now.Kitchen.Catalog
	var former []engine.Swap
	for _, s := range r.Was.Kitchen.Swaps {
		isSame := func(o engine.Swap) bool {
			return o.Recipe == s.Recipe && o.InsteadOf == s.InsteadOf && o.Use == s.Use && o.Becomes == s.Becomes && o.OneOff == s.OneOff
		}
		isGone := func(name engine.Name) bool { return slices.Contains(r.removedGoods, name) }
		if slices.ContainsFunc(next.Swaps, isSame) || slices.ContainsFunc([]engine.Name{s.Recipe, s.InsteadOf, s.Use, s.Becomes}, isGone) {
			continue
		}
		if s.OneOff {
			next.Swaps = append(next.Swaps, s)
		} else {
			s.OneOff = true
			former = append(former, s)
		}
	}
	order, recipe, err := r.firstOrderLosingRecipe()
	if err == nil && order != "" {
		next.Swaps = append(next.Swaps, former...)
		order, recipe, err = r.firstOrderLosingRecipe()
	}
	if err == nil && order != "" {
		return problem.New(problem.Conflict, "swap_agreed", "Order %s is to be made as %s, which would no longer be written down. Keep that until the order is done.", order, recipe)
	}
	return err
}

// firstOrderLosingRecipe returns an order that is made as, or being changed to, a recipe which only the old catalog knows.
func (r *Revision) firstOrderLosingRecipe() (engine.OrderID, engine.Name, error) {
	before, err := engine.NewCookbook(r.Was.Kitchen.Catalog)
	if err != nil {
		return "", "", err
	}
	after, err := engine.NewCookbook(r.Now.Kitchen.Catalog)
	if err != nil {
		return "", "", err
	}
	for _, order := range r.Was.Kitchen.Orders {
		for _, line := range order.Lines {
			if order.Standing == engine.Amending && line.Reserved != nil {
				line.Recipe = cmp.Or(line.Reserved.Recipe, line.Recipe)
			}
			if line.Recipe == "" || line.Task.State == engine.Done {
				continue
			}
			_, wasKnown := before.MadeAs(line)
			if _, isKnown := after.MadeAs(line); wasKnown && !isKnown {
				return order.ID, line.Recipe, nil
			}
		}
	}
	return "", "", nil
}
