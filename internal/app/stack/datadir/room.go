package datadir

import (
	"fmt"
	"syscall"
)

// leastRoom is eight of PostgreSQL's log segments. When it cannot make the next one, it stops.
const leastRoom = 128 << 20

// CheckRoom returns an error if the folder's disk is full, or nearly.
func (d *Dir) CheckRoom() error {
	var disk syscall.Statfs_t
	if err := syscall.Statfs(d.path, &disk); err != nil {
		return fmt.Errorf("the disk of %s cannot be read: %w", d.path, err)
	}
	switch free := disk.Bavail * uint64(disk.Bsize); { //nolint:gosec // no block has a negative size
	case free < leastRoom:
		return fmt.Errorf("the disk of %s is full, or nearly: %d MB are free, and it needs %d MB", d.path, free>>20, leastRoom>>20)
	case disk.Files > 0 && disk.Ffree == 0:
		return fmt.Errorf("the disk of %s has no room for another file", d.path)
	}
	return nil
}
