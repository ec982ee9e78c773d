package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func TestAFactsFileIsReadAsWindowsSavesItAndNoListIsDropped(t *testing.T) {
	const list = `"facts": [{"kind": "loss", "ingredient": "cream"}]`
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("{" + list + "}")
	require.NoError(t, err)
	for _, text := range []string{utf16, "\ufeff{" + list + "}"} {
		out, _, err := command(t, "plan", hollowOak, "--json", "--facts", file(t, t.TempDir(), "facts.json", text))
		require.NoError(t, err)
		assert.Contains(t, out, "heavy cream")
	}
	_, _, err = command(t, "plan", hollowOak, "--facts", file(t, t.TempDir(), "facts.json", "{"+list+","+list+"}"))
	assert.ErrorContains(t, err, "more than once")
}
