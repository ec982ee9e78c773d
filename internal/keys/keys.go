// Package keys derives every key of one PromisePatch from a single secret, which is all that its
// processes have to share.
package keys

import (
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"
)

const size = 32

// A Root is the secret. Nothing is signed with it directly.
type Root [size]byte

// UnmarshalText reads 64 hexadecimal digits.
func (r *Root) UnmarshalText(text []byte) error {
	raw, err := hex.DecodeString(strings.TrimSpace(string(text)))
	if err != nil || len(raw) != size { // that error would quote a part of it
		return errors.New("a secret key is 64 hexadecimal digits, as `openssl rand -hex 32` prints")
	}
	*r = Root(raw)
	return nil
}

// Secret returns the key for one purpose. Links and receipts that are out in the world depend on its never changing.
func (r Root) Secret(purpose string) ([]byte, error) {
	return hkdf.Key(sha256.New, r[:], nil, "promisepatch "+purpose, size)
}
