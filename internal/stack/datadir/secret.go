package datadir

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

const (
	secretSize  = 32
	draftPrefix = ".draft-"
)

var secretName = regexp.MustCompile(`^\w[\w.-]*$`)

// Secret returns the 32 random bytes kept under name, making them at first
// use. They are on the disk before anyone can have relied on them.
func (d *Dir) Secret(name string) ([]byte, error) {
	if !secretName.MatchString(name) {
		return nil, fmt.Errorf("%q cannot name a secret: use letters, digits, dots and dashes", name)
	}
	d.secrets.Lock()
	defer d.secrets.Unlock()

	path := d.Path("secrets", name)
	secret, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		secret = make([]byte, secretSize)
		rand.Read(secret)
		err = writeDurably(path, secret)
	}
	if err != nil {
		return nil, fmt.Errorf("the secret %s: %w", name, err)
	}
	if len(secret) != secretSize {
		// A new one would silently void all that the old one signed.
		return nil, fmt.Errorf("the secret %s is damaged (%d bytes, not %d); restore it from a backup", path, len(secret), secretSize)
	}
	return secret, nil
}

// writeDurably leaves the whole file or none, wherever the power fails.
func writeDurably(path string, content []byte) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(dir, draftPrefix) // 0600
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), path); err != nil {
		return err
	}
	return errors.Join(syncDir(dir), syncDir(filepath.Dir(dir)))
}

func syncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
