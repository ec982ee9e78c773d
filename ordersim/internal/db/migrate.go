// Package db is the order book's schema, and the queries that sqlc generates for it.
package db

import (
	"context"
	"embed"

	"github.com/promisepatch/promisepatch/internal/store/schema"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Schema is the order book's database.
var Schema = schema.Goose("orders", "the order book", "order_book_migrations", migrations)

const grants = `DO $$ BEGIN
	IF EXISTS (SELECT FROM pg_roles WHERE rolname = 'promisepatch_book') THEN
		PERFORM pg_advisory_xact_lock(hashtext('promisepatch_book'));
		GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO promisepatch_book;
		REVOKE INSERT, UPDATE, DELETE ON order_book_migrations FROM promisepatch_book;
	END IF;
END $$`

// Migrate brings the schema up to date, and gives the restricted role its rights if there is one.
func Migrate(ctx context.Context, url string) error {
	if err := Schema.MigrateTo(ctx, url, Schema.Known); err != nil {
		return err
	}
	return schema.Exec(ctx, url, grants)
}
