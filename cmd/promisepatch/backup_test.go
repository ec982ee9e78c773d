package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/app/build"
	"github.com/promisepatch/promisepatch/internal/app/stack"
	"github.com/promisepatch/promisepatch/internal/app/stack/datadir"
	"github.com/promisepatch/promisepatch/internal/app/stack/postgres"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/schema"
)

// A question is a case that waits for order B's customer, and the path of their link.
type question struct{ Case, Link string }

func upOn(t *testing.T, data string, more ...string) *process {
	t.Helper()
	return start(t, append([]string{"up", "--data", data, "--listen", "127.0.0.1:0", "--practice"}, more...)...)
}

// untilAsked runs Hollow Oak, with all its times in the year 2099, until only B's customer is waited for.
func untilAsked(t *testing.T, data string) (*process, question) {
	t.Helper()
	kitchen, far := t.TempDir(), time.Date(2099, time.March, 4, 6, 0, 0, 0, time.UTC)
	tables, err := filepath.Glob(hollowOak + "/*.csv")
	require.NoError(t, err)
	for _, table := range tables {
		text, err := os.ReadFile(table)
		require.NoError(t, err)
		file(t, kitchen, filepath.Base(table), regexp.MustCompile(`,\+\d+[mh]`).ReplaceAllStringFunc(string(text), func(cell string) string {
			offset, err := time.ParseDuration(cell[1:])
			require.NoError(t, err)
			return "," + far.Add(offset).Format(time.RFC3339)
		}))
	}

	p := upOn(t, data, "--kitchen", kitchen)
	api := p.signIn()
	waitForACentury(t, data)
	id := field("id", api("/cases", `{"facts": [{"kind": "delivery", "delivery": "VP-1", "received": {"raspberries": "0", "strawberries": "6"}}]}`))
	look := func() string { return api("/cases/"+id, "") }
	p.awaitState(id, "planned", look)
	plan := `{"plan": "` + field("plan", look()) + `"}`
	api("/cases/"+id+"/approve", plan)
	api("/cases/"+id+"/confirm", plan)
	link, err := url.Parse(p.await(linkPattern))
	require.NoError(t, err)
	p.awaitState(id, "true", func() string {
		view := look()
		return fmt.Sprintf(`"state": "%t"`, strings.Contains(view, `"asked"`) && strings.Contains(view, `"recovered"`))
	})
	return p, question{id, link.Path}
}

// waitForACentury sets an answer_window that no kitchen's files may have, so that a snapshot's question stays open.
func waitForACentury(t *testing.T, data string) {
	t.Helper()
	url, err := postgres.RunningURL(stack.PostgresDir(data))
	require.NoError(t, err)
	conn, err := store.Schema.Connect(t.Context(), url)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	var catalog engine.Catalog
	require.NoError(t, conn.QueryRow(t.Context(), "SELECT catalog FROM kitchen").Scan(&catalog))
	catalog.Settings.AnswerWindow = 100 * 365 * 24 * time.Hour
	_, err = conn.Exec(t.Context(), "UPDATE kitchen SET catalog = $1", catalog)
	require.NoError(t, err)
}

// finish has the customer say yes, and holds that the workflow which asked them is the one that ends the case.
func (p *process) finish(q question) {
	p.t.Helper()
	api := p.signIn()
	assert.Contains(p.t, api("/cases/"+q.Case, ""), `"deadline": "2099-`)
	site := p.await(`Console +(\S+)`)
	assert.Contains(p.t, send(p.t, http.DefaultClient, site+q.Link, ""), "May we make this change?")
	sayYes(p.t, site+q.Link)
	p.awaitState(q.Case, "settled", func() string { return api("/cases/"+q.Case, "") })
	for order, recipe := range map[string]string{"A": "Strawberry Almond Cake", "B": "Strawberry Rose Cake"} {
		view := api("/orders/"+order, "")
		assert.Equal(p.t, recipe, field("recipe", view))
		assert.Equal(p.t, 1, strings.Count(view, `"write_sent"`))
	}
	events := send(p.t, http.DefaultClient, p.await(`UI +(\S+)`)+"/api/v1/namespaces/default/workflows/case-"+q.Case+"/history", "")
	assert.Contains(p.t, events, "AskCustomer")
	assert.NotContains(p.t, events, "NON_DETERMINISTIC")
	assert.JSONEq(p.t, fmt.Sprintf(`{"status": "alive", "commit": %q, "data_format": %q}`, build.Commit(), store.Schema.Known), send(p.t, http.DefaultClient, site+"/healthz", ""))
	send(p.t, http.DefaultClient, site+"/readyz", "")
}

