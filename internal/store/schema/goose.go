package schema

import (
	"context"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"github.com/promisepatch/promisepatch/internal/app/build"
)

// Goose returns a schema of our own. Its format is the number of the last file in the folder migrations.
func Goose(name Name, title, ledger string, embedded fs.FS) Schema {
	files, _ := fs.Sub(embedded, "migrations") // only a bad name fails, and only a bad pattern
	names, _ := fs.Glob(files, "*.sql")
	var last int64
	for _, file := range names {
		number, _ := goose.NumericComponent(file) // goose refuses such a file when it migrates
		last = max(last, number)
	}
	s := Schema{
		Name: name, Title: title, Known: Format(strconv.FormatInt(last, 10)), Ledgers: []string{ledger},
		Query: "SELECT version_id::text FROM " + ledger + " l WHERE version_id > 0 ORDER BY l.version_id DESC LIMIT 1",
	}
	s.MigrateTo = func(ctx context.Context, url string, format Format) error { return s.migrate(ctx, url, format, files) }
	return s
}

func (s Schema) migrate(ctx context.Context, url string, format Format, files fs.FS) error {
	number, err := strconv.ParseInt(string(format), 10, 64)
	if err != nil {
		return fmt.Errorf("%s has no format %q", s.Title, format)
	}
	config, err := ParseURL(url)
	if err != nil {
		return err
	}
	conn, err := pgx.ConnectConfig(ctx, config.ConnConfig)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if present, err := s.FormatIn(ctx, conn); err != nil || present == format {
		return err
	}

	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 300)) // processes that start together take turns
	if err != nil {
		return err
	}
	database := stdlib.OpenDB(*config.ConnConfig)
	defer database.Close()
	provider, err := goose.NewProvider(goose.DialectPostgres, database, files,
		goose.WithSessionLocker(locker), goose.WithDisableGlobalRegistry(true), goose.WithTableName(s.Ledgers[0]))
	if err != nil {
		return err
	}
	applied, err := provider.UpTo(ctx, number)
	if err != nil || len(applied) == 0 {
		return err
	}
	// A comment, because an older build must find it whatever has become of the tables.
	_, err = conn.Exec(ctx, "COMMENT ON TABLE "+s.Ledgers[0]+" IS '"+strings.ReplaceAll(build.Commit(), "'", "''")+"'")
	return err
}
