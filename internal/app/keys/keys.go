// Package keys derives every key of one PromisePatch from a single secret, which is all that its
// processes have to share.
package keys

import (
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"
)

const size = 32

// A Root is the secret. Nothing is signed with it directly.
type Root [size]byte

// New returns a random one.
func New() (r Root) {
	rand.Read(r[:])
	return r
}

// Parse reads what [Root.Text] wrote.
func Parse(text string) (Root, error) {
	raw, err := hex.DecodeString(strings.TrimSpace(text))
	if err != nil || len(raw) != size { // that error would quote a part of it
		return Root{}, errors.New("a secret key is 64 hexadecimal digits, as `openssl rand -hex 32` prints")
	}
	return Root(raw), nil
}

// Text returns the secret as it is kept in a file or a variable.
func (r Root) Text() string { return hex.EncodeToString(r[:]) }

// A Purpose is what a key is for. Links and receipts that are out in the world depend on these never changing.
type Purpose string

// The purposes.
const (
	Links       Purpose = "links"
	Receipts    Purpose = "receipts"
	Tickets     Purpose = "tickets"
	Forms       Purpose = "forms"
	Check       Purpose = "check" // signs nothing, and is stored to tell one secret from another
	BookToken   Purpose = "order-book-token"
	BookNotices Purpose = "order-book-notices"
)

// For returns the key for one purpose.
func (r Root) For(purpose Purpose) []byte {
	key, err := hkdf.Key(sha256.New, r[:], nil, "promisepatch "+string(purpose), size)
	if err != nil {
		panic(err) // only other sizes fail
	}
	return key
}
