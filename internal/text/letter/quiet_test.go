package letter_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/text/letter"
)

func TestQuietHoursHoldWhatCanWait(t *testing.T) {
	zone, err := time.LoadLocation("America/New_York")
	require.NoError(t, err)
	at := func(text string) time.Time {
		parsed, _ := time.ParseInLocation("2006 Jan 2 15:04", "2027 "+text, zone) // zero for none
		return parsed.UTC()
	}
	for _, c := range [][4]string{ // hours, now, deadline, until
		{"", "Mar 4 03:00", "Mar 5 12:00", ""},
		{"21:00-08:00", "Mar 4 20:59", "Mar 5 12:00", ""},
		{"21:00-08:00", "Mar 4 21:00", "Mar 5 12:00", "Mar 5 08:00"},
		{"21:00-08:00", "Mar 5 05:40", "Mar 5 08:30", "Mar 5 08:00"},
		{"21:00-08:00", "Mar 5 05:40", "Mar 5 08:29", ""},
		{"21:00-08:00", "Mar 5 08:00", "Mar 6 12:00", ""},
		{"13:00-15:00", "Mar 5 14:00", "Mar 6 12:00", "Mar 5 15:00"},
		{"13:00-15:00", "Mar 5 16:00", "Mar 7 12:00", ""},
		{"21:00-08:00", "Mar 13 23:00", "Mar 14 12:00", "Mar 14 08:00"}, // the clocks go forward
	} {
		assert.Equal(t, at(c[3]), letter.QuietUntil(engine.Settings{Timezone: zone.String(), QuietHours: c[0]}, at(c[1]), at(c[2])), c)
	}
}
