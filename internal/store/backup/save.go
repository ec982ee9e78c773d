package backup

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Save leaves a whole backup at path, which only its owner can read, or else leaves path as it was.
// Without overwrite, a file that is there is [fs.ErrExist].
func Save(ctx context.Context, path string, overwrite bool, from Source) (Manifest, error) {
	if _, err := os.Lstat(path); err == nil && !overwrite {
		return Manifest{}, fs.ErrExist
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".unfinished-backup-") // 0600
	if err != nil {
		return Manifest{}, err
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	buffer := bufio.NewWriterSize(draft, 1<<20)
	if err := write(ctx, buffer, from); err != nil {
		return Manifest{}, err
	}
	if err := errors.Join(buffer.Flush(), draft.Sync()); err != nil {
		return Manifest{}, err
	}
	written, err := Open(draft.Name(), from.Schemas)
	if err != nil {
		return Manifest{}, fmt.Errorf("reading it back: %w", err)
	}
	defer written.Close()
	return written.Manifest, publish(draft.Name(), path, overwrite)
}

func publish(draft, path string, overwrite bool) (err error) {
	if !overwrite {
		err = os.Link(draft, path) // unlike a rename, it fails if another backup got there first
	}
	if overwrite || err != nil && !errors.Is(err, fs.ErrExist) { // some file systems, as on memory sticks, have no hard links
		err = os.Rename(draft, path)
	}
	if err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
