package messaging_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/messaging"
	"github.com/promisepatch/promisepatch/internal/messaging/channeltest"
)

func TestConsoleConforms(t *testing.T) {
	frame := regexp.MustCompile(`(?s)┌─ Message to (\d+)\n│ (.*?)\n└─\n`)
	channeltest.Run(t, func(*testing.T) channeltest.Line {
		var screen strings.Builder
		return channeltest.Line{Channel: messaging.Consoles(&screen)[0], To: strconv.Itoa, Received: func() (shown []messaging.Message) {
			for _, block := range frame.FindAllStringSubmatch(screen.String(), -1) {
				shown = append(shown, messaging.Message{To: block[1], Text: strings.ReplaceAll(block[2], "\n│ ", "\n")})
			}
			return shown
		}}
	})
}

func TestNothingInAMessageControlsTheTerminal(t *testing.T) {
	var screen strings.Builder
	m := messaging.Message{To: "7\n8", Text: "Hello\x1b[2J\a\r\n\u009b\u202eZoë\tB\x9b"}
	require.NoError(t, messaging.Consoles(&screen)[0].Send(t.Context(), m))
	assert.Equal(t, "\n┌─ Message to 78\n│ Hello[2J\n│ Zoë B\uFFFD\n└─\n", screen.String())
}
