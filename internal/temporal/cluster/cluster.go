// Package cluster reaches a Temporal server, be it the embedded one, a cluster or Temporal Cloud.
package cluster

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/operatorservice/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.uber.org/zap"
	"go.yaml.in/yaml/v3"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"

	temporalconfig "github.com/promisepatch/promisepatch/temporal-config"
)

// Config says where Temporal is, and how to get in.
type Config struct {
	Address   string
	Namespace string      // "default" if empty
	TLS       *tls.Config // nil for none
	APIKey    string
}

// A Client is a connection to one namespace.
type Client struct {
	client.Client
	Namespace string
}

// Dial connects, and fails if the server does not answer.
func Dial(ctx context.Context, c Config, log *zap.Logger) (Client, error) {
	options := c.options(log)
	connected, err := client.DialContext(ctx, options)
	if err != nil {
		return Client{}, fmt.Errorf("connecting to Temporal at %s: %w", c.Address, err)
	}
	return Client{connected, options.Namespace}, nil
}

// DialLazily is [Dial] for a server that may still be starting.
func DialLazily(c Config, log *zap.Logger) (Client, error) {
	options := c.options(log)
	lazy, err := client.NewLazyClient(options)
	return Client{lazy, options.Namespace}, err
}

func (c Config) options(log *zap.Logger) client.Options {
	options := client.Options{
		HostPort: c.Address, Namespace: cmp.Or(c.Namespace, client.DefaultNamespace),
		ConnectionOptions: client.ConnectionOptions{TLS: c.TLS}, Logger: sdkLog{log.Sugar()},
	}
	if c.APIKey != "" {
		options.Credentials = client.NewAPIKeyStaticCredentials(c.APIKey)
	}
	return options
}

// Ping asks about the namespace, which any credential that can run a case may do.
func (c Client) Ping(ctx context.Context) error {
	_, err := c.WorkflowService().DescribeNamespace(ctx, &workflowservice.DescribeNamespaceRequest{Namespace: c.Namespace})
	return err
}

// sdkLog passes on the SDK's log one level down: what it calls an error is an activity that will be retried.
type sdkLog struct{ *zap.SugaredLogger }

func (l sdkLog) Debug(string, ...any)             {}
func (l sdkLog) Info(msg string, keyvals ...any)  { l.Debugw(msg, keyvals...) }
func (l sdkLog) Warn(msg string, keyvals ...any)  { l.Infow(msg, keyvals...) }
func (l sdkLog) Error(msg string, keyvals ...any) { l.Warnw(msg, keyvals...) }

const (
	retention      = 30 * 24 * time.Hour
	prepareTimeout = time.Minute
)

// Check refuses a namespace in which no case could run. It changes nothing.
func (c Client) Check(ctx context.Context) error {
	wanted, err := searchAttributes()
	if err != nil {
		return err
	}
	// A query, because Temporal Cloud lets nobody list the attributes.
	names := slices.Sorted(maps.Keys(wanted))
	_, err = c.CountWorkflow(ctx, &workflowservice.CountWorkflowExecutionsRequest{Query: strings.Join(names, " = '' AND ") + " = ''"})
	switch codeOf(err) {
	case codes.OK:
		return nil
	case codes.NotFound:
		return fmt.Errorf("there is no namespace %q in Temporal; check --temporal-namespace, or run promisepatch migrate: %w", c.Namespace, err)
	case codes.InvalidArgument:
		return fmt.Errorf("the namespace %q needs the search attributes %s, of type Keyword; run promisepatch migrate or, in Temporal Cloud, add them by hand: %w",
			c.Namespace, strings.Join(names, " and "), err)
	default:
		return fmt.Errorf("using Temporal's namespace %q: %w", c.Namespace, err)
	}
}

// Prepare makes the namespace and its search attributes unless they are there, and reports whether it had to.
// It waits for a server that is starting. Only the frontend can be asked whether it knows of them yet.
func (c Client) Prepare(ctx context.Context) (changed bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, prepareTimeout)
	defer cancel()
	for {
		checkErr := c.Check(ctx)
		if checkErr == nil {
			return changed, nil
		}
		err = checkErr
		if code := codeOf(checkErr); code == codes.NotFound || code == codes.InvalidArgument {
			changed, err = true, c.createMissing(ctx)
		}
		if slices.Contains([]codes.Code{codes.PermissionDenied, codes.Unauthenticated, codes.Unimplemented}, codeOf(err)) {
			return changed, checkErr
		}
		select {
		case <-ctx.Done():
			return changed, errors.Join(context.Cause(ctx), cmp.Or(err, checkErr))
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// createMissing registers the namespace and adds the search attributes, as far as they are missing.
func (c Client) createMissing(ctx context.Context) error {
	wanted, err := searchAttributes()
	if err != nil {
		return err
	}
	err = c.Ping(ctx)
	if codeOf(err) == codes.NotFound {
		_, err = c.WorkflowService().RegisterNamespace(ctx, &workflowservice.RegisterNamespaceRequest{
			Namespace: c.Namespace, WorkflowExecutionRetentionPeriod: durationpb.New(retention),
		})
	}
	if err != nil {
		return err
	}
	known, err := c.OperatorService().ListSearchAttributes(ctx, &operatorservice.ListSearchAttributesRequest{Namespace: c.Namespace})
	maps.DeleteFunc(wanted, func(name string, _ enums.IndexedValueType) bool {
		_, ok := known.GetCustomAttributes()[name]
		return ok
	})
	if err == nil && len(wanted) > 0 {
		_, err = c.OperatorService().AddSearchAttributes(ctx, &operatorservice.AddSearchAttributesRequest{Namespace: c.Namespace, SearchAttributes: wanted})
	}
	return err
}

func codeOf(err error) codes.Code {
	if refusal, ok := errors.AsType[serviceerror.ServiceError](err); ok {
		return refusal.Status().Code()
	}
	return status.Code(err)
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
