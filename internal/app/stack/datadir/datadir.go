// Package datadir keeps the folder that holds all of one PromisePatch's state.
package datadir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/promisepatch/promisepatch/internal/app/stack/flock"
)

// lockName also marks the folder as ours: it is the first thing made, and is never removed.
const lockName = "promisepatch.lock"

// litter is what a system leaves in a folder or a volume that its owner would call empty.
var litter = []string{"lost+found", ".DS_Store"}

// ErrInUse means that another process has the folder.
var ErrInUse = errors.New("already in use")

// Dir is a data folder that this process has to itself.
type Dir struct {
	path    string
	release func() error
}

// Open creates the folder if need be, and locks it until Close or the end of this process.
func Open(path string) (*Dir, error) {
	if path == "" {
		return nil, errors.New("the data folder has no name")
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file; the data needs a folder", path)
	}
	if err := os.MkdirAll(path, 0o700); err != nil {
		return nil, fmt.Errorf("create the data folder: %w", err)
	}
	if err := checkOurs(path); err != nil {
		return nil, err
	}

	lockPath := filepath.Join(path, lockName)
	lock, err := flock.Acquire(lockPath)
	if errors.Is(err, flock.ErrHeld) {
		other := "another PromisePatch"
		if pid, ok := flock.Recorded(lockPath); ok {
			other += fmt.Sprintf(" (process %d)", pid)
		}
		return nil, fmt.Errorf("the data folder %s is %w by %s; stop that one, or choose another folder", path, ErrInUse, other)
	}
	if err != nil {
		return nil, fmt.Errorf("lock the data folder: %w", err)
	}
	if err := lock.Record(os.Getpid()); err != nil {
		return nil, errors.Join(fmt.Errorf("lock the data folder: %w", err), lock.Release())
	}
	return &Dir{path: path, release: sync.OnceValue(lock.Release)}, nil
}

// checkOurs keeps a slip of the hand from filling someone's documents with a database.
func checkOurs(path string) error {
	entries, err := os.ReadDir(path)
	if err != nil {
		return fmt.Errorf("read the data folder: %w", err)
	}
	if slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() == lockName }) {
		return nil
	}
	for _, entry := range entries {
		if !slices.Contains(litter, entry.Name()) {
			return fmt.Errorf("%s is not a PromisePatch data folder, and is not empty (it holds %s); choose a new or empty folder",
				path, entry.Name())
		}
	}
	return nil
}

// Path is the absolute path of something in the folder.
func (d *Dir) Path(elem ...string) string {
	return filepath.Join(d.path, filepath.Join(elem...))
}

// Close lets another process have the folder.
func (d *Dir) Close() error { return d.release() }
