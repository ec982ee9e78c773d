//go:build deploy

package deploy

import (
	"debug/buildinfo"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
)

func TestAnArchiveNamesItsCommitWhateverGoIsTold(t *testing.T) {
	// The script packs an empty program here: the real one takes minutes to build with its flags.
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, fstest.MapFS{
		".gitignore":               {Data: []byte("dist\n")},
		"go.mod":                   {Data: []byte("module example.com/empty\n")},
		"cmd/promisepatch/main.go": {Data: []byte("package main\n\nfunc main() {}\n")},
		"LICENSE":                  {},
		"README.md":                {},
		"docs/server.md":           {},
	}))
	require.NoError(t, os.CopyFS(filepath.Join(folder, "deploy"), os.DirFS(".")))
	git := func(args ...string) string {
		return strings.TrimSpace(run(t, folder, []string{"GIT_CONFIG_GLOBAL=" + os.DevNull}, "git", args...))
	}
	git("init")
	git("add", ".")
	git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Start")

	run(t, folder, []string{"GOFLAGS=-buildvcs=false"}, "sh", "deploy/dist.sh", runtime.GOOS+"/"+runtime.GOARCH)

	name := strings.Join([]string{"promisepatch", git("describe", "--always"), runtime.GOOS, runtime.GOARCH}, "-")
	run(t, folder, nil, "tar", "-xzf", filepath.Join("dist", name+".tar.gz"))
	info, err := buildinfo.ReadFile(filepath.Join(folder, name, "promisepatch"))
	require.NoError(t, err)
	require.Contains(t, info.Settings, debug.BuildSetting{Key: "vcs.revision", Value: git("rev-parse", "HEAD")})
}
