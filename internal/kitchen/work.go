package kitchen

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// SaveTask stores what overrides a line's derived schedule.
func SaveTask(ctx context.Context, q *db.Queries, order engine.OrderID, line engine.LineID, task engine.Task) error {
	return q.SaveTask(ctx, taskRow(order, line, task))
}

func taskOf(t db.Task) engine.Task {
	return engine.Task{Start: timeOf(t.StartsAt), End: timeOf(t.EndsAt), Machine: t.Machine, State: t.State, Pinned: t.Pinned}
}

func taskRow(order engine.OrderID, line engine.LineID, t engine.Task) db.SaveTaskParams {
	return db.SaveTaskParams{
		OrderID: order, LineID: line, StartsAt: nullable(t.Start), EndsAt: nullable(t.End),
		Machine: t.Machine, State: cmp.Or(t.State, engine.Scheduled), Pinned: t.Pinned,
	}
}

// Finish marks a line's work done and uses up its stock. It does so once, whether it is called for
// the line being ticked off, for the order being fulfilled, or for both. It returns what it took off the books.
func Finish(ctx context.Context, q *db.Queries, book *engine.Cookbook, order engine.Order, line *engine.Line, actor string) (used []engine.Need, err error) {
	if line.Task.State == engine.Done {
		return nil, nil
	}
	stock, countedAt, err := loadStock(ctx, q)
	if err != nil {
		return nil, err
	}
	began := cmp.Or(book.Schedule(order, *line).Start, order.Due)
	unstarted, err := q.LastSeenUnstarted(ctx, order.ID)
	if err != nil {
		return nil, err
	}
	if line.Task.State != engine.Started && len(unstarted) > 0 && unstarted[0].After(began) {
		began = unstarted[0]
	}
	for _, need := range book.Uses(*line, stock) {
		if !began.IsZero() && countedAt[need.Name].After(began) { // it had already left the shelf when the shelf was counted
			if err := q.AddMovement(ctx, db.AddMovementParams{
				Good: need.Name, Change: db.Quantity{Quantity: need.Quantity.Neg()}, Unbooked: db.Quantity{Quantity: need.Quantity}, Covered: true,
				Cause: causeOf(order.ID, line.ID), Actor: actor,
			}); err != nil {
				return nil, err
			}
			continue
		}
		left, err := Move(ctx, q, stock[need.Name], Movement{need.Name, need.Quantity.Neg(), causeOf(order.ID, line.ID), actor})
		if err != nil {
			return nil, err
		}
		used = append(used, engine.Need{Name: need.Name, Quantity: stock[need.Name].OnHand.Sub(left.OnHand)})
	}
	line.Task.State = engine.Done
	return used, SaveTask(ctx, q, order.ID, line.ID, line.Task)
}

// UndoWork undoes the marking of a line's work as started or done. It puts the stock that was used back on the books,
// unless that has been counted since.
func UndoWork(ctx context.Context, q *db.Queries, order engine.OrderID, line *engine.Line, tap db.Tap, actor string) error {
	stock, countedAt, err := loadStock(ctx, q)
	if err != nil {
		return err
	}
	for _, need := range tap.Used {
		if !countedAt[need.Name].After(tap.At) {
			if _, err := Move(ctx, q, stock[need.Name], Movement{need.Name, need.Quantity, causeOf(order, line.ID) + ", taken back", actor}); err != nil {
				return err
			}
		}
	}
	line.Task.State, line.Task.Start, line.Task.End = tap.State, tap.Start, tap.End
	return SaveTask(ctx, q, order, line.ID, line.Task)
}

func causeOf(order engine.OrderID, line engine.LineID) string {
	return fmt.Sprintf("order %s, line %s", order, line)
}

// Waive adds to what the owner has waived for a line, for as long as it is made as it is now.
func Waive(ctx context.Context, q *db.Queries, order engine.OrderID, line *engine.Line, more engine.Waiver) error {
	if line.Waiver != nil {
		more = engine.Waiver{Goods: slices.Concat(line.Waiver.Goods, more.Goods), Machines: slices.Concat(line.Waiver.Machines, more.Machines)}
	}
	line.Waiver = &more
	return q.SaveWaiver(ctx, db.SaveWaiverParams{OrderID: order, LineID: line.ID, MadeAs: waiverKey(*line), Waiver: more})
}

func addWaivers(ctx context.Context, q *db.Queries, ids []string, byID map[engine.OrderID]*engine.Order) error {
	waivers, err := q.Waivers(ctx, ids)
	for _, w := range waivers {
		if line := Line(byID[w.OrderID], w.LineID); line != nil && waiverKey(*line) == w.MadeAs {
			line.Waiver = &w.Waiver
		}
	}
	return err
}

// waiverKey identifies a line's quantity and recipe, so that its waiver lapses when either changes.
func waiverKey(line engine.Line) string {
	return fmt.Sprint(line.Quantity, " ", engine.Fold(cmp.Or(string(line.Recipe), line.Item)))
}
