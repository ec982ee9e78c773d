package temporal_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	sdklog "go.temporal.io/sdk/log"
	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/promisepatch/promisepatch/internal/app/stack/postgres"
	"github.com/promisepatch/promisepatch/internal/app/stack/temporal"
	"github.com/promisepatch/promisepatch/internal/testkit/pgtest"
)

const serveVariable = "TEMPORAL_TEST_SERVE"

// TestMain doubles as a server for tests to kill, which prints its address.
func TestMain(m *testing.M) {
	url := os.Getenv(serveVariable)
	if url == "" {
		os.Exit(pgtest.Main(m))
	}
	server, err := temporal.Start(context.Background(), temporal.Config{DatabaseURL: url})
	if err != nil {
		panic(err)
	}
	fmt.Println(server.Address())
	_, _ = io.Copy(io.Discard, os.Stdin)
}

var (
	caseID    = sdk.NewSearchAttributeKeyKeyword("CaseId")
	caseState = sdk.NewSearchAttributeKeyKeyword("CaseState")
)

func awaitAnswer(ctx workflow.Context) (string, error) {
	if err := workflow.UpsertTypedSearchAttributes(ctx, caseState.ValueSet("running")); err != nil {
		return "", err
	}
	var answer string
	workflow.GetSignalChannel(ctx, "answer").Receive(ctx, &answer)
	return answer, nil
}

func newDatabase(t *testing.T) string {
	t.Helper()
	if testing.Short() {
		t.Skip("it runs a Temporal server")
	}
	return pgtest.URL(t)
}

// run is a server with a client and a worker.
type run struct {
	client.Client
	address string
	stop    func()
}

func start(t *testing.T, cfg temporal.Config) run {
	t.Helper()
	began := time.Now()
	server, err := temporal.Start(t.Context(), cfg)
	require.NoError(t, err)
	t.Log("started in", time.Since(began))
	t.Cleanup(func() { assert.NoError(t, server.Stop()) })

	return attach(t, server.Address(), func() {
		began := time.Now()
		require.NoError(t, server.Stop())
		t.Log("stopped in", time.Since(began))
	})
}

func attach(t *testing.T, address string, stopServer func()) run {
	t.Helper()
	c, err := client.Dial(client.Options{
		HostPort: address, Logger: sdklog.NewStructuredLogger(slog.New(slog.DiscardHandler)),
	})
	require.NoError(t, err)
	w := worker.New(c, "cases", worker.Options{})
	w.RegisterWorkflow(awaitAnswer)
	require.NoError(t, w.Start())
	return run{c, address, func() {
		w.Stop()
		c.Close()
		stopServer()
	}}
}

func (r run) open(t *testing.T, id string) {
	t.Helper()
	_, err := r.ExecuteWorkflow(t.Context(), client.StartWorkflowOptions{
		ID: id, TaskQueue: "cases", TypedSearchAttributes: sdk.NewSearchAttributes(caseID.ValueSet(id)),
	}, awaitAnswer)
	require.NoError(t, err)
	for events := r.GetWorkflowHistory(t.Context(), id, "", true, 0); events.HasNext(); {
		event, err := events.Next()
		require.NoError(t, err)
		require.NotEqual(t, enums.EVENT_TYPE_WORKFLOW_TASK_FAILED, event.GetEventType(), event)
		if event.GetEventType() == enums.EVENT_TYPE_UPSERT_WORKFLOW_SEARCH_ATTRIBUTES {
			return
		}
	}
}

func (r run) finish(t *testing.T, id string) {
	t.Helper()
	require.NoError(t, r.SignalWorkflow(t.Context(), id, "", "answer", "yes"))
	var answer string
	require.NoError(t, r.GetWorkflow(t.Context(), id, "").Get(t.Context(), &answer))
	assert.Equal(t, "yes", answer)
}

