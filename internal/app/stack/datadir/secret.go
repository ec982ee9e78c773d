package datadir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/promisepatch/promisepatch/internal/app/keys"
)

const draftPrefix, keyName = ".draft-", "key"

// Key returns the folder's secret key, making it at first use. It is on the disk before anyone can have relied on it.
func (d *Dir) Key() (keys.Root, error) {
	key, err := readKey(d.path)
	if errors.Is(err, fs.ErrNotExist) {
		key = keys.New()
		err = writeDurably(keyPath(d.path), SecretsOf(key)[keyName])
	}
	return key, err
}

// SecretsOf returns the [Secrets] of a folder that has this key.
func SecretsOf(key keys.Root) map[string][]byte {
	return map[string][]byte{keyName: []byte(key.Text() + "\n")}
}

func keyPath(folder string) string { return filepath.Join(folder, "secrets", keyName) }

func readKey(folder string) (keys.Root, error) {
	text, err := os.ReadFile(keyPath(folder))
	if err != nil {
		return keys.Root{}, err
	}
	key, err := keys.Parse(string(text))
	if err != nil { // a new one would silently void all that the old one signed
		return key, fmt.Errorf("%s is damaged; restore it from a backup: %w", keyPath(folder), err)
	}
	return key, nil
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
