package backup_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/store/backup"
	"github.com/promisepatch/promisepatch/internal/store/schema"
	"github.com/promisepatch/promisepatch/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

// The pantry has all that makes a load hard: rows that a migration put in, keys that refer forwards and to
// their own table, a trigger that writes, one that forbids, sequences, and a column that is computed.
const (
	pantry = `-- +goose Up
		CREATE TABLE shelves (name text PRIMARY KEY, under text REFERENCES shelves);
		INSERT INTO shelves VALUES ('first', NULL);
		CREATE TABLE jars (no bigint GENERATED ALWAYS AS IDENTITY, shelf text NOT NULL REFERENCES shelves, label text, lid bytea,
			at timestamptz, keeps interval, weight numeric, ratio float8, more json, size int GENERATED ALWAYS AS (length(label)) STORED);
		CREATE SEQUENCE unused START 101;
		CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.label := NEW.label || ''!''; RETURN NEW; END';
		CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''append-only''; END';
		CREATE TRIGGER stamp BEFORE INSERT ON jars FOR EACH ROW EXECUTE FUNCTION stamp();
		CREATE TRIGGER refuse BEFORE DELETE OR TRUNCATE ON jars EXECUTE FUNCTION refuse();`
	renamed = "-- +goose Up\nALTER TABLE jars RENAME label TO name;"
	stocked = `
		INSERT INTO shelves VALUES ('a', 'z'), ('z', 'a');
		DELETE FROM shelves WHERE name = 'first';
		INSERT INTO jars (shelf, label, lid, at, keeps, weight, ratio, more) VALUES
			('a', E'crème\t\\.\n\\.\n🍓 \\N', '\x00ff0a', '2027-03-04 05:06:07.000001+01', '-1 day +2 hours', 0.000000000001, 0.1::float8 + 0.2, '{"a":  1, "a": 2}'),
			('z', NULL, '', NULL, NULL, NULL, NULL, NULL)`
)

func pantryOf(migrations ...string) []schema.Schema {
	files := fstest.MapFS{}
	for i, text := range migrations {
		files["migrations/"+string(rune('1'+i))+"_step.sql"] = &fstest.MapFile{Data: []byte(text)}
	}
	return []schema.Schema{schema.Goose(schema.Product, "the pantry", "ledger", files), schema.Goose("absent", "the cellar", "ledger", files)}
}

func ask(t *testing.T, url, query string) (string, error) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	results, err := conn.PgConn().Exec(t.Context(), "SET DateStyle = ISO; SET IntervalStyle = postgres; SET extra_float_digits = 3;"+query).ReadAll()
	if err != nil || len(results[len(results)-1].Rows) == 0 {
		return "", err
	}
	return string(results[len(results)-1].Rows[0][0]), nil
}

func must(t *testing.T, url, query string) string {
	t.Helper()
	answer, err := ask(t, url, query)
	require.NoError(t, err, query)
	return answer
}

func source(t *testing.T) backup.Source {
	t.Helper()
	from := backup.Source{DatabaseURL: pgtest.URL(t), Schemas: pantryOf(pantry), Keys: func() (map[string][]byte, error) { return map[string][]byte{"links": {0, 1, 2}}, nil }}
	require.NoError(t, from.Schemas[0].MigrateTo(t.Context(), from.DatabaseURL, "1"))
	must(t, from.DatabaseURL, stocked)
	return from
}

func save(t *testing.T, from backup.Source) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "backup.zip")
	_, err := backup.Save(t.Context(), path, false, from)
	require.NoError(t, err)
	return path
}

func open(t *testing.T, path string, schemas []schema.Schema) *backup.File {
	t.Helper()
	file, err := backup.Open(path, schemas)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, file.Close()) })
	return file
}

func TestALaterBuildRestoresEveryValueWithoutBeingASuperuser(t *testing.T) {
	from, later := source(t), pantryOf(pantry, renamed)
	must(t, from.DatabaseURL, `CREATE TABLE jars_copy (no serial); INSERT INTO jars_copy DEFAULT VALUES;
		ALTER DATABASE `+must(t, from.DatabaseURL, "SELECT current_database()")+` SET DateStyle = 'SQL, DMY'`)
	from.DatabaseURL += "&IntervalStyle=sql_standard&extra_float_digits=0"
	file := open(t, save(t, from), later)
	to, err := url.Parse(pgtest.URL(t))
	require.NoError(t, err)
	must(t, to.String(), "CREATE ROLE baker LOGIN; ALTER DATABASE "+to.Path[1:]+" OWNER TO baker")
	to.User = url.User("baker")

	strangers, err := file.Load(t.Context(), to.String(), func() error { return later[0].MigrateTo(t.Context(), to.String(), "2") })
	require.NoError(t, err)
	assert.Equal(t, []string{"product/jars_copy.copy"}, strangers)
	require.NoError(t, backup.RefuseUnfinished(t.Context(), to.String()))
	for _, table := range []string{"jars", "shelves"} {
		all := "SELECT array_agg(t::text ORDER BY t::text) FROM " + table + " t"
		assert.Equal(t, must(t, from.DatabaseURL, all), must(t, to.String(), all))
	}
	assert.Equal(t, "3 101", must(t, to.String(), "SELECT nextval('jars_no_seq') || ' ' || nextval('unused')"))
	for statement, refusal := range map[string]string{"DELETE FROM jars WHERE name = ''": "append-only", "DELETE FROM shelves": "foreign key"} {
		_, err := ask(t, to.String(), statement)
		require.ErrorContains(t, err, refusal)
	}
	key, err := file.Key("links")
	require.NoError(t, err)
	assert.Equal(t, []byte{0, 1, 2}, key)
}

