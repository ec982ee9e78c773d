package temporal

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"time"

	uiserver "github.com/temporalio/ui-server/v2/server"
	uiconfig "github.com/temporalio/ui-server/v2/server/config"
	"github.com/temporalio/ui-server/v2/server/server_options"
	"go.temporal.io/sdk/client"
	"go.uber.org/zap"
)

const usualUIPort = 8233

// UI is Temporal's web UI, for looking only.
//
// Temporal's own web server ends the process if its port is taken, and checking
// first would race with another PromisePatch. So we listen on the public port,
// and pass requests on to a reserved one.
type UI struct {
	url   string
	front *http.Server
	back  *uiserver.Server
}

// StartUI serves the UI of the Temporal at temporalAddress, on port 8233 if
// that is free and otherwise on any.
func StartUI(temporalAddress string, log *zap.Logger) (*UI, error) {
	port, err := reservePort()
	if err != nil {
		return nil, err
	}
	config := &uiconfig.Config{
		TemporalGRPCAddress: temporalAddress,
		Host:                loopback,
		Port:                port,
		DefaultNamespace:    client.DefaultNamespace,
		EnableUI:            true,
		DisableWriteActions: true,
		DisableNewsFetch:    true,
		HideLogs:            true,
		CORS:                uiconfig.CORS{CookieInsecure: true}, // loopback has no TLS
	}
	if err := config.Validate(); err != nil { // NewServer would panic
		return nil, fmt.Errorf("set up the Temporal UI: %w", err)
	}
	listener, err := listen(usualUIPort)
	if err != nil {
		listener, err = listen(0)
		if err != nil {
			return nil, fmt.Errorf("find a port for the Temporal UI: %w", err)
		}
	}

	log = log.Named("temporal-ui")
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address(port)})
	proxy.ErrorLog, _ = zap.NewStdLogAt(log, zap.DebugLevel) // mostly a browser leaving a long poll
	ui := &UI{
		url:   "http://" + listener.Addr().String(),
		front: &http.Server{Handler: proxy, ReadHeaderTimeout: 10 * time.Second, ErrorLog: proxy.ErrorLog},
		back:  uiserver.NewServer(server_options.WithConfigProvider(config)),
	}
	serve := func(run func() error) {
		if err := run(); err != nil && !errors.Is(err, http.ErrServerClosed) {
			log.Error("The Temporal UI stopped by itself", zap.Error(err))
		}
	}
	go serve(ui.back.Start)
	go serve(func() error { return ui.front.Serve(listener) })

	if err := awaitListener(address(port)); err != nil {
		ui.Stop()
		return nil, fmt.Errorf("start the Temporal UI: %w", err)
	}
	return ui, nil
}

// URL is where a browser on this machine finds the UI.
func (ui *UI) URL() string { return ui.url }

// Stop closes the UI and its connections.
func (ui *UI) Stop() {
	_ = ui.front.Close()
	ui.back.Stop()
}

func awaitListener(address string) error {
	for began := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		conn, err := new(net.Dialer).DialContext(context.Background(), "tcp", address)
		if err == nil {
			return conn.Close()
		} else if time.Since(began) > time.Minute {
			return err
		}
	}
}
