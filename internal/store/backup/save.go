package backup

import (
	"archive/zip"
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/promisepatch/promisepatch/internal/app/build"
	"github.com/promisepatch/promisepatch/internal/store/schema"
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

// A Source is what is backed up. It may be in use.
type Source struct {
	DatabaseURL string
	// Schemas are in the order of their snapshots, which databases cannot share. Those that are absent are left out.
	Schemas []schema.Schema
	// Keys is called after the snapshots, so that it finds every key that they rely on.
	Keys func() (map[string][]byte, error)
}

// write takes all the snapshots before it reads any, so that they are moments apart however large they are.
func write(ctx context.Context, to io.Writer, from Source) error {
	m := Manifest{Kind: kind, Layout: layout, Commit: build.Commit(), MadeAt: time.Now().UTC().Truncate(time.Second), SHA256: map[string]string{}}
	var snapshots []*snapshot
	for _, s := range from.Schemas {
		conn, err := s.Connect(ctx, from.DatabaseURL)
		if errors.Is(err, schema.ErrAbsent) {
			continue
		} else if err != nil {
			return err
		}
		defer conn.Close(ctx)
		snapshots = append(snapshots, &snapshot{schema: s, conn: conn})
	}
	for _, s := range snapshots {
		if err := s.take(ctx); err != nil {
			return err
		}
		if s.Name == schema.Product {
			m.DataFormat = s.Format
		}
	}
	if m.DataFormat == "" {
		return errors.New("the database is empty: PromisePatch has never run on it")
	}

	a := archive{zip.NewWriter(to), &m}
	for _, s := range slices.DeleteFunc(snapshots, func(s *snapshot) bool { return s.Format == "" }) {
		if err := s.dump(ctx, a); err != nil {
			return fmt.Errorf("copying %s: %w", s.schema.Title, err)
		}
		m.Databases = append(m.Databases, s.Database)
	}
	keys, err := from.Keys()
	if err != nil {
		return err
	}
	m.Keys = slices.Sorted(maps.Keys(keys))
	for _, name := range m.Keys {
		if err := a.add(keyFile(name), func(w io.Writer) error { _, err := w.Write(keys[name]); return err }); err != nil {
			return err
		}
	}
	return a.close()
}

type snapshot struct {
	Database
	schema schema.Schema
	conn   *pgx.Conn
}

func (s *snapshot) take(ctx context.Context) (err error) {
	if _, err := s.conn.Exec(ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;"+sessionSettings); err != nil {
		return err
	}
	s.Name = s.schema.Name
	s.Format, err = s.schema.FormatIn(ctx, s.conn)
	if err != nil {
		return err
	}
	s.Tables, err = tablesIn(ctx, s.conn, s.schema.Ledgers...)
	if err != nil || len(s.Tables) == 0 {
		return err
	}
	if slices.ContainsFunc(s.Tables, func(t Table) bool { return t.Name == unfinishedMarkerTable }) {
		return errUnfinished
	}
	// It holds up only a migration, which could make a table look empty to this snapshot.
	_, err = s.conn.Exec(ctx, "LOCK TABLE "+listOf(s.Tables)+" IN ACCESS SHARE MODE")
	return err
}

func (s *snapshot) dump(ctx context.Context, a archive) error {
	for i, t := range s.Tables {
		if err := a.add(s.fileOf(t), func(w io.Writer) error {
			tag, err := s.conn.PgConn().CopyTo(ctx, w, "COPY "+t.copyTarget()+" TO STDOUT")
			s.Tables[i].Rows = tag.RowsAffected()
			return err
		}); err != nil {
			return err
		}
	}
	// Sequences ignore snapshots, so these are at least what any row has taken from them.
	var (
		name string
		last int64
	)
	s.Sequences = map[string]int64{}
	rows, _ := s.conn.Query(ctx, `
		SELECT relname::text, pg_sequence_last_value(oid) FROM pg_class
		WHERE CASE WHEN relkind = 'S' AND relnamespace = 'public'::regnamespace THEN pg_sequence_last_value(oid) IS NOT NULL END
			AND NOT EXISTS (SELECT FROM pg_depend d WHERE d.objid = pg_class.oid AND d.refobjid = to_regclass($1))`, s.schema.Ledgers[0])
	_, err := pgx.ForEachRow(rows, []any{&name, &last}, func() error { s.Sequences[name] = last; return nil })
	return err
}

type archive struct {
	zip      *zip.Writer
	manifest *Manifest
}

func (a archive) create(name string) (io.Writer, error) {
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: a.manifest.MadeAt}
	header.SetMode(0o600)
	return a.zip.CreateHeader(header)
}

func (a archive) add(name string, fill func(io.Writer) error) error {
	file, err := a.create(name)
	if err != nil {
		return err
	}
	sum := sha256.New()
	err = fill(io.MultiWriter(file, sum))
	a.manifest.SHA256[name] = hex.EncodeToString(sum.Sum(nil))
	return err
}

func (a archive) close() error {
	file, err := a.create(manifestName)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(file)
	encoder.SetIndent("", " ")
	return errors.Join(encoder.Encode(a.manifest), a.zip.Close())
}
