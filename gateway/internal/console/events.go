package console

import (
	"fmt"
	"net/http"
	"time"
)

const (
	// heartbeatInterval is how often a quiet stream shows that it is alive. The page's script gives up on one after
	// two and a half.
	heartbeatInterval = 6 * time.Second
	// Deliveries become overdue and deadlines pass without any commit.
	refreshInterval = time.Minute
	// debounceDelay joins a burst of commits into one event.
	debounceDelay = 300 * time.Millisecond
)

// stream sends server-sent events that tell a page when to refresh. They carry no content, so a page that has
// missed some only has to refresh too. It ends with its session.
func (v *visit) stream(stopping <-chan struct{}) error {
	changes, stop := v.Views.Changes()
	defer stop()
	heartbeats, ticks := time.NewTicker(heartbeatInterval), time.NewTicker(refreshInterval)
	defer heartbeats.Stop()
	defer ticks.Stop()

	out := v.Response()
	out.Header().Set("Content-Type", "text/event-stream")
	out.Header().Set("X-Accel-Buffering", "no")
	// The server's read timeout would otherwise end the request's context.
	if err := http.NewResponseController(out).SetReadDeadline(time.Time{}); err != nil {
		return err
	}
	for event := "changed"; ; {
		if _, err := fmt.Fprintf(out, "data: %s\n\n", event); err != nil {
			return nil // the browser has gone
		}
		out.Flush()
		event = "changed"
		select {
		case <-changes:
			time.Sleep(debounceDelay)
		case <-ticks.C:
		case <-heartbeats.C:
			if _, _, err := v.Person(v.Context, ""); v.csrf != "" && err != nil {
				return nil // the page refreshes, and is then told why
			}
			event = "pulse"
		case <-stopping:
			return nil
		case <-v.ctx().Done():
			return nil
		}
	}
}
