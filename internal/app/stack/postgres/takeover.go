package postgres

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
	"time"

	"github.com/promisepatch/promisepatch/internal/app/stack/flock"
)

// takeOver locks the folder, first seeing off whatever a killed supervisor
// left running in it.
func (c *cluster) takeOver(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, 2*stopPatience, errors.New("it has not stopped"))
	defer cancel()

	err := flock.Try(c.folder)
	if pid, ours := c.lastPostmaster(); ours && errors.Is(err, flock.ErrHeld) {
		// On Linux the kernel has asked already. Elsewhere nobody has.
		c.log.Info("Stopping the PostgreSQL of an earlier run")
		_ = syscall.Kill(pid, syscall.SIGINT)
	}
	for errors.Is(err, flock.ErrHeld) {
		select {
		case <-ctx.Done():
			return fmt.Errorf("wait for the PostgreSQL of an earlier run in %s: %w", c.dir, context.Cause(ctx))
		case <-time.After(pollEvery):
			err = flock.Try(c.folder)
		}
	}
	if err != nil {
		return err
	}
	return c.removeStaleLocks()
}

// lastPostmaster reads PostgreSQL's pid file, and reports whether we started
// that process. One started by hand holds no lock of ours, so it and its files
// are left alone, and PostgreSQL itself will refuse to start beside it.
func (c *cluster) lastPostmaster() (pid int, ours bool) {
	pid, ok := flock.Recorded(c.path(dataName, "postmaster.pid"))
	started, _ := flock.Recorded(c.path(supervisorName))
	return pid, ok && pid == started
}

// removeStaleLocks clears the lock files of a postmaster that is known to be
// dead. PostgreSQL would believe them for as long as anything has their pid.
func (c *cluster) removeStaleLocks() error {
	stale := []string{c.path(socketName + ".lock")}
	if _, ours := c.lastPostmaster(); ours {
		stale = append(stale, c.path(dataName, "postmaster.pid"))
	}
	for _, path := range stale {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
