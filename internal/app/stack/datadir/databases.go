package datadir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/promisepatch/promisepatch/internal/store/schema"
)

const databasesName = "databases"

// RecordDatabases notes which databases hold the folder's data, so that a lost one is not taken for a new one.
func (d *Dir) RecordDatabases(names []schema.Name) error {
	var text []byte
	for _, name := range names {
		text = append(text, name+"\n"...)
	}
	return writeDurably(d.Path(databasesName), text)
}

// Databases returns what was last recorded in a folder, if anything. It needs no lock.
func Databases(path string) (names []schema.Name, err error) {
	text, err := os.ReadFile(filepath.Join(path, databasesName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for name := range strings.FieldsSeq(string(text)) {
		names = append(names, schema.Name(name))
	}
	return names, err
}
