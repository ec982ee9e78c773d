package app

import (
	"context"
	"errors"
	"time"

	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// ready returns why a case could not run now, or nil.
func (a *App) ready(ctx context.Context) error {
	notReady := func(why string) error { return problem.New(problem.Unavailable, "not_ready", "%s", why) }
	if room := a.config.CheckRoom; room != nil {
		if err := room(); err != nil {
			return notReady("The data folder's disk is full, or nearly.")
		}
	}
	err := a.store.Writable(ctx)
	if outage, ok := errors.AsType[*problem.OutageError](err); ok {
		return notReady(outage.Reason())
	} else if err != nil {
		return notReady("The database cannot be written to.")
	}

	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	if !a.config.WithoutTemporal && a.temporal.Ping(ctx) != nil {
		return notReady("Temporal does not answer.")
	}
	if a.config.Listener == nil { // a worker is needed to load a kitchen
		return nil
	}
	if catalog, err := kitchen.Catalog(ctx, a.store.Queries); err != nil {
		return notReady("The database does not answer.")
	} else if kitchen.IsEmpty(catalog) {
		return notReady("No kitchen is loaded.")
	}
	select {
	case <-a.OrdersRead():
		return nil
	default:
		return notReady("The orders have not been read yet.")
	}
}
