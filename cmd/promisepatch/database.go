package main

import (
	"context"
	"errors"
	"fmt"

	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/internal/app/stack"
	"github.com/promisepatch/promisepatch/internal/app/stack/datadir"
	"github.com/promisepatch/promisepatch/internal/app/stack/postgres"
)

// withDatabase uses an outside PostgreSQL, or the one that up is running in a data folder, or else starts that one
// until use returns.
func withDatabase(ctx context.Context, folder, outsideURL string, use func(url string) error) error {
	if outsideURL != "" {
		return use(outsideURL)
	}
	if !postgres.Exists(stack.PostgresDir(folder)) {
		return fmt.Errorf("%s holds no database; if it runs on an outside PostgreSQL, give --database-url", folder)
	}
	dir, err := datadir.Open(folder)
	if errors.Is(err, datadir.ErrInUse) {
		url, err := postgres.RunningURL(stack.PostgresDir(folder))
		if err != nil {
			return fmt.Errorf("%s is in use, and %w", folder, err)
		}
		return use(url)
	} else if err != nil {
		return err
	}
	defer dir.Close()
	return withEmbedded(ctx, dir, use)
}

func withEmbedded(ctx context.Context, dir *datadir.Dir, use func(url string) error) error {
	server, err := postgres.Start(ctx, stack.PostgresDir(dir.Path()), zap.NewNop())
	if err != nil {
		return err
	}
	return errors.Join(use(server.URL()), server.Stop())
}
