package postgres

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest"
)

func run(t *testing.T, dir string) *Server {
	t.Helper()
	skipIfShort(t)
	server, err := Start(t.Context(), dir, zaptest.NewLogger(t, zaptest.Level(zap.InfoLevel)))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, server.Stop()) })
	return server
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it makes a durable server of its own, which takes seconds")
	}
}

func connect(t *testing.T, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

func execute(t *testing.T, url, statement string) {
	t.Helper()
	_, err := connect(t, url).Exec(t.Context(), statement)
	require.NoError(t, err)
}

func ask(t *testing.T, url, query string) (answer string) {
	t.Helper()
	require.NoError(t, connect(t, url).QueryRow(t.Context(), query).Scan(&answer))
	return answer
}

const (
	bake  = "create table loaves as select 'rye' as name"
	baked = "select name from loaves"
)

func mode(t *testing.T, path string) fs.FileMode {
	t.Helper()
	info, err := os.Stat(path)
	require.NoError(t, err)
	return info.Mode().Perm()
}

func TestDataOutlivesARestartWhereverItIsKept(t *testing.T) {
	for name, folder := range map[string]string{
		"spaces": "Jo's café +1",
		"long":   strings.Repeat("long, ", 30),
	} {
		t.Run(name, func(t *testing.T) {
			// As root, this parent is closed to PostgreSQL's account.
			parent, err := os.MkdirTemp("/tmp", "private-") //nolint:usetesting // t.TempDir is too long for a socket.
			require.NoError(t, err)
			t.Cleanup(func() { assert.NoError(t, os.RemoveAll(parent)) })
			dir := filepath.Join(parent, folder)

			first := run(t, dir)
			execute(t, first.URL(), bake)
			assert.Equal(t, name == "long", first.socket.temporary)
			assert.Equal(t, fs.FileMode(0o700), mode(t, first.socket.dir))
			require.NoError(t, first.Stop())
			<-first.Done()
			assert.NoFileExists(t, filepath.Join(first.socket.dir, socketName))

			assert.Equal(t, "rye", ask(t, run(t, dir).URL(), baked))
			assert.Equal(t, fs.FileMode(0o700), mode(t, parent))
		})
	}
}

func TestARunningServer(t *testing.T) {
	dir := t.TempDir()
	server := run(t, dir)

	t.Run("is durable, speaks UTF-8 and has no TCP", func(t *testing.T) {
		for setting, want := range map[string]string{"fsync": "on", "server_encoding": "UTF8", "listen_addresses": ""} {
			assert.Equal(t, want, ask(t, server.URL(), "show "+setting), setting)
		}
	})
	t.Run("does not hear our Ctrl-C", func(t *testing.T) {
		group, err := syscall.Getpgid(server.postmaster.cmd.Process.Pid)
		require.NoError(t, err)
		assert.NotEqual(t, syscall.Getpgrp(), group)
	})
	t.Run("is not disturbed by a second start", func(t *testing.T) {
		_, err := Start(t.Context(), dir, zap.NewNop())
		require.ErrorContains(t, err, "another PromisePatch")
		assert.Equal(t, database, ask(t, server.URL(), "select current_database()"))
	})
}
