package stories_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/workflowservice/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

var historiesTo = flag.String("histories", "", "record the workflows' histories in this folder's generation-N, for package workflows to replay")

// recorded has the outline of each history so far, since a second with the same one would prove nothing more.
var recorded sync.Map

// recordHistories writes out every run of this world's workflows.
func (w *world) recordHistories() {
	ctx := context.WithoutCancel(w.Context())
	folder := filepath.Join(*historiesTo, fmt.Sprint("generation-", step.Generation))
	require.NoError(w, os.MkdirAll(folder, 0o755))
	time.Sleep(time.Second) // Temporal's index lags, and does not say when it has caught up
	runs, err := temporal.ListWorkflow(ctx, &workflowservice.ListWorkflowExecutionsRequest{Query: fmt.Sprintf("TaskQueue = %q", w.taskQueue(ctx, step.Generation))})
	require.NoError(w, err)
	for i, run := range runs.GetExecutions() {
		var all history.History
		id, outline := run.GetExecution(), run.GetType().GetName()
		for events := temporal.GetWorkflowHistory(ctx, id.GetWorkflowId(), id.GetRunId(), false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
			event, err := events.Next()
			require.NoError(w, err)
			all.Events = append(all.Events, event)
			outline += fmt.Sprint(int(event.GetEventType()), event.GetActivityTaskScheduledEventAttributes().GetActivityType().GetName(), ",")
		}
		if _, isRepeat := recorded.LoadOrStore(outline, nil); isRepeat {
			continue
		}
		var packed bytes.Buffer
		packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
		_, err = packer.Write(w.anonymous(&all))
		require.NoError(w, err)
		require.NoError(w, packer.Close())
		name := fmt.Sprintf("%s.%s.%d.json.gz", strings.TrimPrefix(filepath.Base(w.Name()), "Test"), run.GetType().GetName(), i+1)
		require.NoError(w, os.WriteFile(filepath.Join(folder, name), packed.Bytes(), 0o644))
	}
}

// anonymous leaves out what tells of this machine. A replay reads none of it.
func (w *world) anonymous(all *history.History) []byte {
	require.NoError(w, protorange.Range(all.ProtoReflect(), func(at protopath.Values) error {
		if message, ok := at.Index(-1).Value.Interface().(protoreflect.Message); ok {
			for _, name := range []protoreflect.Name{"identity", "stack_trace", "worker_version", "binary_checksum"} {
				if field := message.Descriptor().Fields().ByName(name); field != nil {
					message.Clear(field)
				}
			}
		}
		return nil
	}))
	for _, event := range all.GetEvents() {
		if queue := event.GetWorkflowTaskScheduledEventAttributes().GetTaskQueue(); queue.GetKind() == enums.TASK_QUEUE_KIND_STICKY {
			queue.Name = "sticky"
		}
	}
	text, err := protojson.Marshal(all)
	require.NoError(w, err)
	host, err := os.Hostname()
	require.NoError(w, err)
	require.Empty(w, regexp.MustCompile(`["@]`+regexp.QuoteMeta(host)+`["@:]|\.go:\d|`+regexp.QuoteMeta(os.TempDir())+`/`).FindString(string(text)))
	return text
}