func TestAWaitingWorkflowOutlivesAKill(t *testing.T) {
	url := newDatabase(t)
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env, cmd.Stderr = append(os.Environ(), serveVariable+"="+url), os.Stderr
	_, err := cmd.StdinPipe()
	require.NoError(t, err)
	output, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	var address string
	_, err = fmt.Fscanln(output, &address)
	require.NoError(t, err)

	first := attach(t, address, func() {
		require.NoError(t, cmd.Process.Kill())
		require.Error(t, cmd.Wait())
	})
	first.open(t, "case-1")
	first.stop()

	second := start(t, temporal.Config{DatabaseURL: url})
	defer second.stop()
	second.finish(t, "case-1")
}

func TestAWaitingWorkflowOutlivesAQuietRestart(t *testing.T) {
	core, logs := observer.New(zap.DebugLevel)
	cfg := temporal.Config{DatabaseURL: newDatabase(t) + "&pool_max_conns=8", Log: zap.New(core)}

	first := start(t, cfg)
	assert.True(t, strings.HasPrefix(first.address, "127.0.0.1:"), first.address)
	first.open(t, "case-1")
	first.stop()

	second := start(t, cfg)
	second.finish(t, "case-1")

	assert.Eventually(t, func() bool {
		found, err := second.CountWorkflow(t.Context(), &workflowservice.CountWorkflowExecutionsRequest{
			Query: "CaseId = 'case-1' AND CaseState = 'running'",
		})
		return err == nil && found.GetCount() == 1
	}, time.Minute, 100*time.Millisecond)
	namespace, err := second.WorkflowService().DescribeNamespace(t.Context(),
		&workflowservice.DescribeNamespaceRequest{Namespace: "default"})
	require.NoError(t, err)
	assert.Equal(t, 30*24*time.Hour, namespace.GetConfig().GetWorkflowExecutionRetentionTtl().AsDuration())
	second.stop()

	for _, entry := range logs.All() {
		t.Errorf("logged %q %v", entry.Message, entry.ContextMap())
	}
}

func TestAFirstStartThatFailedHalfwayCanBeRepeated(t *testing.T) {
	cfg := temporal.Config{DatabaseURL: newDatabase(t)}
	url, err := postgres.Sibling(t.Context(), cfg.DatabaseURL, "temporal")
	require.NoError(t, err)
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	defer conn.Close(context.Background())

	// A late migration makes this table, so it fails after many have run.
	_, err = conn.Exec(t.Context(), "create table nexus_endpoints ()")
	require.NoError(t, err)
	_, err = temporal.Start(t.Context(), cfg)
	require.ErrorContains(t, err, "update Temporal's temporal schema")
	var halfMade bool
	require.NoError(t, conn.QueryRow(t.Context(), "select to_regclass('executions') is not null").Scan(&halfMade))
	assert.False(t, halfMade)

	_, err = conn.Exec(t.Context(), "drop table nexus_endpoints")
	require.NoError(t, err)
	again := start(t, cfg)
	defer again.stop()
	again.open(t, "case-1")
}

func TestUIsRunSideBySideAndOnlyShow(t *testing.T) {
	server := start(t, temporal.Config{DatabaseURL: newDatabase(t)})
	defer server.stop()
	server.open(t, "case-1")

	for range 2 {
		ui, err := temporal.StartUI(server.address, zap.NewNop())
		require.NoError(t, err)
		t.Cleanup(ui.Stop)
		workflow := ui.URL() + "/api/v1/namespaces/default/workflows/case-1"

		assert.Regexp(t, `(?is)^200 .*<html`, request(t, http.MethodGet, ui.URL()))
		assert.Regexp(t, `(?s)^200 .*awaitAnswer`, request(t, http.MethodGet, workflow))
		assert.Regexp(t, `^405 `, request(t, http.MethodPost, workflow+"/terminate"))
	}
}

// request returns the status and the body, having passed the UI's CSRF check.
func request(t *testing.T, method, url string) string {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, url, http.NoBody)
	require.NoError(t, err)
	req.Header.Set("Cookie", "_csrf=token")
	req.Header.Set("X-Csrf-Token", "token")
	resp, err := http.DefaultClient.Do(req)
	require.NoError(t, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	require.NoError(t, err)
	return fmt.Sprintf("%d %s", resp.StatusCode, body)
}
