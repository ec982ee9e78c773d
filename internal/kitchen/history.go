package kitchen

import (
	"context"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases/audit"
	"github.com/promisepatch/promisepatch/internal/kitchen/edit/merge"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

// An Edit is what one person changed in the records at one time.
type Edit struct {
	By      string
	At      time.Time
	Import  step.ImportID  // if it was not by hand
	Order   engine.OrderID // if it is about one
	Changes []merge.Change
}

// Log enters an edit in the audit, and its words in the history of the records.
func Log(ctx context.Context, q *db.Queries, e Edit) error {
	if len(e.Changes) == 0 {
		return nil
	}
	if _, err := q.AddEdits(ctx, mapSlice(e.Changes, func(c merge.Change) db.AddEditsParams {
		return db.AddEditsParams{At: e.At, Actor: e.By, ImportID: e.Import, Subject: c.Owner(), Change: c}
	})); err != nil {
		return err
	}
	entry := db.AuditParams{Orders: db.Texts(e.Order), Event: audit.Edited, Actor: e.By, Detail: string(e.Changes[0].Topic)}
	if e.Import != "" {
		entry.Event, entry.Detail = audit.Imported, string(e.Import)
	}
	return q.Audit(ctx, entry)
}
