package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"

	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"go.uber.org/zap/zapcore"

	"github.com/promisepatch/promisepatch/internal/intake/llm"
	"github.com/promisepatch/promisepatch/internal/intake/llm/bedrock"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/mcpserver"
)

// The flags that several commands share.

type addressFlags struct {
	Listen    string `default:"127.0.0.1:8080" help:"The address to serve on; ${default} by default." placeholder:"HOST:PORT"`
	PublicURL string `help:"The start of customers' links; http:// and the listen address by default." placeholder:"URL"`
}

type serverFlags struct {
	addressFlags
	logFlag
	mcpFlags
	modelFlags
}

type logFlag struct {
	LogLevel zapcore.Level `default:"warn" help:"debug, info, warn or error; ${default} by default." placeholder:"LEVEL"`
}

type newKeyFlag struct {
	NewKey bool `help:"Agree that the secret key is not the one that this kitchen had."`
}

type metricsFlag struct {
	MetricsListen string `help:"Serve /metrics, /readyz and profiles here, with no sign-in." placeholder:"HOST:PORT"`
}

// metricsListener returns nil if none is wanted.
func (f metricsFlag) metricsListener(ctx context.Context) (listener net.Listener, err error) {
	if f.MetricsListen != "" {
		listener, err = listen(ctx, "--metrics-listen", f.MetricsListen)
	}
	return listener, err
}

// siteFlags describe what is deployed beside a gateway.
type siteFlags struct {
	TemporalUIURL string         `name:"temporal-ui-url" help:"Where an outside Temporal's UI is, for the console to link to." placeholder:"URL"`
	TrustedProxy  []netip.Prefix `help:"A network whose proxies are believed about a request's address, as is one on this machine." placeholder:"CIDR"`
}

// accessFlags are the credentials that exist from the first start.
type accessFlags struct {
	OwnerPassword string `help:"The password of the user 'owner', at first start. Without it, a link is printed." placeholder:"PASSWORD"`
	AgentToken    string `help:"A bearer token with a service's rights, which do not include approving." placeholder:"TOKEN"`
	AgentWorker   string `help:"The user in whose name that token reports; owner by default." placeholder:"NAME"`
}

func (f accessFlags) agent() staff.Agent {
	return staff.Agent{Token: f.AgentToken, Worker: f.AgentWorker}
}

type modelFlags struct {
	BedrockRegion string `help:"Ask Amazon Bedrock, in this region, about sentences that the rules cannot read." placeholder:"REGION"`
	BedrockModel  string `help:"The model to ask, if not Nova 2 Lite. Giving it also turns Bedrock on." placeholder:"ID"`
}

// model takes its credentials from wherever the AWS SDK finds them, and looks for none unless it is turned on.
func (f modelFlags) model(ctx context.Context) (llm.Model, error) {
	if f == (modelFlags{}) {
		return nil, nil
	}
	aws, err := awsconfig.LoadDefaultConfig(ctx, awsconfig.WithRegion(f.BedrockRegion))
	if err != nil {
		return nil, fmt.Errorf("reading the AWS settings: %w", err)
	}
	if aws.Region == "" {
		return nil, errors.New("--bedrock-model needs a region: set --bedrock-region")
	}
	return bedrock.New(aws, f.BedrockModel), nil
}

const shortestToken = 16

func (f accessFlags) Validate() error {
	switch {
	case f.AgentToken != "" && len(f.AgentToken) < shortestToken:
		return fmt.Errorf("--agent-token needs at least %d characters", shortestToken)
	case f.OwnerPassword != "" && staff.CheckPassword(f.OwnerPassword) != nil:
		return fmt.Errorf("--owner-password needs at least %d characters", staff.ShortestPassword)
	}
	return nil
}

type mcpFlags struct {
	MCPHost   []string `name:"mcp-host" help:"A name by which /mcp may be reached, besides loopback and the server's own." placeholder:"HOST"`
	MCPOrigin []string `name:"mcp-origin" help:"Another site whose requests /mcp does not refuse." placeholder:"URL"`
}

func (f mcpFlags) mcp() mcpserver.Config {
	return mcpserver.Config{Hosts: f.MCPHost, Origins: f.MCPOrigin}
}