func succeeds(t *testing.T, args ...string) string {
	t.Helper()
	out, _, err := command(t, args...)
	require.NoError(t, err)
	return out
}

func refuses(t *testing.T, why string, args ...string) {
	t.Helper()
	_, _, err := command(t, args...)
	require.ErrorContains(t, err, why)
}

func TestABackupOfARunningKitchenRestoresIntoAnEmptyFolderWhereTheLinkStillWorks(t *testing.T) {
	t.Parallel()
	old, data, backups := filepath.Join(t.TempDir(), "old"), filepath.Join(t.TempDir(), "new"), t.TempDir()
	running, q := untilAsked(t, old)
	said := succeeds(t, "backup", backups, "--data", old)
	assert.Contains(t, said, "the product's database, the order book, Temporal's index, Temporal's database and the keys")
	path := regexp.MustCompile(`\S+\.zip`).FindString(said)
	refuses(t, "add --overwrite", "backup", path, "--data", old)
	running.interrupt()
	refuses(t, "already holds data", "restore", path, "--data", old)

	killed := start(t, "restore", path, "--data", data)
	require.Eventually(t, func() bool { _, err := os.Stat(filepath.Join(data, "databases")); return err == nil }, time.Minute, time.Millisecond)
	require.NoError(t, killed.Process.Kill())
	require.Error(t, killed.Wait())
	refuses(t, "a restore that has not finished", "up", "--data", data, "--listen", "127.0.0.1:0")
	refuses(t, "a restore that has not finished", "backup", backups, "--data", data)

	assert.Contains(t, succeeds(t, "restore", path, "--data", data), "whose links work: B.")
	restored := upOn(t, data)
	restored.finish(q)

	pid, err := os.ReadFile(filepath.Join(data, "postgres", "supervisor.lock"))
	require.NoError(t, err)
	postmaster, err := strconv.Atoi(strings.TrimSpace(string(pid)))
	require.NoError(t, err)
	require.NoError(t, syscall.Kill(postmaster, syscall.SIGQUIT))
	restored.await("(?s)PostgreSQL has stopped by itself.*PostgreSQL is running again")
	require.Eventually(t, func() bool {
		answer, err := http.Get(restored.await(`Console +(\S+)`) + q.Link)
		return err == nil && answer.Body.Close() == nil && answer.StatusCode == http.StatusOK
	}, time.Minute, 50*time.Millisecond)
	restored.interrupt()

	succeeds(t, "backup", path, "--data", old, "--overwrite")
	assert.Contains(t, succeeds(t, "restore", path, "--check"), "is whole")
	refusesNewerAndLostData(t, old)
}

