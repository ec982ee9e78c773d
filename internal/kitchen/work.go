package kitchen

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// SaveTask stores what overrides a line's derived schedule.
func SaveTask(ctx context.Context, q *db.Queries, order engine.OrderID, line engine.LineID, task engine.Task) error {
	return q.SaveTask(ctx, taskRow(order, line, task))
}

func taskRow(order engine.OrderID, line engine.LineID, t engine.Task) db.SaveTaskParams {
	return db.SaveTaskParams{
		OrderID: order, LineID: line, StartsAt: nullable(t.Start), EndsAt: nullable(t.End),
		Machine: t.Machine, State: cmp.Or(t.State, engine.Scheduled), Pinned: t.Pinned,
	}
}

// Finish marks a line's work done and uses up its stock. It does so once, whether it is called for
// the line being ticked off, for the order being fulfilled, or for both.
func Finish(ctx context.Context, q *db.Queries, book *engine.Cookbook, order engine.Order, line *engine.Line, actor string) error {
	if line.Task.State == engine.Done {
		return nil
	}
	rows, err := q.AllStock(ctx)
	if err != nil {
		return err
	}
	stock, countedAt := map[engine.Name]engine.Stock{}, map[engine.Name]time.Time{}
	for _, row := range rows {
		stock[row.Good], countedAt[row.Good] = engine.Stock{Level: row.Level, OnHand: row.OnHand.Quantity}, timeOf(row.CountedAt)
	}
	began := cmp.Or(book.Schedule(order, *line).Start, order.Due)
	unstarted, err := q.LastSeenUnstarted(ctx, order.ID)
	if err != nil {
		return err
	}
	if line.Task.State != engine.Started && len(unstarted) > 0 && unstarted[0].After(began) {
		began = unstarted[0]
	}
	for _, need := range book.Uses(*line, stock) {
		if !began.IsZero() && countedAt[need.Name].After(began) {
			continue // it had already left the shelf when the shelf was counted
		}
		used := Movement{need.Name, need.Quantity.Neg(), fmt.Sprintf("order %s, line %s", order.ID, line.ID), actor}
		if _, err := Move(ctx, q, stock[need.Name], used); err != nil {
			return err
		}
	}
	line.Task.State = engine.Done
	return SaveTask(ctx, q, order.ID, line.ID, line.Task)
}
