// Package stack starts the servers that PromisePatch stands on, PostgreSQL and Temporal, under one data folder.
package stack

import (
	"context"
	"errors"
	"slices"

	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/internal/stack/datadir"
	"github.com/promisepatch/promisepatch/internal/stack/postgres"
	"github.com/promisepatch/promisepatch/internal/stack/temporal"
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
	Died  <-chan struct{} // closed if the embedded PostgreSQL stops by itself

	stops []func() error
}

// Start starts whichever servers outside does not name. The caller closes dir once they have stopped.
func Start(ctx context.Context, dir *datadir.Dir, outside Servers, log *zap.Logger) (*Stack, error) {
	s := &Stack{Servers: outside, Dir: dir}
	if err := s.start(ctx, log); err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
}

func (s *Stack) start(ctx context.Context, log *zap.Logger) error {
	if s.DatabaseURL == "" {
		database, err := postgres.Start(ctx, s.Dir.Path("postgres"), log)
		if err != nil {
			return err
		}
		s.DatabaseURL, s.Died, s.stops = database.URL(), database.Done(), append(s.stops, database.Stop)
	}
	if s.TemporalAddress != "" {
		return nil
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