// refusesNewerAndLostData spoils a stopped folder's databases in turn.
func refusesNewerAndLostData(t *testing.T, data string) {
	t.Helper()
	dir, err := datadir.Open(data)
	require.NoError(t, err)
	require.NoError(t, dir.Close()) // only its path is wanted: up is to take the folder, with this PostgreSQL as an outside one
	require.NoError(t, withEmbedded(t.Context(), dir, func(url string) error {
		change := func(s schema.Schema, statement string) {
			conn, err := s.Connect(t.Context(), url)
			require.NoError(t, err)
			defer conn.Close(t.Context())
			_, err = conn.Exec(t.Context(), statement)
			require.NoError(t, err)
		}
		bothRefuse := func(why string) {
			refuses(t, why, "up", "--data", data, "--listen", "127.0.0.1:0", "--database-url", url)
			refuses(t, why, "backup", t.TempDir(), "--data", data, "--database-url", url)
		}
		succeeds(t, "backup", t.TempDir(), "--data", data, "--database-url", url)
		for _, s := range schemas {
			ledger := pgx.Identifier{s.Ledgers[0]}.Sanitize()
			move := "UPDATE " + ledger + " SET version_id = %[2]s WHERE version_id = %[1]s"
			if s.Ledgers[0] == "schema_version" {
				move = "UPDATE schema_version SET curr_version = '%[2]s' WHERE curr_version = '%[1]s'"
			}
			change(s, fmt.Sprintf(move, s.Known, "9000")+"; COMMENT ON TABLE "+ledger+" IS 'f00d'")
			bothRefuse(fmt.Sprintf("%s is in data format 9000, written by a newer PromisePatch (commit f00d); this one (commit %s) knows formats up to %s", s.Title, build.Commit(), s.Known))
			change(s, fmt.Sprintf(move, "9000", s.Known))
		}
		change(store.Schema, "DROP DATABASE promisepatch_orders WITH (FORCE)")
		bothRefuse("the order book of " + data + " is gone")
		return nil
	}))
	require.NoError(t, os.RemoveAll(filepath.Join(data, "postgres")))
	refuses(t, "has been used, but holds no database", "up", "--data", data, "--listen", "127.0.0.1:0")
}

const snapshots = "testdata/snapshots"

var addSnapshot = flag.Bool("snapshot", false, "add a snapshot of the present data format, if there is none")

func TestEverySnapshotOpensAndItsCaseIsFinished(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	present := filepath.Join(snapshots, "format-"+string(store.Schema.Known))
	if _, err := os.Stat(present + ".zip"); *addSnapshot && err != nil {
		data := filepath.Join(t.TempDir(), "data")
		running, q := untilAsked(t, data)
		succeeds(t, "backup", present+".zip", "--data", data)
		running.interrupt()
		text, err := json.Marshal(q)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(present+".json", append(text, '\n'), 0o644))
	}
	require.FileExists(t, present+".zip", "a new data format needs its snapshot: run task snapshot")

	names, err := fs.Glob(os.DirFS(snapshots), "*.zip")
	require.NoError(t, err)
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var q question
			text, err := os.ReadFile(filepath.Join(snapshots, strings.TrimSuffix(name, ".zip")+".json"))
			require.NoError(t, err)
			require.NoError(t, json.Unmarshal(text, &q))
			data := filepath.Join(t.TempDir(), "data")
			succeeds(t, "restore", filepath.Join(snapshots, name), "--data", data)
			upgraded := upOn(t, data)
			upgraded.finish(q)
			assert.NotContains(t, upgraded.interrupt(), "ERROR")
		})
	}
}

func TestADamagedBackupOrAMissingFolderChangesNothing(t *testing.T) {
	t.Parallel()
	whole, err := os.ReadFile(filepath.Join(snapshots, "format-"+string(store.Schema.Known)+".zip"))
	require.NoError(t, err)
	folder := t.TempDir()
	data := filepath.Join(folder, "data")
	refuses(t, "is cut short", "restore", file(t, folder, "cut.zip", string(whole[:len(whole)-1])), "--data", data)
	refuses(t, "has never run in it", "backup", folder, "--data", data)
	refuses(t, "there is no folder", "backup", filepath.Join(data, "backup.zip"), "--data", data)
	assert.NoDirExists(t, data)
}

func TestVersionGivesTheCommitAndTheDataFormat(t *testing.T) {
	t.Parallel()
	for _, spelling := range []string{"version", "--version"} {
		assert.Contains(t, succeeds(t, spelling), fmt.Sprintf("commit: %s\ndata format: %s\n", build.Commit(), store.Schema.Known))
	}
}
