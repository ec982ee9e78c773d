package temporal

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/operatorservice/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.yaml.in/yaml/v3"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"

	temporalconfig "github.com/promisepatch/promisepatch/temporal-config"
)

const (
	namespace = "default"
	retention = 30 * 24 * time.Hour

	startPatience = time.Minute
)

// prepareNamespace makes sure of the namespace and its search attributes.
// Each service learns of them by itself, once every cacheRefresh.
func prepareNamespace(ctx context.Context, address string, cacheRefresh time.Duration) error {
	wanted, err := searchAttributes()
	if err != nil {
		return err
	}
	conn, err := grpc.NewClient("passthrough:///"+address,
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	if err != nil {
		return err
	}
	defer conn.Close()
	workflows, operator := workflowservice.NewWorkflowServiceClient(conn), operatorservice.NewOperatorServiceClient(conn)

	var added bool
	err = until(ctx, func(ctx context.Context) error {
		_, err := workflows.RegisterNamespace(ctx, &workflowservice.RegisterNamespaceRequest{
			Namespace: namespace, WorkflowExecutionRetentionPeriod: durationpb.New(retention),
		})
		if err != nil && status.Code(err) != codes.AlreadyExists {
			return err
		}
		known, err := operator.ListSearchAttributes(ctx, &operatorservice.ListSearchAttributesRequest{Namespace: namespace})
		if err != nil {
			return err
		}
		for name, kind := range wanted {
			if _, ok := known.GetCustomAttributes()[name]; !ok {
				added = true
				_, err := operator.AddSearchAttributes(ctx, &operatorservice.AddSearchAttributesRequest{
					Namespace: namespace, SearchAttributes: map[string]enums.IndexedValueType{name: kind},
				})
				if err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil || !added {
		return err
	}

	// Only the frontend can be asked whether it knows them yet. History is given the time.
	if err := pause(ctx, 2*cacheRefresh); err != nil {
		return err
	}
	return until(ctx, func(ctx context.Context) error {
		for name := range wanted {
			_, err := workflows.CountWorkflowExecutions(ctx, &workflowservice.CountWorkflowExecutionsRequest{
				Namespace: namespace, Query: name + " IS NOT NULL",
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func searchAttributes() (map[string]enums.IndexedValueType, error) {
	var file map[string]string
	if err := yaml.Unmarshal([]byte(temporalconfig.SearchAttributes), &file); err != nil {
		return nil, fmt.Errorf("read the search attributes: %w", err)
	}
	attributes := make(map[string]enums.IndexedValueType, len(file))
	for name, typeName := range file {
		kind, err := enums.IndexedValueTypeFromString(typeName)
		if err != nil {
			return nil, fmt.Errorf("search attribute %s: %w", name, err)
		}
		attributes[name] = kind
	}
	return attributes, nil
}

// until repeats an attempt on a server that is still starting.
func until(ctx context.Context, attempt func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, startPatience)
	defer cancel()
	for {
		err := attempt(ctx)
		if err == nil {
			return nil
		}
		if over := pause(ctx, 25*time.Millisecond); over != nil {
			return errors.Join(over, err)
		}
	}
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}
