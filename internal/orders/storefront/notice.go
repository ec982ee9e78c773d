package storefront

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"net/http"

	"github.com/promisepatch/promisepatch/engine"
)

// A Notice is a webhook as it came.
type Notice struct {
	Header http.Header
	Body   []byte
}

// IsSigned reports whether a header holds the body's HMAC-SHA256 in base64, which is how both shops sign.
func (n Notice) IsSigned(header, secret string) bool {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(n.Body)
	signature, err := base64.StdEncoding.DecodeString(n.Header.Get(header))
	return secret != "" && err == nil && hmac.Equal(signature, mac.Sum(nil))
}

// Verify implements [orders.Notices].
func (s *System) Verify(ctx context.Context, header http.Header, body []byte) (engine.OrderID, error) {
	o, err := s.api.Notice(Notice{header, body})
	if err != nil || o.Ref == "" || o.Number == "" {
		return "", err
	}
	ids, err := s.register.enter(ctx, o)
	if err != nil {
		return "", nil //nolint:nilerr // a shop switches off a webhook that fails, and the next poll reads the order anyway
	}
	return ids[0], nil
}
