// Package db is the order book's schema, and the queries that sqlc generates for it.
package db

import (
	"embed"

	"github.com/promisepatch/promisepatch/internal/schema"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Schema is the order book's database.
var Schema = schema.Goose("orders", "the order book", "order_book_migrations", migrations)
