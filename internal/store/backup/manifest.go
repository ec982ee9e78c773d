// Package backup writes an installation's databases and keys to one file, and reads them back.
//
// The file is a stable public format, described in docs/backup.md: a zip archive of a manifest, the keys, and each
// table as text for COPY. It holds no SQL, so it fits any version of PostgreSQL. A restore migrates an empty
// database to the format that the manifest names, and fills it.
package backup

import (
	"path"
	"time"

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
