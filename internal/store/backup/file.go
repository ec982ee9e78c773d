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
	"slices"

	"github.com/promisepatch/promisepatch/internal/app/build"
	"github.com/promisepatch/promisepatch/internal/store/schema"
)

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
