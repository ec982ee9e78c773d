package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

func (a *App) loadKitchen(ctx context.Context) error {
	outside := a.orders.book == nil
	switch loaded, err := a.store.Kitchen(ctx); {
	case store.IsMissing(err):
		return a.importKitchen(ctx, outside)
	case err != nil:
		return err
	// In the wrong order system every order would look cancelled, and every hold would be released.
	case loaded.OutsideOrders && !outside:
		return errors.New("this kitchen's orders are in an outside order system; set --orders-url again")
	case !loaded.OutsideOrders && outside:
		return errors.New("this kitchen's orders are in the bundled order book; leave out --orders-url, or use a new data folder")
	default:
		a.HasKitchen, a.KitchenName = true, loaded.Catalog.Settings.Name
		return nil
	}
}

// importKitchen spans two databases. The book takes the same orders twice without harm, and the
// kitchen counts as loaded only once our own transaction commits, so an interrupted import is simply run again.
func (a *App) importKitchen(ctx context.Context, outside bool) error {
	if a.config.Kitchen == nil {
		return nil
	}
	now := time.Now().Truncate(time.Second)
	files, err := a.config.Kitchen(now)
	if err != nil {
		return err
	}
	if !outside {
		if err := a.orders.client.Put(ctx, files.Kitchen.Orders); err != nil {
			return fmt.Errorf("loading the orders: %w", err)
		}
	}
	a.HasKitchen, a.Imported, a.KitchenName = true, true, files.Kitchen.Settings.Name
	return a.store.Do(ctx, func(q *db.Queries) error { return kitchen.Import(ctx, q, files, outside, now) })
}
