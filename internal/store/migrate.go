package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

var (
	//go:embed migrations/*.sql
	migrations embed.FS
	//go:embed role.sql
	roleSQL string
)

// migrate reports whether the restricted role is ready for use.
func migrate(ctx context.Context, config pgx.ConnConfig) (restricted bool, err error) {
	owner := stdlib.OpenDB(config)
	defer owner.Close()

	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return false, err
	}
	locker, err := lock.NewPostgresSessionLocker()
	if err != nil {
		return false, err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, owner, files, goose.WithSessionLocker(locker))
	if err != nil {
		return false, err
	}
	if _, err := provider.Up(ctx); err != nil {
		return false, err
	}
	found, known, err := provider.GetVersions(ctx)
	if err != nil {
		return false, err
	}
	if found > known {
		return false, fmt.Errorf("it was written by a newer PromisePatch (data format %d; this one knows up to %d)", found, known)
	}
	_, err = owner.ExecContext(ctx, roleSQL)
	if sqlState(err) == insufficientPrivilege {
		return false, nil
	}
	return err == nil, err
}
