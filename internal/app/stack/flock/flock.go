// Package flock takes locks that the kernel releases when their holder dies,
// so that no crash can leave one behind.
package flock

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// ErrHeld means that someone else has the lock.
var ErrHeld = errors.New("the lock is held")

// Try locks an open file or folder without waiting. The lock lasts until every
// copy of the descriptor is closed, those handed to children included.
func Try(f *os.File) error {
	err := syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return ErrHeld
	}
	if err != nil {
		return &os.PathError{Op: "lock", Path: f.Name(), Err: err}
	}
	return nil
}

// File is a locked file that children do not inherit. It can name a process.
type File struct{ file *os.File }

// Acquire creates the file if need be and locks it, or returns [ErrHeld].
func Acquire(path string) (*File, error) {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return nil, err
	}
	if err := Try(f); err != nil {
		_ = f.Close()
		return nil, err
	}
	return &File{f}, nil
}

// Record makes the file name the process pid.
func (f *File) Record(pid int) error {
	if err := f.file.Truncate(0); err != nil {
		return err
	}
	if _, err := f.file.WriteAt([]byte(strconv.Itoa(pid)+"\n"), 0); err != nil {
		return err
	}
	return f.file.Sync()
}

// Release gives the lock up. The file stays: removing it would let two
// processes lock two different files of one name.
func (f *File) Release() error {
	// Closing is not enough: a child between fork and exec shares the descriptor.
	return errors.Join(syscall.Flock(int(f.file.Fd()), syscall.LOCK_UN), f.file.Close())
}

// Recorded returns the process id on the first line of a file, if there is one.
func Recorded(path string) (pid int, ok bool) {
	text, err := os.ReadFile(path)
	if err != nil {
		return 0, false
	}
	line, _, _ := strings.Cut(string(text), "\n")
	pid, err = strconv.Atoi(line)
	return pid, err == nil && pid > 0
}
