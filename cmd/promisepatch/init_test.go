package main

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/kitchen/files"
)

func TestInitWritesAKitchenThatPlansAndNeverOverwrites(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("TZ", "Asia/Kolkata")
	out, _, err := command(t, "init")
	require.NoError(t, err)
	assert.Contains(t, out, `promisepatch plan kitchen.xlsx --say "`+files.StarterNews+`"`)

	out, warnings, err := command(t, "plan", "kitchen.xlsx", "--say", files.StarterNews)
	require.NoError(t, err)
	assert.Empty(t, warnings)
	assert.Contains(t, out, "1 automatic · 1 to ask · 1 for the owner · 1 untouched")

	file(t, ".", "mine.xlsx", "a year's work")
	_, _, err = command(t, "init", "mine")
	require.ErrorContains(t, err, "mine.xlsx is already there")
	kept, err := os.ReadFile("mine.xlsx")
	require.NoError(t, err)
	assert.Equal(t, "a year's work", string(kept))
}

func TestProgressIsShownOnlyOnATerminalAndOnceAJobIsSlow(t *testing.T) {
	var screen strings.Builder
	assert.Nil(t, newProgress(&screen).screen)

	p := progress{screen: &screen, slowAt: time.Now().Add(time.Hour)}
	p.show("Reading orders.csv")
	p.clear()
	assert.Empty(t, screen.String())

	p.slowAt = time.Time{}
	p.show("Checking orders")
	p.clear()
	assert.Equal(t, eraseLine+"Checking orders…"+eraseLine, screen.String())
}
