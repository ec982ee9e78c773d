package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"

	"github.com/promisepatch/promisepatch/internal/app/stack/datadir"
)

// asProduct makes this test binary the product, which saves linking it a second time.
const asProduct = "BE_PROMISEPATCH"

func TestMain(m *testing.M) {
	if os.Getenv(asProduct) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// A process is the product, run as its users run it.
type process struct {
	*exec.Cmd
	t      *testing.T
	lines  *bufio.Scanner
	output string
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it runs the real binary, with its servers")
	}
}

func start(t *testing.T, args ...string) *process {
	t.Helper()
	skipIfShort(t)
	self, err := os.Executable()
	require.NoError(t, err)
	out, in, err := os.Pipe()
	require.NoError(t, err)
	defer in.Close()
	require.NoError(t, out.SetReadDeadline(time.Now().Add(3*time.Minute)))

	p := &process{Cmd: exec.CommandContext(t.Context(), self, args...), t: t, lines: bufio.NewScanner(out)}
	p.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "PROMISEPATCH_") }),
		asProduct+"=1", "PROMISEPATCH_OWNER_PASSWORD="+password)
	p.Dir, p.Stdout, p.Stderr = t.TempDir(), in, in
	p.Cancel = func() error { return p.Process.Signal(os.Interrupt) }
	require.NoError(t, p.Start())
	t.Cleanup(func() { _ = p.Wait(); _ = out.Close() })
	return p
}

const password = "a-test's-own-password"

// await reads the output until it matches, and returns the pattern's group.
func (p *process) await(pattern string) string {
	p.t.Helper()
	for re := regexp.MustCompile(pattern); ; p.output += p.lines.Text() + "\n" {
		if found := re.FindStringSubmatch(p.output); found != nil {
			return found[len(found)-1]
		}
		require.True(p.t, p.lines.Scan(), "no %s in:\n%s", pattern, p.output)
	}
}

// interrupt presses Ctrl-C, and returns whatever is printed from here on.
func (p *process) interrupt() (rest string) {
	p.t.Helper()
	require.NoError(p.t, p.Process.Signal(os.Interrupt))
	for p.lines.Scan() {
		rest += p.lines.Text() + "\n"
	}
	require.NoError(p.t, p.Wait(), rest)
	return rest
}

