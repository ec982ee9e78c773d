// Package pgtest gives each test an empty database on a real PostgreSQL.
//
//	func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/internal/app/stack/postgres"
)

var (
	serverURL func() (string, error)
	databases atomic.Int64
)

// Main runs the tests and returns their exit code. They share one server,
// which starts when the first of them asks for it and is thrown away after the last.
func Main(m *testing.M) int {
	var (
		dir    string
		server *postgres.Server
	)
	serverURL = sync.OnceValues(func() (_ string, err error) {
		if dir, err = os.MkdirTemp("", "pgtest-"); err != nil {
			return "", err
		}
		if server, err = postgres.Start(context.Background(), dir, zap.NewNop()); err != nil {
			return "", err
		}
		return server.URL(), nil
	})

	code := m.Run()

	var err error
	if server != nil {
		err = server.Stop()
	}
	if err := errors.Join(err, os.RemoveAll(dir)); err != nil {
		fmt.Fprintln(os.Stderr, "pgtest:", err)
		return 1
	}
	return code
}

// URL connects a superuser to a new, empty database. Roles belong to the
// server, so tests do share those.
func URL(t testing.TB) string {
	t.Helper()
	if serverURL == nil {
		t.Fatal("pgtest: this package's TestMain must call pgtest.Main")
	}
	url, err := serverURL()
	if err != nil {
		t.Fatal("pgtest:", err)
	}
	url, err = postgres.Sibling(t.Context(), url, "test"+strconv.FormatInt(databases.Add(1), 10))
	if err != nil {
		t.Fatal("pgtest:", err)
	}
	return url
}
