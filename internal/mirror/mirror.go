// Package mirror keeps our copy of the orders in step with the order system. Notices make it quick;
// since they get lost, polling makes it right.
package mirror

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/orders"
	"github.com/promisepatch/promisepatch/internal/store"
)

const (
	pollEvery = 15 * time.Second
	// A server that ignores changed_since never lists a closed order; only a full list shows it gone.
	// A small order book gets one at every poll.
	fullListEvery = 5 * time.Minute
	smallBook     = 1000
	clockSkew     = time.Minute
)

// A Mirror reads one order system.
type Mirror struct {
	system orders.System
	desk   *cases.Desk
	store  *store.Store
	log    *zap.Logger
	read   chan struct{}
}

// New returns a Mirror that has read nothing yet.
func New(system orders.System, desk *cases.Desk, s *store.Store, log *zap.Logger) *Mirror {
	return &Mirror{system, desk, s, log, make(chan struct{})}
}

// Read reads one order afresh, stores it, and returns its ETag.
func (m *Mirror) Read(ctx context.Context, id engine.OrderID) (etag string, err error) {
	began := time.Now()
	snapshot, err := m.system.Get(ctx, id)
	if errors.Is(err, orders.ErrNotFound) {
		return "", m.desk.NoteGone(ctx, id, began)
	} else if err != nil {
		return "", err
	}
	return snapshot.ETag, m.desk.NoteOrders(ctx, []engine.Order{snapshot.Order}, began)
}

// Caught is closed once [Mirror.Run] has read every open order.
func (m *Mirror) Caught() <-chan struct{} { return m.read }

// Run polls until ctx ends.
func (m *Mirror) Run(ctx context.Context) {
	var lastPoll, lastFull time.Time
	var open int
	for wait := time.Duration(0); ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		var err error
		began := time.Now()
		if open <= smallBook || began.Sub(lastFull) > fullListEvery {
			if open, err = m.readAll(ctx); err == nil {
				lastFull = began
			}
		}
		// Orders that came and went between two polls are in no list of open ones.
		if err == nil && !lastPoll.IsZero() {
			err = m.list(ctx, lastPoll.Add(-clockSkew), func(engine.OrderID) {})
		}
		if err != nil {
			if ctx.Err() == nil {
				m.log.Warn("cannot read the orders; trying again", zap.Error(err))
			}
			wait = min(2*wait+time.Second, pollEvery)
			continue
		}
		if lastPoll.IsZero() {
			close(m.read)
		}
		lastPoll, wait = began, pollEvery
	}
}

// readAll reads the open orders, and then each that we think is open and the list left out.
func (m *Mirror) readAll(ctx context.Context) (open int, err error) {
	ours, err := m.store.OpenOrderIDs(ctx)
	if err != nil {
		return 0, err
	}
	listed := map[engine.OrderID]bool{}
	if err := m.list(ctx, time.Time{}, func(id engine.OrderID) { listed[id] = true }); err != nil {
		return 0, err
	}
	for _, id := range ours {
		if !listed[id] {
			if _, err := m.Read(ctx, id); err != nil {
				return 0, err
			}
		}
	}
	return len(listed), m.store.MarkOrdersRead(ctx, new(time.Now()))
}

func (m *Mirror) list(ctx context.Context, changedSince time.Time, saw func(engine.OrderID)) error {
	began := time.Now()
	return m.system.List(ctx, changedSince, func(page []engine.Order) error {
		for _, order := range page {
			saw(order.ID)
		}
		return m.desk.NoteOrders(ctx, page, began)
	})
}