func send(t *testing.T, browser *http.Client, address, body string, header ...string) string {
	t.Helper()
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	require.NoError(t, err)
	for pair := range slices.Chunk(header, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	answer, err := browser.Do(request)
	require.NoError(t, err)
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	require.NoError(t, err)
	require.Less(t, answer.StatusCode, http.StatusMultipleChoices, string(text))
	return string(text)
}

func sayYes(t *testing.T, link string) {
	t.Helper()
	send(t, http.DefaultClient, link, url.Values{"answer": {"YES"}}.Encode(), "Content-Type", "application/x-www-form-urlencoded")
}

func field(name, document string) string {
	return regexp.MustCompile(`"` + name + `": "([^"]*)"`).FindStringSubmatch(document)[1]
}

// signIn returns a function that calls the API as the owner.
func (p *process) signIn() func(path, body string) string {
	p.t.Helper()
	api := p.await(`API +(\S+)`)
	p.await("Ctrl-C")
	var csrf string
	client := browser(p.t)
	call := func(path, body string) string {
		return send(p.t, client, api+path, body, "Content-Type", "application/json", "X-CSRF-Token", csrf)
	}
	csrf = field("csrf", call("/session", `{"user": "owner", "password": "`+password+`"}`))
	return call
}

// awaitState follows a case's workflow, and looks at the case after each of its events.
func (p *process) awaitState(id, state string, look func() string) {
	p.t.Helper()
	temporal, err := client.Dial(client.Options{HostPort: p.await(`Temporal +(127\S+)`), Logger: log.NewStructuredLogger(slog.New(slog.DiscardHandler))})
	require.NoError(p.t, err)
	defer temporal.Close()
	ctx, cancel := context.WithTimeout(p.t.Context(), 2*time.Minute)
	defer cancel()
	for events := temporal.GetWorkflowHistory(ctx, "case-"+id, "", true, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); field("state", look()) != state; {
		require.True(p.t, events.HasNext())
		_, err := events.Next()
		require.NoError(p.t, err)
	}
}

const linkPattern = `(http://\S+/c/\w{80})`

func TestUpComesBackWholeAfterAKillAndKeepsItsFolderToItself(t *testing.T) {
	t.Parallel()
	kitchen, err := filepath.Abs(hollowOak)
	require.NoError(t, err)
	up := []string{"up", "--data", filepath.Join(t.TempDir(), "data"), "--listen", "127.0.0.1:0", "--kitchen", kitchen, "--practice"}

	first := start(t, up...)
	api := first.signIn()
	view := api("/cases", `{"facts": [{"kind": "delivery", "delivery": "VP-1", "received": {"raspberries": "0"}}]}`)
	id := field("id", view)
	look := func() string { return api("/cases/"+id, "") }
	first.awaitState(id, "planned", look)
	plan := `{"plan": "` + field("plan", look()) + `"}`
	api("/cases/"+id+"/approve", plan)
	api("/cases/"+id+"/confirm", plan)
	link, err := url.Parse(first.await(linkPattern))
	require.NoError(t, err)

	second := start(t, up...)
	second.await("already")
	require.Error(t, second.Wait())

	require.NoError(t, first.Process.Signal(syscall.SIGKILL))
	require.Error(t, first.Wait())
	again := start(t, up...)
	api = again.signIn()
	assert.Contains(t, again.output, "was not read")
	assert.Contains(t, send(t, http.DefaultClient, again.await(`UI +(\S+)`)+"/api/v1/namespaces/default/workflows/case-"+id, ""), "RUNNING")

	sayYes(t, again.await(`API +(\S+)/api`)+link.Path)
	again.awaitState(id, "settled", look)
	for order, recipe := range map[string]string{"A": "Strawberry Almond Cake", "B": "Strawberry Rose Cake"} {
		view := api("/orders/"+order, "")
		assert.Equal(t, recipe, field("recipe", view))
		assert.Equal(t, 1, strings.Count(view, `"amended"`))
	}
	assert.NotContains(t, again.interrupt(), "ERROR")
	assert.NoFileExists(t, filepath.Join(up[2], "postgres", "data", "postmaster.pid"))
}

func TestUpTakesItsFolderThenItsAddressBeforeAnyServerStarts(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()
	data := filepath.Join(t.TempDir(), "data")
	up := []string{"up", "--data", data, "--listen", taken.Addr().String()}

	_, _, err = command(t, up...)
	require.ErrorContains(t, err, "choose another address with --listen")
	assert.NoDirExists(t, filepath.Join(data, "postgres"))

	dir, err := datadir.Open(data)
	require.NoError(t, err)
	defer dir.Close()
	_, _, err = command(t, up...)
	require.ErrorContains(t, err, data)
}

func browser(t *testing.T) *http.Client {
	t.Helper()
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	return &http.Client{Jar: jar}
}

func TestTheDemoOpensIntoItsWalkAndLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	demo := start(t, "demo", "--listen", "127.0.0.1:0")
	demo.await("Ctrl-C")
	assert.Contains(t, send(t, browser(t), demo.await(`Console +(\S+)`), ""), "You are looking around")
	assert.Contains(t, send(t, browser(t), demo.await(`(\S+/enter/\S+)`), ""), "Step 1 of 6")

	folder := demo.await(`Data +(\S+)`)
	assert.NotContains(t, demo.interrupt(), "WARN")
	assert.NoDirExists(t, folder)
}

