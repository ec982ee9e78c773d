package store

import (
	"context"
	"embed"

	"github.com/promisepatch/promisepatch/internal/schema"
)

var (
	//go:embed migrations/*.sql
	migrations embed.FS
	//go:embed role.sql
	roleSQL string
)

// Schema is the product's database. Its format is what users know as the data format.
var Schema = schema.Goose(schema.Product, "the product's database", "goose_db_version", migrations)

// migrate reports whether the restricted role is ready for use.
func migrate(ctx context.Context, url string) (restricted bool, err error) {
	if err := Schema.MigrateTo(ctx, url, Schema.Known); err != nil {
		return false, err
	}
	owner, err := Schema.Connect(ctx, url)
	if err != nil {
		return false, err
	}
	defer owner.Close(ctx)
	_, err = owner.Exec(ctx, roleSQL)
	if sqlState(err) == insufficientPrivilege {
		return false, nil
	}
	return err == nil, err
}
