package imports

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/kitchen/edit/merge"
	"github.com/promisepatch/promisepatch/internal/kitchen/files"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

// Fill loads files that were read as of a time into a kitchen that has no records, where there is
// nothing to merge. The orders go first: the kitchen counts as loaded only once our own transaction
// commits, so an interrupted load is simply run again.
func (d Importer) Fill(ctx context.Context, loaded files.Loaded, asOf time.Time) error {
	const by = "promisepatch"
	given := loaded.Given()
	if d.Book == nil {
		delete(given, files.Orders)
	} else if err := d.Book.Put(ctx, loaded.Kitchen.Orders); err != nil {
		return fmt.Errorf("loading the orders: %w", err)
	}
	_, err := cases.Revise(ctx, d.Cases, cases.Caller{}, "", func(q *db.Queries, now time.Time) (string, error) {
		was, err := kitchen.Records(ctx, q)
		if err != nil {
			return "", err
		}
		revision := kitchen.Revision{Was: was, Now: loaded, By: by, At: now}
		if err := revision.Save(ctx, q); err != nil {
			return "", err
		}
		if err := d.noteTillOrders(ctx, q, loaded); err != nil {
			return "", err
		}
		if err := saveBaselines(ctx, q, merge.Merge(merge.Request{Files: offered(given), FromShop: loaded.IsFromShop, Zone: time.UTC}).Next); err != nil {
			return "", err
		}
		return "", q.StageImport(ctx, db.StageImportParams{
			ImportID: step.ImportID(uuid.NewString()), State: step.ImportDone, StagedBy: by, StagedAt: asOf, FileNames: []string{}, Digest: loaded.Digest,
		})
	})
	return err
}

// noteTillOrders passes over an export whose orders are not read, because they are in an outside system.
func (d Importer) noteTillOrders(ctx context.Context, q *db.Queries, files files.Loaded) error {
	if d.Book == nil {
		return nil
	}
	return kitchen.NoteTillOrders(ctx, q, files)
}

// Export returns the kitchen as a workbook. It remembers what it wrote, so that when the workbook
// comes back, only what has been changed in it counts as a change.
func (d Importer) Export(ctx context.Context, by staff.Actor) ([]byte, error) {
	if err := by.May(staff.Decide); err != nil {
		return nil, err
	}
	records, err := store.Tx(ctx, d.Store, func(q *db.Queries) (files.Loaded, error) { return kitchen.Records(ctx, q) })
	if err != nil {
		return nil, err
	}
	tables := records.Tables()
	var workbook bytes.Buffer
	if err := files.WriteWorkbook(&workbook, tables); err != nil {
		return nil, err
	}
	tables = offered(tables)
	for _, table := range files.TableNames() { // an empty one has a sheet too
		tables[table] = append([]files.Row{}, tables[table]...)
	}
	return workbook.Bytes(), d.Store.Do(ctx, func(q *db.Queries) error {
		if err := saveBaselines(ctx, q, merge.Remember(merge.Exported, tables)); err != nil {
			return err
		}
		return q.Audit(ctx, db.AuditParams{Orders: []string{""}, Event: db.EventExported, Actor: by.Name()})
	})
}
