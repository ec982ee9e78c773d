// Package storefront makes an [orders.System] of a web shop that has no versions, no conditional
// write, no due times and no field for what a line is made as. Each kind of shop supplies an [API].
package storefront

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/shops"
	"github.com/promisepatch/promisepatch/internal/orders"
)

// An API is one kind of shop. Its errors are fit for an [orders.System].
type API interface {
	// List calls each with pages, which may be empty. For the zero time they have at least the open
	// orders; otherwise at least those that changed since then.
	List(ctx context.Context, changedSince time.Time, each func(page []Order) error) error
	// Find returns the shop's own key for the order with this number, or [orders.ErrNotFound].
	Find(ctx context.Context, number string) (Ref, error)
	// Read reads an order afresh, or returns [orders.ErrNotFound].
	Read(ctx context.Context, ref Ref) (Order, error)
	// Prepare makes the shop ready to show a record. It comes before the read on which a write rests.
	Prepare(ctx context.Context) error
	// Write replaces the record of an order that has just been read, and tries once.
	Write(ctx context.Context, o Order, record Record) error
	// Probe checks that the shop lets us read and write. Its error is in an owner's words.
	Probe(ctx context.Context) (Sample, error)
	// Notice checks a webhook, and returns the Ref and Number of the order that it names, if any.
	Notice(n Notice) (Order, error)
}

// A Kitchen says how a shop's words are to be read.
type Kitchen struct {
	Due shops.DueFields
	// Catalog is asked at each read, because the owner may change the zone or a recipe at any time.
	Catalog func(context.Context) (engine.Catalog, error)
	Ledger  Ledger // nil if nothing is to be kept
}

// A System is a shop as an [orders.System], and checks its [orders.Notices]. It is safe for concurrent use.
type System struct {
	api      API
	kind     orders.Kind
	kitchen  Kitchen
	register register
	// A case's orders are handled concurrently, which would swamp a small host. A write takes more requests than
	// the read before it, and must not queue for long, so more of them may run at once.
	reads, writes *semaphore.Weighted
}

const readsAtOnce, writesAtOnce = 4, 8

var (
	_ orders.System  = (*System)(nil)
	_ orders.Notices = (*System)(nil)
)

// New returns the System of a shop. It makes no request.
func New(kind orders.Kind, api API, kitchen Kitchen) *System {
	return &System{
		api: api, kind: kind, kitchen: kitchen, reads: semaphore.NewWeighted(readsAtOnce), writes: semaphore.NewWeighted(writesAtOnce),
		register: register{ledger: cmp.Or(kitchen.Ledger, Ledger(new(memory)))},
	}
}

// List implements [orders.System].
func (s *System) List(ctx context.Context, changedSince time.Time, each func(page []engine.Order) error) error {
	reader, err := s.kitchen.reader(ctx)
	if err != nil {
		return err
	}
	return s.api.List(ctx, changedSince, func(listed []Order) error {
		ids, err := s.register.enter(ctx, listed...)
		if err != nil {
			return err
		}
		var page []engine.Order
		for i, o := range listed {
			order := reader.read(ids[i], o).Order
			isRepeat := slices.ContainsFunc(page, func(other engine.Order) bool { return other.ID == order.ID })
			if !isRepeat && (order.State == engine.Open || !changedSince.IsZero()) {
				page = append(page, order)
			}
		}
		if len(page) == 0 {
			return nil
		}
		return each(page)
	})
}

// Get implements [orders.System].
func (s *System) Get(ctx context.Context, id engine.OrderID) (orders.Snapshot, error) {
	if err := s.reads.Acquire(ctx, 1); err != nil {
		return orders.Snapshot{}, fmt.Errorf("wait to read order %q: %w", id, err)
	}
	defer s.reads.Release(1)
	_, snapshot, err := s.get(ctx, id)
	if err != nil {
		return orders.Snapshot{}, fmt.Errorf("read order %q: %w", id, err)
	}
	return snapshot, nil
}

func (s *System) get(ctx context.Context, id engine.OrderID) (o Order, snapshot orders.Snapshot, err error) {
	reader, err := s.kitchen.reader(ctx)
	if err != nil {
		return o, snapshot, err
	}
	ref, err := s.register.find(ctx, id)
	if err == nil && ref == "" {
		ref, err = s.api.Find(ctx, string(id))
	}
	if err != nil {
		return o, snapshot, err
	}
	o, err = s.api.Read(ctx, ref)
	if err != nil {
		return o, snapshot, err
	}
	if ids, err := s.register.enter(ctx, o); err != nil || ids[0] != id { // it has been given another number
		return o, snapshot, cmp.Or(err, orders.ErrNotFound)
	}
	return o, reader.read(id, o), nil
}
