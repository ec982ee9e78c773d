package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"

	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/internal/app"
	"github.com/promisepatch/promisepatch/mcpserver"
)

type serveCommand struct {
	Gateway  serveGatewayCommand  `cmd:"" help:"Serve the console, the API and customers' pages, on an outside PostgreSQL and Temporal."`
	Worker   serveWorkerCommand   `cmd:"" help:"Carry cases out, on an outside PostgreSQL and Temporal."`
	Ordersim serveOrdersimCommand `cmd:"" help:"Serve the bundled order book, on an outside PostgreSQL."`
	MCP      serveMCPCommand      `cmd:"" name:"mcp" help:"Serve only the MCP endpoint, in front of a PromisePatch that runs elsewhere."`
}

type serveMCPCommand struct {
	Listen     string `default:"127.0.0.1:8081" help:"The address to serve on; ${default} by default." placeholder:"HOST:PORT"`
	GatewayURL string `default:"http://127.0.0.1:8080" help:"Where PromisePatch is served; ${default} by default." placeholder:"URL"`
	mcpFlags
	DatabaseURL string `hidden:""`
}

func (c *serveMCPCommand) Validate() error {
	if c.DatabaseURL != "" {
		return errors.New("this role faces agents and must not hold a database URL; unset PROMISEPATCH_DATABASE_URL for it")
	}
	return checkURL("--gateway-url", c.GatewayURL)
}

func (c *serveMCPCommand) Run(ctx context.Context, term terminal) error {
	listener, err := listen(ctx, "--listen", c.Listen)
	if err != nil {
		return err
	}
	host, _, _ := net.SplitHostPort(c.Listen)
	config, mux := c.mcp(), http.NewServeMux()
	config.GatewayURL, config.Hosts = c.GatewayURL, append(config.Hosts, host)
	mux.Handle(mcpserver.Path, mcpserver.New(config))
	mux.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	fmt.Fprintf(term.out, "MCP is served at %s%s, for %s. Ctrl-C stops it.\n", urlOf(c.Listen, listener.Addr().String()), mcpserver.Path, c.GatewayURL)
	return app.ServeHTTP(ctx, listener, mux, zap.NewNop())
}
