// Package clock is the time that the product goes by: deadlines, expiries, and what "today" is.
// Timeouts and pauses between retries are not its business, and use package time.
package clock

import (
	"sync/atomic"
	"time"
)

// A Clock is the machine's time, moved forward by as much as a test has asked for. A nil Clock is
// the machine's time and nothing else, which is what a running kitchen has.
type Clock struct{ offset atomic.Int64 }

// Now returns the present time.
func (c *Clock) Now() time.Time { return time.Now().Add(c.Offset()) }

// Offset returns how far the clock is ahead of the machine's.
func (c *Clock) Offset() time.Duration {
	if c == nil {
		return 0
	}
	return time.Duration(c.offset.Load())
}

// Advance moves the clock forward. Temporal's timers do not move with it.
func (c *Clock) Advance(by time.Duration) { c.offset.Add(int64(by)) }
