// Package backup writes an installation's databases and keys to one file, and reads them back.
//
// The file is a stable public format, described in docs/backup.md: a zip archive of a manifest, the keys, and each
// table as text for COPY. It holds no SQL, so it fits any version of PostgreSQL. A restore migrates an empty
// database to the format that the manifest names, and fills it.
package backup

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"time"

	"github.com/promisepatch/promisepatch/internal/app/build"
	"github.com/promisepatch/promisepatch/internal/store/schema"
)

const (
	manifestName = "manifest.json"
	kind         = "promisepatch-backup"
	// layout is raised only by a change to the file that an older build could not follow.
	layout = 1
)

// A Manifest says what a backup holds.
type Manifest struct {
	Kind       string        `json:"kind"`
	Layout     int           `json:"format"`
	DataFormat schema.Format `json:"data_format"`
	Commit     string        `json:"commit"`
	MadeAt     time.Time     `json:"made_at"`
	Databases  []Database    `json:"databases"`
	Keys       []string      `json:"keys"`
	// SHA256 has the checksum of every other file, by its name.
	SHA256 map[string]string `json:"sha256"`
}

// A Database is one database's snapshot.
type Database struct {
	Name      schema.Name      `json:"name"`
	Format    schema.Format    `json:"format"`
	Tables    []Table          `json:"tables"`
	Sequences map[string]int64 `json:"sequences"` // the last value of each that has given one
}

// A Table describes one table's rows in the backup.
type Table struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	Rows    int64    `json:"rows"`
}

func (d Database) fileOf(t Table) string { return path.Join(string(d.Name), t.Name+".copy") }

func keyFile(name string) string { return path.Join("secrets", name) }

// A File is a backup that is whole, and that this build can restore.
type File struct {
	Manifest
	zip     *zip.ReadCloser
	schemas map[schema.Name]schema.Schema
}

// Open reads all of a backup, and refuses one that is cut short, damaged or newer than schemas.
func Open(path string, schemas []schema.Schema) (*File, error) {
	reader, err := zip.OpenReader(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Op == "open" {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("%s is cut short, or is not a PromisePatch backup", path)
	}
	f := &File{zip: reader, schemas: map[schema.Name]schema.Schema{}}
	for _, s := range schemas {
		f.schemas[s.Name] = s
	}
	if err := f.readManifest(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s cannot be restored: %w", path, err), f.Close())
	}
	for _, name := range f.files() {
		if err := f.verify(name); err != nil {
			return nil, errors.Join(fmt.Errorf("%s is damaged at %s (%w); use another backup", path, name, err), f.Close())
		}
	}
	return f, nil
}

// Close releases the file.
func (f *File) Close() error { return f.zip.Close() }

func (f *File) readManifest() error {
	text, err := fs.ReadFile(f.zip, manifestName)
	// Whatever else a later layout changes, these stay.
	var head struct {
		Kind, Commit string
		Format       int
	}
	switch {
	case err != nil || json.Unmarshal(text, &head) != nil || head.Kind != kind:
		return errors.New("it is damaged, or is not a PromisePatch backup")
	case head.Format > layout:
		return fmt.Errorf("it is in backup format %d, written by a newer PromisePatch (commit %s); this one (commit %s) knows formats up to %d",
			head.Format, head.Commit, build.Commit(), layout)
	case json.Unmarshal(text, &f.Manifest) != nil || !f.Has(schema.Product):
		return errors.New("its manifest is damaged")
	}
	for _, d := range f.Databases {
		s, isKnown := f.schemas[d.Name]
		if !isKnown {
			return fmt.Errorf("it has a database %q, written by a newer PromisePatch (commit %s), that this one (commit %s) does not know", d.Name, f.Commit, build.Commit())
		}
		if err := s.Admit(d.Format, f.Commit); err != nil {
			return err
		}
	}
	return nil
}

// Has reports whether the backup holds a database.
func (m Manifest) Has(name schema.Name) bool {
	return slices.ContainsFunc(m.Databases, func(d Database) bool { return d.Name == name })
}

// files are all that a restore will read.
func (f *File) files() (names []string) {
	for _, d := range f.Databases {
		for _, t := range d.Tables {
			names = append(names, d.fileOf(t))
		}
	}
	for _, key := range f.Keys {
		names = append(names, keyFile(key))
	}
	return names
}

func (f *File) verify(name string) error {
	file, err := f.zip.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return err
	}
	if hex.EncodeToString(sum.Sum(nil)) != f.SHA256[name] {
		return errors.New("its checksum differs")
	}
	return nil
}

// Key returns one of the manifest's keys.
func (f *File) Key(name string) ([]byte, error) { return fs.ReadFile(f.zip, keyFile(name)) }
