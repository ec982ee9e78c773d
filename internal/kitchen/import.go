package kitchen

import (
	"cmp"
	"context"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/sheets"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// Import fills an empty store from a kitchen's files. It leaves out the orders, which belong to
// the order system and come back from there.
func Import(ctx context.Context, q *db.Queries, files sheets.Loaded, outsideOrders bool, now time.Time) error {
	k := files.Kitchen
	if err := q.CreateKitchen(ctx, db.CreateKitchenParams{Catalog: k.Catalog, LoadedAt: now, OutsideOrders: outsideOrders}); err != nil {
		return err
	}
	if _, err := q.CreateStock(ctx, stockRows(k)); err != nil {
		return err
	}
	if _, err := q.CreateDeliveries(ctx, each(k.Deliveries, func(d engine.DeliveryLine) db.CreateDeliveriesParams {
		return db.CreateDeliveriesParams{DeliveryID: d.Delivery, Good: d.Ingredient, Supplier: d.Supplier, Due: d.Due, Quantity: db.Quantity{Quantity: d.Quantity}}
	})); err != nil {
		return err
	}
	if err := q.CreateMachines(ctx, each(k.Machines, func(m engine.Machine) string { return string(m.Name) })); err != nil {
		return err
	}
	if _, err := q.CreateCustomers(ctx, each(k.Customers, func(c engine.Customer) db.CreateCustomersParams {
		return db.CreateCustomersParams{Contact: c.Contact, Telegram: c.Telegram, Preferences: c.Preferences, Keys: append([]string{}, c.Keys()...)}
	})); err != nil {
		return err
	}
	_, err := q.CreateTasks(ctx, each(files.Tasks, func(t sheets.Task) db.CreateTasksParams {
		return db.CreateTasksParams(taskRow(t.Order, t.Line, t.Task))
	}))
	return err
}

// stockRows gives every ingredient and recipe a row, since a row is also what a reservation takes its turn on.
func stockRows(k engine.Kitchen) []db.CreateStockParams {
	row := func(name engine.Name, otherwise engine.Level) db.CreateStockParams {
		stock := k.Stock[name]
		return db.CreateStockParams{Good: name, Level: cmp.Or(stock.Level, otherwise), OnHand: db.Quantity{Quantity: stock.OnHand}}
	}
	return append(
		each(k.Ingredients, func(i engine.Ingredient) db.CreateStockParams { return row(i.Name, engine.Uncounted) }),
		each(k.Recipes, func(r engine.Recipe) db.CreateStockParams { return row(r.Name, engine.Counted) })...)
}

func each[T, Row any](things []T, row func(T) Row) []Row {
	rows := make([]Row, len(things))
	for i, thing := range things {
		rows[i] = row(thing)
	}
	return rows
}
