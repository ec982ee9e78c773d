package main

import (
	"context"
	"fmt"

	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/internal/app"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/temporal/cluster"
)

type migrateCommand struct {
	DatabaseURL string `required:"" help:"The PostgreSQL database, as the user who is to own its tables." placeholder:"URL"`
	Book        bool   `default:"true" negatable:"" help:"Prepare the bundled order book too, in the database NAME_orders."`
	temporalFlags
}

func (c *migrateCommand) Run(ctx context.Context, term terminal) error {
	config, err := c.temporal()
	if err != nil {
		return err
	}
	if err := app.Migrate(ctx, c.DatabaseURL, c.Book); err != nil {
		return err
	}
	fmt.Fprintf(term.out, "The data is in format %s.\n", store.Schema.Known)
	if config.Address == "" {
		return nil
	}
	temporal, err := cluster.Dial(ctx, config, zap.NewNop())
	if err != nil {
		return err
	}
	defer temporal.Close()
	if _, err := temporal.Prepare(ctx); err != nil {
		return err
	}
	_, err = fmt.Fprintf(term.out, "Temporal's namespace %s is ready.\n", temporal.Namespace)
	return err
}
