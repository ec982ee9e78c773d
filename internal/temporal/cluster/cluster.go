// Package cluster reaches a Temporal server, be it the embedded one, a cluster or Temporal Cloud.
package cluster

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"

	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.uber.org/zap"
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
