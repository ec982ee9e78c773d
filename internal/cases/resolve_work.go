package cases

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/intake"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/cell"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/text/names"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// The owner's two decisions that leave the customer with what they ordered.

func (r *resolving) asOrdered(ctx context.Context) error {
	if err := r.stockFound(ctx); err != nil {
		return err
	}
	var undo []engine.Choice
	for _, line := range r.disputedSwaps() {
		undo = append(undo, engine.Choice{Line: line.ID})
	}
	if len(undo) > 0 {
		proposal, _, err := r.k.Choose(r.order.ID, undo, r.now) // what is in its way is weighed below
		if err != nil {
			return err
		}
		if _, err := r.write(ctx, proposal); err != nil {
			return err
		}
	} else if err := r.markResolved(ctx, r.c.CaseID, r.order.ID); err != nil {
		return err
	}
	if err := r.pinIfHarmless(ctx); err != nil {
		return err
	}
	return r.accept(ctx)
}

func (r *resolving) stockFound(ctx context.Context) error {
	goods := names.Goods(r.k.Catalog)
	for _, text := range slices.Sorted(maps.Keys(r.Found)) {
		name, err := goods.Find(text)
		var amount engine.Quantity
		if err == nil {
			amount, err = intake.ParseQuantity(r.Found[text], name, r.k)
		}
		if err != nil {
			return problem.New(problem.Invalid, "bad_found", "%s", err).In("found." + text)
		}
		if r.k.Stock[name], err = kitchen.Move(ctx, r.Queries, r.k.Stock[name], kitchen.Movement{
			Name: name, Change: amount, Cause: "found for order " + string(r.order.ID), Actor: r.result.By,
		}); err != nil {
			return err
		}
		r.result.Found = append(r.result.Found, engine.Need{Name: name, Quantity: amount})
	}
	return nil
}

// pinIfHarmless keeps stock that was found for this order from going to an earlier one that is short too.
func (r *resolving) pinIfHarmless(ctx context.Context) error {
	if len(r.Found) == 0 {
		return nil
	}
	lines := r.order.Lines
	r.order.Lines = slices.Clone(lines)
	for i := range lines {
		r.order.Lines[i].Task.Pinned = true
	}
	own, others, err := r.weigh()
	if r.order.Lines = lines; err != nil || len(own)+len(others) > 0 {
		return err
	}
	return r.pin(ctx, r.result.By, r.order, true)
}

func (r *resolving) retime(ctx context.Context) error {
	if len(r.disputedSwaps()) > 0 {
		return problem.New(problem.Conflict, "swap_disputed", "First settle what it is made as: keep the swap, or go back to what was ordered.")
	}
	calendar, err := cell.NewCalendar(r.k.Settings, r.now)
	if err != nil {
		return err
	}
	start, err := calendar.Time(r.Start)
	switch {
	case strings.TrimSpace(r.Start) == "":
		return problem.New(problem.Invalid, "bad_start", "Say when it is to start.").In("start")
	case err != nil:
		return problem.New(problem.Invalid, "bad_start", "%s", err).In("start")
	case start.Before(r.now.Add(-time.Minute)):
		return problem.New(problem.Invalid, "bad_start", "That time has passed.").In("start")
	}
	if r.result.Fixes, err = r.k.Retime(r.order.ID, start.UTC(), r.now); err != nil {
		return problem.New(problem.Conflict, "cannot_retime", "It cannot start then: %s.", err).In("start")
	}
	if r.result.Overrode = isLate(r.result.Fixes, r.order.Due); r.result.Overrode && !r.Override {
		return problem.New(problem.Conflict, "would_be_late", "It would be ready only after it is due. To go ahead, say that you accept that.").In("override")
	}
	book, err := engine.NewCookbook(r.k.Catalog)
	if err != nil {
		return err
	}
	if err := r.reschedule(ctx, book, r.order, r.result.Fixes); err != nil {
		return err
	}
	if err := r.auditOrders(ctx, r.c.CaseID, entry{db.EventRetimed, r.result.By, ""}, r.order.ID); err != nil {
		return err
	}
	if err := r.markResolved(ctx, r.c.CaseID, r.order.ID); err != nil {
		return err
	}
	return r.accept(ctx)
}

func isLate(fixes []engine.Fix, due time.Time) bool {
	return !due.IsZero() && slices.ContainsFunc(fixes, func(f engine.Fix) bool { return f.End.After(due) })
}
