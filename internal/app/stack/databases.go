package stack

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/internal/app/stack/datadir"
	"github.com/promisepatch/promisepatch/internal/app/stack/postgres"
	"github.com/promisepatch/promisepatch/internal/store/backup"
	"github.com/promisepatch/promisepatch/internal/store/schema"
)

// PostgresDir is where a data folder keeps its embedded PostgreSQL.
func PostgresDir(folder string) string { return filepath.Join(folder, "postgres") }

// CheckFolder refuses a folder that is half restored, or whose embedded database is wanted and is gone.
func CheckFolder(folder, outsideURL string) error {
	recorded, err := datadir.Databases(folder)
	err = errors.Join(err, datadir.RefuseUnfinished(folder))
	if err != nil {
		return err
	}
	if len(recorded) > 0 && outsideURL == "" && !postgres.Exists(PostgresDir(folder)) {
		return fmt.Errorf("%s has been used, but holds no database; if it ran on an outside PostgreSQL, give --database-url, "+
			"and if its database is lost, restore a backup into a new folder", folder)
	}
	return nil
}

// CheckDatabases refuses databases that are newer than this build, half restored or lost. It changes nothing.
// An empty order book must never stand in for a lost one: every order would look cancelled, and every hold be released.
func CheckDatabases(ctx context.Context, folder, url string, schemas []schema.Schema) error {
	if err := backup.RefuseUnfinished(ctx, url); err != nil {
		return err
	}
	present, err := schema.Survey(ctx, url, schemas)
	if err != nil {
		return err
	}
	recorded, err := datadir.Databases(folder)
	for _, s := range schemas {
		if slices.Contains(recorded, s.Name) && !slices.Contains(present, s.Name) {
			return fmt.Errorf("%s of %s is gone or empty; check the database URL, or restore a backup into a new folder", s.Title, folder)
		}
	}
	return err
}

// RecordDatabases notes which of the guarded databases are in use. Temporal's need no such care, since
// workflows can be started afresh.
func (s *Stack) RecordDatabases(ctx context.Context) error {
	present, err := schema.Survey(ctx, s.DatabaseURL, s.guarded)
	if err != nil {
		return err
	}
	if recorded, err := datadir.Databases(s.Dir.Path()); err != nil || slices.Equal(recorded, present) {
		return err
	}
	return s.Dir.RecordDatabases(present)
}

// keep runs the embedded PostgreSQL until Stop, through crashes and a full disk.
func (s *Stack) keep(database *postgres.Server, log *zap.Logger) {
	died := make(chan struct{})
	s.DatabaseURL, s.Died, s.stops = database.URL(), died, append(s.stops, database.Stop)
	s.inBackground(func(ctx context.Context) {
		database.Keep(ctx)
		if ctx.Err() == nil {
			close(died)
		}
	})
	s.inBackground(func(ctx context.Context) { watchRoom(ctx, s.Dir, log) })
}

func (s *Stack) inBackground(job func(context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() { defer close(done); job(ctx) }()
	s.stops = append(s.stops, func() error { cancel(); <-done; return nil })
}

func watchRoom(ctx context.Context, dir *datadir.Dir, log *zap.Logger) {
	for wasShort := false; ; {
		err := dir.CheckRoom()
		if err != nil && !wasShort {
			log.Error("Free some space: once the disk is full, nothing can be stored.", zap.Error(err))
		} else if err == nil && wasShort {
			log.Warn("The data folder's disk has room again.")
		}
		wasShort = err != nil
		select {
		case <-ctx.Done():
			return
		case <-time.After(5 * time.Second):
		}
	}
}