func TestAKeptDemoIsApprovedAndResetFromATerminal(t *testing.T) {
	t.Parallel()
	data := filepath.Join(t.TempDir(), "data")
	demo := start(t, "demo", "--listen", "127.0.0.1:0", "--data", data)
	api, console := demo.signIn(), demo.await(`Console +(\S+)`)
	id := field("id", api("/cases", `{"facts": [{"kind": "delivery", "delivery": "VP-1", "received": {"raspberries": "0"}}]}`))
	look := func() string { return api("/cases/"+id, "") }
	demo.awaitState(id, "planned", look)

	approve := func(typed string, args ...string) (string, error) {
		var out strings.Builder
		err := run(t.Context(), append([]string{"approve"}, args...), terminal{strings.NewReader(typed), &out, io.Discard})
		return out.String(), err
	}
	_, err := approve("a guess\nyes\n", id, "--url", console)
	require.ErrorContains(t, err, "do not match")
	shown, err := approve(password+"\nyes but not the wedding\n", id, "--url", console)
	require.ErrorContains(t, err, "nothing is approved")
	assert.Contains(t, shown, "Make it as Strawberry Rose Cake.")
	assert.NotContains(t, look(), "approved_by")
	_, err = approve(password+"\nyes\n", console+"/cases/"+id)
	require.NoError(t, err)
	assert.Equal(t, []string{"owner", "planned"}, []string{field("approved_by", look()), field("state", look())})
	_, err = approve(password+"\nyes\n", id, "--url", console, "--go")
	require.NoError(t, err)
	assert.Equal(t, "running", field("state", look()))

	printed, _, err := command(t, "reset-password", "--data", data)
	require.NoError(t, err)
	anew := url.Values{"password": {"a password anew"}, "again": {"a password anew"}}.Encode()
	assert.Contains(t, send(t, browser(t), regexp.MustCompile(`http://\S+`).FindString(printed), anew, "Content-Type", "application/x-www-form-urlencoded"), "Step 4 of 6")
	_, err = approve(password+"\nyes\n", id, "--url", console)
	require.ErrorContains(t, err, "do not match")

	_, _, err = command(t, "demo", "--data", data, "--reset")
	require.ErrorContains(t, err, "already in use")
	demo.interrupt()
	_, _, err = command(t, "up", "--data", data)
	require.ErrorContains(t, err, "is a demo's folder")
	assert.Contains(t, start(t, "demo", "--listen", "127.0.0.1:0", "--data", data, "--reset").signIn()("/cases", ""), `"cases": []`)
}

func TestResetPasswordPrintsALinkOnlyForAUserWhoCanUseIt(t *testing.T) {
	t.Parallel()
	data := filepath.Join(t.TempDir(), "data")
	demo := start(t, "demo", "--listen", "127.0.0.1:0", "--data", data)
	demo.signIn()("/users", `{"user": "Wil", "role": "worker", "password": "`+password+`"}`)
	check := func() {
		printed, _, err := command(t, "reset-password", "--data", data, "--user", "Will")
		require.EqualError(t, err, `There is no user "Will".`)
		assert.Empty(t, printed)
		printed, warned, err := command(t, "reset-password", "--data", data, "--user", "wil")
		require.NoError(t, err)
		assert.Contains(t, printed, "/setup/")
		assert.Empty(t, warned)
	}
	check()
	demo.interrupt()
	check()

	printed, warned, err := command(t, "reset-password", "--secret-key", strings.Repeat("ab", 32), "--public-url", "http://127.0.0.1", "--user", "Will")
	require.NoError(t, err)
	assert.Contains(t, printed, "/setup/")
	assert.Contains(t, warned, "The name Will could not be looked up")
}

func TestTheDemoTouchesNoFolderButADemos(t *testing.T) {
	t.Parallel()
	documents, kitchen := t.TempDir(), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(documents, "demo"), []byte("a tape"), 0o600))
	dir, err := datadir.Open(kitchen)
	require.NoError(t, err)
	_, err = dir.Key()
	require.NoError(t, errors.Join(err, dir.Close()))

	for folder, kept := range map[string]string{documents: "demo", kitchen: "secrets/key"} {
		for _, reset := range []string{"--reset", "--reset=false"} {
			_, _, err := command(t, "demo", "--data", folder, reset)
			require.ErrorContains(t, err, "is not a")
			assert.FileExists(t, filepath.Join(folder, kept))
		}
	}
	_, _, err = command(t, "reset-password", "--data", documents)
	require.ErrorContains(t, err, "has never run in")
}

func TestServeMCPRunsAloneAndRefusesADatabase(t *testing.T) {
	t.Parallel()
	_, _, err := command(t, "serve", "mcp", "--database-url", "postgres://127.0.0.1/kitchen")
	require.ErrorContains(t, err, "must not hold a database URL")

	const token = "an-agents-token-0123456789"
	demo := start(t, "demo", "--listen", "127.0.0.1:0", "--agent-token", token)
	alone := start(t, "serve", "mcp", "--listen", "127.0.0.1:0", "--gateway-url", demo.await(`Console +(\S+)`))
	assert.Contains(t, send(t, http.DefaultClient, alone.await(`at (\S+),`),
		`{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "status", "arguments": {}}}`,
		"Authorization", "Bearer "+token, "Content-Type", "application/json", "Accept", "application/json, text/event-stream"), "No case is open.")
	assert.Empty(t, alone.interrupt())
}