func TestABackupIsOfOneMomentAndPrivateAndLeavesNothingButAWholeFile(t *testing.T) {
	from := source(t)
	path := save(t, from)
	before, err := os.ReadFile(path)
	require.NoError(t, err)
	_, err = backup.Save(t.Context(), path, false, from)
	require.ErrorIs(t, err, fs.ErrExist)

	failing := from
	failing.Keys = func() (map[string][]byte, error) { return nil, io.ErrUnexpectedEOF }
	_, err = backup.Save(t.Context(), path, true, failing)
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
	after, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, before, after)

	// A writer commits while the backup, which has its snapshot, waits for a table.
	writer, err := pgx.Connect(t.Context(), from.DatabaseURL)
	require.NoError(t, err)
	defer writer.Close(t.Context())
	_, err = writer.Exec(t.Context(), "BEGIN; LOCK shelves; INSERT INTO shelves VALUES ('new'); INSERT INTO jars (shelf) VALUES ('new')")
	require.NoError(t, err)
	committed := make(chan error)
	go func() {
		_, err := writer.Exec(context.WithoutCancel(t.Context()), `DO 'BEGIN
			WHILE NOT EXISTS (SELECT FROM pg_locks WHERE NOT granted) LOOP PERFORM pg_sleep(0.01); END LOOP; END'; COMMIT`)
		committed <- err
	}()
	manifest, err := backup.Save(t.Context(), path, true, from)
	require.NoError(t, errors.Join(err, <-committed))
	tables := manifest.Databases[0].Tables
	assert.Equal(t, []int64{2, 2}, []int64{tables[0].Rows, tables[1].Rows})

	left, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	require.Len(t, left, 1)
	info, err := left[0].Info()
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o600), info.Mode())
}

// repack returns a sound archive in which some text has been replaced.
func repack(t *testing.T, whole []byte, old, with string) []byte {
	t.Helper()
	from, err := zip.NewReader(bytes.NewReader(whole), int64(len(whole)))
	require.NoError(t, err)
	var packed bytes.Buffer
	to := zip.NewWriter(&packed)
	for _, file := range from.File {
		text, err := fs.ReadFile(from, file.Name)
		require.NoError(t, err)
		w, err := to.Create(file.Name)
		require.NoError(t, err)
		_, err = io.WriteString(w, strings.ReplaceAll(string(text), old, with))
		require.NoError(t, err)
	}
	require.NoError(t, to.Close())
	return packed.Bytes()
}

func TestAFileThatIsCutDamagedOrNewerIsRefused(t *testing.T) {
	from := source(t)
	path := save(t, from)
	whole, err := os.ReadFile(path)
	require.NoError(t, err)
	sound := open(t, path, from.Schemas).Manifest
	try := func(content []byte) error {
		require.NoError(t, os.WriteFile(path, content, 0o600))
		file, err := backup.Open(path, from.Schemas)
		if err != nil {
			return err
		}
		require.Equal(t, sound, file.Manifest) // only a byte that nothing reads may differ
		return file.Close()
	}
	for i := 0; i < len(whole); i += 7 {
		require.Error(t, try(whole[:i]), "cut at %d", i)
		flipped := bytes.Clone(whole)
		flipped[i] ^= 1
		_ = try(flipped)
	}
	for refusal, change := range map[string][2]string{
		"damaged at product/jars.copy":               {"crème", "creme"},
		"damaged at secrets/links":                   {"\x01\x02", "\x02\x01"},
		"not a PromisePatch backup":                  {"promisepatch-backup", "other"},
		"backup format 2, written by a newer":        {`"format": 1`, `"format": 2`},
		"the pantry is in data format 10, written":   {`"format": "1"`, `"format": "10"`},
		`has a database "attic", written by a newer`: {`"databases": [`, `"databases": [{"name": "attic"},`},
	} {
		require.ErrorContains(t, try(repack(t, whole, change[0], change[1])), refusal)
	}
}

func TestARestoreTouchesNoDataAndAnUnfinishedOneIsNeverTakenForWhole(t *testing.T) {
	from, to := source(t), pgtest.URL(t)
	file := open(t, save(t, from), from.Schemas)
	fail := func() error { return io.ErrUnexpectedEOF }
	_, err := file.Load(t.Context(), from.DatabaseURL, fail)
	require.ErrorContains(t, err, "is not empty")
	require.NoError(t, backup.RefuseUnfinished(t.Context(), from.DatabaseURL))

	_, err = file.Load(t.Context(), to, fail)
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
	require.ErrorContains(t, backup.RefuseUnfinished(t.Context(), to), "did not finish")
	from.DatabaseURL = to
	_, err = backup.Save(t.Context(), filepath.Join(t.TempDir(), "backup.zip"), false, from)
	require.ErrorContains(t, err, "did not finish")
}
