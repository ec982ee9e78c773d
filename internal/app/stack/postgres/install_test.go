package postgres

import (
	"archive/zip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
)

// pretend makes an install that can only tell its version.
func pretend(t *testing.T, version string) (bin string) {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	bin = filepath.Join(home, "bin")
	require.NoError(t, os.Mkdir(bin, 0o700))
	for _, program := range []string{"postgres", "initdb"} {
		script := fmt.Sprintf("#!/bin/sh\necho '%s (PostgreSQL) %s'\n", program, version)
		require.NoError(t, os.WriteFile(filepath.Join(bin, program), []byte(script), 0o700))
	}
	return bin
}

func offline(t *testing.T) download {
	t.Helper()
	repository := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(repository.Close)
	return download{cache: t.TempDir(), repository: repository.URL}
}

func TestTheVersionThatWroteTheDataIsChosen(t *testing.T) {
	old, preferred, other := pretend(t, "11.2"), pretend(t, "17.1 (Homebrew)"), pretend(t, "15.4")
	from := sources{bins: []string{t.TempDir(), old, preferred, other}, download: offline(t)}

	for major, want := range map[int]string{anyMajor: preferred, 15: other, 17: preferred} {
		found, err := from.find(t.Context(), major, account{}, zap.NewNop())
		require.NoError(t, err)
		assert.Equal(t, want, found.bin)
	}

	_, err := from.find(t.Context(), 16, account{}, zap.NewNop())
	require.ErrorContains(t, err, "written by PostgreSQL 16")
	require.ErrorContains(t, err, other+" has version 15")
	assert.Regexp(t, `Install it with:\n.*postgresql.?16`, err.Error())
}

func TestWithNoPostgreSQLTheErrorSaysHowToInstallIt(t *testing.T) {
	_, err := start(t.Context(), t.TempDir(), sources{download: offline(t)}, durable, zap.NewNop())
	require.ErrorContains(t, err, "downloading it failed")
	require.ErrorContains(t, err, installCommand(anyMajor))
}

func TestAnInstallThatOnlyRootCanReachIsExplained(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("needs root")
	}
	bin := pretend(t, "17.1")
	_, err := start(t.Context(), t.TempDir(), sources{bins: []string{bin}, download: offline(t)}, durable, zap.NewNop())
	require.ErrorContains(t, err, bin+" is closed to the user")
}

func TestADownloadIsMadeOnceAndOnlyKeptWhole(t *testing.T) {
	archive, err := exec.Command("tar", "-cJf", "-", "-C", filepath.Dir(pretend(t, "18.3")), "bin").Output()
	if err != nil {
		t.Skip("needs tar with xz:", err)
	}
	answers := make(chan []byte, 2)
	answers <- archive[:len(archive)/2]
	answers <- archive
	close(answers)
	repository := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, ".jar") {
			http.NotFound(w, r)
			return
		}
		jar := zip.NewWriter(w)
		file, err := jar.Create("postgres.txz")
		assert.NoError(t, err)
		_, err = file.Write(<-answers)
		assert.NoError(t, err)
		assert.NoError(t, jar.Close())
	}))
	defer repository.Close()
	from := sources{download: download{cache: t.TempDir(), repository: repository.URL}}

	_, err = from.find(t.Context(), anyMajor, account{}, zap.NewNop())
	require.ErrorContains(t, err, "downloading it failed")
	assert.Empty(t, from.download.cached())

	for range 2 { // the repository has no third answer
		found, err := from.find(t.Context(), anyMajor, account{}, zap.NewNop())
		require.NoError(t, err)
		assert.Equal(t, 18, found.major)
	}
}
