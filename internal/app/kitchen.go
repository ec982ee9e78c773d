package app

import (
	"context"
	"errors"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
)

// loadKitchen begins with an empty kitchen, and fills it from the files if nobody has written anything in it.
func (a *App) loadKitchen(ctx context.Context) error {
	outside := a.orders.book == nil
	if err := a.store.CreateKitchen(ctx, engine.Catalog{Settings: engine.DefaultSettings()}, outside); err != nil {
		return err
	}
	switch loaded, err := a.store.Kitchen(ctx); {
	case err != nil:
		return err
	// In the wrong order system every order would look cancelled, and every hold would be released.
	case loaded.OutsideOrders && !outside:
		return errors.New("this kitchen's orders are in an outside order system; set --orders-url again")
	case !loaded.OutsideOrders && outside:
		return errors.New("this kitchen's orders are in the bundled order book; leave out --orders-url, or use a new data folder")
	}
	revision, err := a.store.Revision(ctx)
	if a.Imported = err == nil && revision == 0 && a.config.Kitchen != nil; a.Imported {
		err = a.fillKitchen(ctx)
	}
	if err != nil {
		return err
	}
	catalog, err := kitchen.Catalog(ctx, a.store.Queries)
	a.HasKitchen, a.KitchenName = !kitchen.IsEmpty(catalog), catalog.Settings.Name
	return err
}

func (a *App) fillKitchen(ctx context.Context) error {
	now := time.Now().Truncate(time.Second)
	files, err := a.config.Kitchen(now)
	if err != nil {
		return err
	}
	return a.dock.Fill(ctx, files, now)
}
