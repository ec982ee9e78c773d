package link_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/messaging/link"
)

func TestOnlyTheVeryLinkThatWasSignedIsAccepted(t *testing.T) {
	signer := link.NewSigner([]byte("key"), "https://shop.example/")
	bearer := link.Bearer{Request: "0f8fad5b-d9cb-469f-a165-70867728950e", Customer: "00112233445566778899aabbccddeeff"}
	url, err := signer.URL(bearer)
	require.NoError(t, err)
	token, ok := strings.CutPrefix(url, "https://shop.example/c/")
	require.True(t, ok, url)

	assert.Regexp(t, `^[a-z0-9]+$`, token, "a chat app must take all of it for the link")

	found, ok := signer.Verify(token)
	assert.True(t, ok)
	assert.Equal(t, bearer, found)

	_, ok = link.NewSigner([]byte("another key"), "").Verify(token)
	assert.False(t, ok)
	for i := range token {
		for _, other := range "Aa0-" {
			altered := token[:i] + string(other) + token[i+1:]
			_, ok := signer.Verify(altered)
			assert.Equal(t, altered == token, ok, altered)
		}
		_, ok := signer.Verify(token[:i])
		assert.False(t, ok)
	}
}
