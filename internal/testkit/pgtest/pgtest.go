// Package pgtest gives each test a database of its own on a real PostgreSQL: an empty one, or a copy of a [Template].
//
//	func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/internal/app/stack/postgres"
)

// A server is the one that a package's tests share.
type server struct {
	*postgres.Server
	admin        *pgxpool.Pool
	copyStrategy string
}

var (
	sharedServer = func() (server, error) { return server{}, errors.New("this package's TestMain must call pgtest.Main") }
	databases    atomic.Int64
)

// Main runs the tests and returns their exit code. They share one server, which starts when the first of
// them asks for it and is thrown away after the last. It does not wait for its disk.
func Main(m interface{ Run() int }) int {
	var (
		dir     string
		started server
	)
	sharedServer = sync.OnceValues(func() (_ server, err error) {
		dir, err = os.MkdirTemp("", "pgtest-")
		if err != nil {
			return server{}, err
		}
		started.Server, err = postgres.StartDisposable(context.Background(), dir, zap.NewNop())
		if err != nil {
			return server{}, err
		}
		started.admin, err = pgxpool.New(context.Background(), started.URL())
		if err != nil {
			return server{}, err
		}
		// Since version 15 a database is copied through the log unless told otherwise, which takes twice as long.
		err = started.admin.QueryRow(context.Background(),
			"SELECT CASE WHEN current_setting('server_version_num')::int >= 150000 THEN ' STRATEGY FILE_COPY' ELSE '' END").Scan(&started.copyStrategy)
		return started, err
	})

	code := m.Run()

	var err error
	if started.admin != nil {
		started.admin.Close()
	}
	if started.Server != nil {
		err = started.Stop()
	}
	if err := errors.Join(err, os.RemoveAll(dir)); err != nil {
		fmt.Fprintln(os.Stderr, "pgtest:", err)
		return 1
	}
	return code
}

// ServerURL connects a superuser to the server's own database, for what must outlast a single test.
func ServerURL() (string, error) {
	s, err := sharedServer()
	if err != nil {
		return "", err
	}
	return s.URL(), nil
}

// URL connects a superuser to a new, empty database, which is dropped when the test ends. Roles belong to
// the server, so tests do share those.
func URL(t testing.TB) string {
	t.Helper()
	return createForTest(t, newName(), empty)
}

// A Template is a database that is prepared once, and copied for each test.
type Template struct {
	prepared func() (name string, err error)
}

var empty = Template{func() (string, error) { return "template0", nil }}

// NewTemplate returns a Template, which is prepared when a test first asks for it.
func NewTemplate(prepare func(ctx context.Context, url string) error) Template {
	return Template{sync.OnceValues(func() (string, error) {
		name := newName()
		url, err := create(context.Background(), name, empty)
		if err != nil {
			return "", err
		}
		return name, prepare(context.Background(), url)
	})}
}

// URL is like the function [URL], for a copy of the template.
func (template Template) URL(t testing.TB) string {
	t.Helper()
	return createForTest(t, newName(), template)
}

// Sibling makes a copy where [postgres.Sibling] will find it.
func (template Template) Sibling(t testing.TB, databaseURL, suffix string) {
	t.Helper()
	u, err := url.Parse(databaseURL)
	if err != nil {
		t.Fatal("pgtest:", err)
	}
	createForTest(t, path.Base(u.Path)+"_"+suffix, template)
}

func newName() string { return "test" + strconv.FormatInt(databases.Add(1), 10) }

func createForTest(t testing.TB, name string, template Template) string {
	t.Helper()
	url, err := create(t.Context(), name, template)
	if err != nil {
		t.Fatal("pgtest:", err)
	}
	t.Cleanup(func() {
		s, err := sharedServer()
		if err == nil {
			_, err = s.admin.Exec(context.WithoutCancel(t.Context()), "DROP DATABASE IF EXISTS "+name+" WITH (FORCE)")
		}
		if err != nil {
			t.Error("pgtest:", err)
		}
	})
	return url
}

func create(ctx context.Context, name string, template Template) (databaseURL string, err error) {
	s, err := sharedServer()
	if err != nil {
		return "", err
	}
	original, err := template.prepared()
	if err != nil {
		return "", fmt.Errorf("preparing a template: %w", err)
	}
	u, err := url.Parse(s.URL())
	if err != nil {
		return "", err
	}
	u.Path = "/" + name
	_, err = s.admin.Exec(ctx, "CREATE DATABASE "+name+" TEMPLATE "+original+s.copyStrategy)
	return u.String(), err
}
