package kitchen

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/files"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// Records returns the kitchen as its files would describe it.
func Records(ctx context.Context, q *db.Queries) (files.Loaded, error) {
	k, err := Whole(ctx, q)
	if err != nil {
		return files.Loaded{}, err
	}
	slices.SortFunc(k.Orders, func(a, b engine.Order) int { return cmp.Or(a.Due.Compare(b.Due), cmp.Compare(a.ID, b.ID)) })
	tasks, err := q.LiveTasks(ctx)
	return files.Loaded{Kitchen: k, Tasks: mapSlice(tasks, func(t db.Task) files.Task {
		return files.Task{Order: t.OrderID, Line: t.LineID, Task: taskOf(t)}
	})}, err
}

// BeginRevision must be the first thing that a transaction does if it goes on to change the records.
func BeginRevision(ctx context.Context, q *db.Queries, now time.Time) error {
	if err := q.LockRevision(ctx); err != nil {
		return err
	}
	return q.NextRevision(ctx, now)
}

// A Revision replaces a kitchen's records. Orders belong to the order system, so only those of Was count.
type Revision struct {
	Was, Now files.Loaded
	By       string
	At       time.Time

	removedGoods []engine.Name // the goods that are gone, or are now in another unit
}

// Save stores a revision that has passed [Revision.Check]. It writes only what differs.
func (r *Revision) Save(ctx context.Context, q *db.Queries) error {
	now := r.Now.Kitchen
	machines := mapSlice(now.Machines, func(m engine.Machine) string { return string(m.Name) })
	for _, save := range []func() error{
		func() error { return q.SaveCatalog(ctx, now.Catalog) },
		func() error { return q.CreateMachines(ctx, machines) },
		func() error { return q.DropMachines(ctx, machines) },
		func() error { return r.saveStock(ctx, q) },
		func() error { return r.saveDeliveries(ctx, q) },
		func() error { return r.saveCustomers(ctx, q) },
		func() error { return r.saveWork(ctx, q) },
	} {
		if err := save(); err != nil {
			return err
		}
	}
	return nil
}

// saveStock gives every ingredient and recipe a row, since a row is also what a reservation locks.
func (r *Revision) saveStock(ctx context.Context, q *db.Queries) error {
	if err := q.ForgetBooks(ctx, db.Texts(r.removedGoods...)); err != nil {
		return err
	}
	if err := q.DropGoods(ctx, db.Texts(r.removedGoods...)); err != nil {
		return err
	}
	var fresh []db.CreateStockParams
	for _, name := range slices.Sorted(maps.Keys(r.Now.Kitchen.Stock)) {
		now := r.Now.Kitchen.Stock[name]
		switch was, had := r.Was.Kitchen.Stock[name]; {
		case !had || slices.Contains(r.removedGoods, name):
			fresh = append(fresh, db.CreateStockParams{Good: name, Level: now.Level, OnHand: db.Quantity{Quantity: now.OnHand}})
		case was.Level != now.Level || !was.OnHand.Equal(now.OnHand):
			if err := Count(ctx, q, name, Recount{was, now, r.By, r.At}); err != nil {
				return err
			}
		}
	}
	_, err := q.CreateStock(ctx, fresh)
	return err
}

func (r *Revision) saveDeliveries(ctx context.Context, q *db.Queries) error {
	type key struct {
		engine.DeliveryID
		engine.Name
	}
	expected := map[key]engine.DeliveryLine{}
	for _, d := range r.Was.Kitchen.Deliveries {
		if d.Received == nil && !slices.Contains(r.removedGoods, d.Ingredient) {
			expected[key{d.Delivery, d.Ingredient}] = d
		}
	}
	var rows []db.SaveDeliveryLinesParams
	for _, d := range r.Now.Kitchen.Deliveries {
		was, had := expected[key{d.Delivery, d.Ingredient}]
		delete(expected, key{d.Delivery, d.Ingredient})
		if !had || was.Supplier != d.Supplier || !was.Due.Equal(d.Due) || !was.Quantity.Equal(d.Quantity) {
			rows = append(rows, db.SaveDeliveryLinesParams{DeliveryID: d.Delivery, Good: d.Ingredient, Supplier: d.Supplier, Due: d.Due, Quantity: db.Quantity{Quantity: d.Quantity}})
		}
	}
	for gone := range expected {
		if err := q.DropDeliveryLine(ctx, gone.DeliveryID, gone.Name); err != nil {
			return err
		}
	}
	return store.Run(q.SaveDeliveryLines(ctx, rows))
}

// saveWork stores the tasks that differ, and the claims of every order that now asks for something else.
func (r *Revision) saveWork(ctx context.Context, q *db.Queries) error {
	moved, err := r.saveTasks(ctx, q)
	if err != nil {
		return err
	}
	before, err := engine.NewCookbook(r.Was.Kitchen.Catalog)
	if err != nil {
		return err
	}
	after, err := engine.NewCookbook(r.Now.Kitchen.Catalog)
	if err != nil {
		return err
	}
	for _, order := range r.Was.Kitchen.Orders {
		var was, now claims
		was.addOwn(before, order)
		now.addOwn(after, order)
		if !was.equal(now) {
			moved = append(moved, order.ID)
		}
	}
	orders, err := Orders(ctx, q, moved...)
	if err != nil {
		return err
	}
	return SaveClaims(ctx, q, after, orders...)
}

func (r *Revision) saveTasks(ctx context.Context, q *db.Queries) (moved []engine.OrderID, err error) {
	type key struct {
		engine.OrderID
		engine.LineID
	}
	had := make(map[key]engine.Task, len(r.Was.Tasks))
	for _, t := range r.Was.Tasks {
		had[key{t.Order, t.Line}] = t.Task
	}
	var fresh []db.CreateTasksParams
	for _, t := range r.Now.Tasks {
		was, ok := had[key{t.Order, t.Line}]
		delete(had, key{t.Order, t.Line})
		switch {
		case !ok:
			fresh = append(fresh, db.CreateTasksParams(taskRow(t.Order, t.Line, t.Task)))
		case was.Start.Equal(t.Start) && was.End.Equal(t.End) && was.Machine == t.Machine && was.State == t.State && was.Pinned == t.Pinned:
			continue
		default:
			if err := SaveTask(ctx, q, t.Order, t.Line, t.Task); err != nil {
				return nil, err
			}
		}
		moved = append(moved, t.Order)
	}
	for gone := range had {
		if err := q.DropTask(ctx, gone.OrderID, gone.LineID); err != nil {
			return nil, err
		}
		moved = append(moved, gone.OrderID)
	}
	_, err = q.CreateTasks(ctx, fresh)
	return moved, err
}

func mapSlice[T, Row any](things []T, row func(T) Row) []Row {
	rows := make([]Row, len(things))
	for i, thing := range things {
		rows[i] = row(thing)
	}
	return rows
}
