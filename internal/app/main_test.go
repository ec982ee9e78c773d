package app_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"testing"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/internal/app/stack"
	"github.com/promisepatch/promisepatch/internal/app/stack/datadir"
)

// Every test runs a product of its own, on one real PostgreSQL and one real Temporal.
var (
	servers  *stack.Stack
	temporal client.Client
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(300) // at the default, a fifth of the time goes on collecting
	code, err := runTests(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func runTests(m *testing.M) (code int, err error) {
	folder, err := os.MkdirTemp("", "promisepatch-test-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(folder)
	dir, err := datadir.Open(folder)
	if err != nil {
		return 0, err
	}
	defer dir.Close()
	if servers, err = stack.Start(context.Background(), dir, stack.Servers{}, zap.NewNop()); err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, servers.Stop()) }()
	if temporal, err = client.Dial(client.Options{HostPort: servers.TemporalAddress, Logger: quietLog}); err != nil {
		return 0, err
	}
	defer temporal.Close()
	return m.Run(), nil
}

var quietLog = log.NewStructuredLogger(slog.New(slog.DiscardHandler))
