// Package stack starts the servers that PromisePatch stands on, PostgreSQL and Temporal, under one data folder.
package stack

import (
	"context"
	"errors"
	"slices"

	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/internal/app/stack/datadir"
	"github.com/promisepatch/promisepatch/internal/app/stack/postgres"
	"github.com/promisepatch/promisepatch/internal/app/stack/temporal"
	"github.com/promisepatch/promisepatch/internal/store/schema"
)

// Servers says where the servers are.
type Servers struct {
	DatabaseURL     string
	TemporalAddress string
}

// A Stack is a locked data folder and the servers that go with it.
type Stack struct {
	Servers
	Dir   *datadir.Dir
	UIURL string          // empty if Temporal is an outside one
	Died  <-chan struct{} // closed if the embedded PostgreSQL has stopped and its data is gone

	guarded []schema.Schema
	stops   []func() error
}

// Start starts whichever servers outside does not name. The caller closes dir once they have stopped.
// Before anything is changed, the guarded databases must pass [CheckDatabases], and Temporal's not be too new.
func Start(ctx context.Context, dir *datadir.Dir, outside Servers, log *zap.Logger, guarded ...schema.Schema) (*Stack, error) {
	s := &Stack{Servers: outside, Dir: dir, guarded: guarded}
	if err := s.start(ctx, log); err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
}

func (s *Stack) start(ctx context.Context, log *zap.Logger) error {
	if err := CheckFolder(s.Dir.Path(), s.DatabaseURL); err != nil {
		return err
	}
	if s.DatabaseURL == "" {
		database, err := postgres.Start(ctx, PostgresDir(s.Dir.Path()), log)
		if err != nil {
			return err
		}
		s.keep(database, log)
	}
	if err := CheckDatabases(ctx, s.Dir.Path(), s.DatabaseURL, s.guarded); err != nil || s.TemporalAddress != "" {
		return err
	}
	if _, err := schema.Survey(ctx, s.DatabaseURL, temporal.Schemas); err != nil {
		return err
	}
	server, err := temporal.Start(ctx, temporal.Config{DatabaseURL: s.DatabaseURL, Log: log})
	if err != nil {
		return err
	}
	s.TemporalAddress, s.stops = server.Address(), append(s.stops, server.Stop)

	ui, err := temporal.StartUI(s.TemporalAddress, log)
	if err != nil {
		return err
	}
	s.UIURL, s.stops = ui.URL(), append(s.stops, func() error { ui.Stop(); return nil })
	return nil
}

// Stop stops what Start started, the last first.
func (s *Stack) Stop() (err error) {
	for _, stop := range slices.Backward(s.stops) {
		err = errors.Join(err, stop())
	}
	return err
}
