package postgres

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
)

const superviseVariable = "POSTGRES_TEST_SUPERVISE"

// TestMain doubles as a supervisor for tests to kill, which prints its server's URL.
func TestMain(m *testing.M) {
	dir := os.Getenv(superviseVariable)
	if dir == "" {
		m.Run()
		return
	}
	server, err := Start(context.Background(), dir, zap.NewNop())
	if err != nil {
		fmt.Printf("%q\n", err)
		return
	}
	fmt.Println(server.URL())
	_, _ = io.Copy(io.Discard, os.Stdin)
	_ = server.Stop()
}

// supervise starts PostgreSQL from another process, and returns a way to kill -9 that process.
func supervise(t *testing.T, program, dir string, as *syscall.Credential) (url string, kill func()) {
	t.Helper()
	skipIfShort(t)
	cmd := exec.Command(program)
	cmd.Dir, cmd.Env = "/", append(os.Environ(), superviseVariable+"="+dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: as}
	input, err := cmd.StdinPipe()
	require.NoError(t, err)
	output, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		_ = input.Close()
		_ = cmd.Wait()
	})
	url, _ = bufio.NewReader(output).ReadString('\n')
	require.True(t, strings.HasPrefix(url, "postgres://"), url)
	return strings.TrimSpace(url), func() {
		require.NoError(t, cmd.Process.Kill())
		require.Error(t, cmd.Wait())
	}
}

func self(t *testing.T) string {
	t.Helper()
	program, err := os.Executable()
	require.NoError(t, err)
	return program
}

func TestAStartRightAfterAKillFindsEverything(t *testing.T) {
	dir := t.TempDir()
	for loaf := range 3 {
		url, kill := supervise(t, self(t), dir, nil)
		execute(t, url, fmt.Sprintf("create table if not exists loaves (n int); insert into loaves values (%d)", loaf))
		execute(t, url, "begin; insert into loaves values (-1)")
		kill()
	}
	assert.Equal(t, "0 1 2", ask(t, run(t, dir).URL(), "select string_agg(n::text, ' ' order by n) from loaves"))
}

func TestAnOrdinaryUsersDataStaysTheirsUnderRoot(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("every other test already runs as an ordinary user")
	}
	user := &syscall.Credential{Uid: 65534, Gid: 65534}
	home, err := os.MkdirTemp("/tmp", "home-") //nolint:usetesting // t.TempDir is closed to others.
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(home)) })
	binary, err := os.ReadFile(self(t))
	require.NoError(t, err)
	program, dir := filepath.Join(home, "supervisor"), filepath.Join(home, "postgres")
	require.NoError(t, os.WriteFile(program, binary, 0o700))
	require.NoError(t, account{credential: user}.own(home))

	url, kill := supervise(t, program, dir, user)
	execute(t, url, bake)
	kill()
	_, kill = supervise(t, self(t), dir, nil)
	kill()
	url, _ = supervise(t, program, dir, user)
	assert.Equal(t, "rye", ask(t, url, baked))
}

// abandon leaves a server running with no supervisor, as a kill does on macOS.
func abandon(t *testing.T, dir string) *Server {
	t.Helper()
	c, err := openCluster(t.Context(), dir, zap.NewNop())
	require.NoError(t, err)
	require.NoError(t, c.prepare(t.Context(), thisMachine()))
	orphan := &Server{}
	orphan.socket, err = newSocket(dir, c.account)
	require.NoError(t, err)
	orphan.postmaster, err = c.serve(orphan.socket)
	require.NoError(t, err)
	t.Cleanup(func() {
		assert.NoError(t, orphan.shutDown())
		assert.NoError(t, orphan.socket.remove())
	})
	require.NoError(t, orphan.createDatabase(t.Context()))
	require.NoError(t, c.close())
	return orphan
}

func TestAnOrphanIsStoppedAndReplaced(t *testing.T) {
	dir := t.TempDir()
	orphan := abandon(t, dir)
	execute(t, orphan.URL(), bake)

	assert.Equal(t, "rye", ask(t, run(t, dir).URL(), baked))
	<-orphan.Done()
}

func TestACrashIsReportedAndItsPidIsNotBelieved(t *testing.T) {
	dir := t.TempDir()
	crashed, err := Start(t.Context(), dir, zap.NewNop())
	require.NoError(t, err)
	execute(t, crashed.URL(), bake)
	require.NoError(t, crashed.postmaster.cmd.Process.Kill())
	<-crashed.Done()
	require.ErrorContains(t, crashed.Stop(), "killed")

	// After a reboot, the pid may be that of any other process of the same user.
	as, err := accountFor(filepath.Join(dir, dataName))
	require.NoError(t, err)
	stranger, err := spawn(as.command(t.Context(), "sleep", "600"), zap.NewNop())
	require.NoError(t, err)
	for _, name := range []string{supervisorName, filepath.Join(dataName, "postmaster.pid")} {
		text, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		_, rest, _ := strings.Cut(string(text), "\n")
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(strconv.Itoa(stranger.cmd.Process.Pid)+"\n"+rest), 0o600))
	}

	assert.Equal(t, "rye", ask(t, run(t, dir).URL(), baked))
	require.True(t, stranger.endWith(syscall.SIGTERM, time.Minute))
	assert.ErrorContains(t, stranger.err, "terminated", "nothing else may have signalled it")
}

func TestAnInterruptedFirstStartDoesNotWedgeTheFolder(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(dir, unfinishedName, "base"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, unfinishedName, "PG_VERSION"), []byte("15\n"), 0o600))

	execute(t, run(t, dir).URL(), bake)
	assert.NoDirExists(t, filepath.Join(dir, unfinishedName))
}
