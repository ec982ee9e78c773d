package keys_test

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/app/keys"
)

func TestTheDerivedKeysNeverChange(t *testing.T) {
	root, err := keys.Parse(strings.Repeat("5A", 32) + "\n")
	require.NoError(t, err)
	assert.Equal(t, "a8ff0835d479951d2592692206c1f639bf595e5d09350e0dc98b66ab459f6324", hex.EncodeToString(root.For(keys.Links)))
	assert.Equal(t, "65169dad260af11f387b61fea08cc5252b7368902b62b9130e824973b37f92ad", hex.EncodeToString(root.For(keys.Receipts)))
}

func TestABadKeyIsRefusedWithoutBeingQuoted(t *testing.T) {
	for _, text := range []string{"", "5a5a", strings.Repeat("5a", 31) + "q!", strings.Repeat("5a", 33)} {
		_, err := keys.Parse(text)
		require.EqualError(t, err, "a secret key is 64 hexadecimal digits, as `openssl rand -hex 32` prints")
	}
}
