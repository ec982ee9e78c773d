package letter

import (
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/text"
)

// timeToAnswer is the least that waiting must leave before a deadline.
const timeToAnswer = 30 * time.Minute

// QuietUntil returns when the quiet hours end, if it is within them now and a message can wait that long.
func QuietUntil(s engine.Settings, now, deadline time.Time) time.Time {
	from, to, isSet := strings.Cut(s.QuietHours, "-")
	local := now.In(text.Of(engine.Catalog{Settings: s}).Zone)
	clock := local.Format("15:04")
	isQuiet := from <= clock && clock < to || to < from && (from <= clock || clock < to)
	end, err := time.Parse("15:04", to)
	if !isSet || !isQuiet || err != nil {
		return time.Time{}
	}
	year, month, day := local.Date()
	if clock >= to {
		day++
	}
	until := time.Date(year, month, day, end.Hour(), end.Minute(), 0, 0, local.Location())
	if !until.After(now) || until.Add(timeToAnswer).After(deadline) { // the first, in an hour that the clocks repeat
		return time.Time{}
	}
	return until.UTC()
}
