package storm

import (
	"net"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/api/workflowservice/v1"
	"google.golang.org/grpc"
	_ "google.golang.org/grpc/encoding/gzip" // the SDK compresses
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"
)

// tapTemporal returns an address that outlasts Temporal's restarts. On it, the start and the end of
// each activity, each decision of a workflow and each signal are boundaries.
func tapTemporal(t *testing.T, g *ground, reach trap) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	tap := &temporalTap{ground: g, reach: reach}
	server := grpc.NewServer(grpc.UnknownServiceHandler(func(_ any, call grpc.ServerStream) error { return tap.pass(call) }),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: time.Second, PermitWithoutStream: true}))
	go func() { _ = server.Serve(listener) }() // until it is stopped
	t.Cleanup(server.Stop)
	return listener.Addr().String()
}

type temporalTap struct {
	ground     *ground
	reach      trap
	activities sync.Map // their names, by task token
}

// pass needs no schema: an empty message keeps the fields that it does not know.
func (p *temporalTap) pass(call grpc.ServerStream) error {
	var request, response emptypb.Empty
	if err := call.RecvMsg(&request); err != nil {
		return err
	}
	ctx := call.Context()
	method, _ := grpc.Method(ctx)
	headers, _ := metadata.FromIncomingContext(ctx)
	if at := p.before(path.Base(method), &request); at != "" && p.reach(at) {
		return net.ErrClosed
	}
	if err := p.ground.frontend.Load().Invoke(metadata.NewOutgoingContext(ctx, headers), method, &request, &response); err != nil {
		return err
	}
	if slices.ContainsFunc(p.after(path.Base(method), &response), p.reach) {
		return net.ErrClosed
	}
	return call.SendMsg(&response)
}

func (p *temporalTap) before(method string, request *emptypb.Empty) boundary {
	switch {
	case method == "RespondActivityTaskCompleted":
		if name, ok := p.activities.LoadAndDelete(string(as(request, &workflowservice.RespondActivityTaskCompletedRequest{}).GetTaskToken())); ok {
			return "after the activity " + name.(boundary)
		}
	case method == "RespondWorkflowTaskCompleted":
		return "before a workflow's decision is stored"
	case strings.HasPrefix(method, "Signal"):
		return boundary("before " + method)
	}
	return ""
}

func (p *temporalTap) after(method string, response *emptypb.Empty) (reached []boundary) {
	var tasks []*workflowservice.PollActivityTaskQueueResponse
	switch {
	case method == "PollActivityTaskQueue":
		tasks = append(tasks, as(response, &workflowservice.PollActivityTaskQueueResponse{}))
	case method == "RespondWorkflowTaskCompleted":
		reached = append(reached, "after a workflow's decision is stored")
		tasks = as(response, &workflowservice.RespondWorkflowTaskCompletedResponse{}).GetActivityTasks()
	case strings.HasPrefix(method, "Signal"):
		reached = append(reached, boundary("after "+method))
	}
	for _, task := range tasks {
		if name := boundary(task.GetActivityType().GetName()); name != "" {
			p.activities.Store(string(task.GetTaskToken()), name)
			reached = append(reached, "before the activity "+name)
		}
	}
	return reached
}

func as[M proto.Message](raw *emptypb.Empty, message M) M {
	if err := proto.Unmarshal(raw.ProtoReflect().GetUnknown(), message); err != nil {
		panic(err) // the method says what it is
	}
	return message
}
