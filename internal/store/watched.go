package store

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/promisepatch/promisepatch/internal/store/db"
)

// watched runs queries, and turns the errors that mean an outage into a [problem.OutageError]. Only here is it
// known that a network's error is the database's.
type watched struct {
	db      db.DBTX
	outages *outages
}

type errorClassifier func(error) error

func (w watched) classifier(ctx context.Context) errorClassifier {
	return func(err error) error { return w.outages.name(ctx, err) }
}

func (w watched) Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	tag, err := w.db.Exec(ctx, sql, args...)
	return tag, w.outages.name(ctx, err)
}

func (w watched) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	rows, err := w.db.Query(ctx, sql, args...)
	return watchedRows{rows, w.classifier(ctx)}, w.outages.name(ctx, err)
}

func (w watched) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	return watchedRow{w.db.QueryRow(ctx, sql, args...), w.classifier(ctx)}
}

func (w watched) CopyFrom(ctx context.Context, table pgx.Identifier, columns []string, rows pgx.CopyFromSource) (int64, error) {
	n, err := w.db.CopyFrom(ctx, table, columns, rows)
	return n, w.outages.name(ctx, err)
}

func (w watched) SendBatch(ctx context.Context, batch *pgx.Batch) pgx.BatchResults {
	return watchedBatch{w.db.SendBatch(ctx, batch), w.classifier(ctx)}
}

type watchedRows struct {
	pgx.Rows
	name errorClassifier
}

func (r watchedRows) Err() error { return r.name(r.Rows.Err()) }

type watchedRow struct {
	row  pgx.Row
	name errorClassifier
}

func (r watchedRow) Scan(into ...any) error { return r.name(r.row.Scan(into...)) }

type watchedBatch struct {
	pgx.BatchResults
	name errorClassifier
}

func (b watchedBatch) Exec() (pgconn.CommandTag, error) {
	tag, err := b.BatchResults.Exec()
	return tag, b.name(err)
}
