package shopify

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/promisepatch/promisepatch/internal/orders"
	"github.com/promisepatch/promisepatch/internal/orders/storefront"
)

var errAppRefused = errors.New("the store does not accept the app's client ID and secret; check them, and that the app is installed on this store")

// tokens gives the access token. One from the client credentials grant lasts a day, and is renewed.
type tokens struct {
	Config
	caller *storefront.Caller

	mu      sync.Mutex
	granted string
	renewAt time.Time
}

func newTokens(c Config, caller *storefront.Caller) *tokens {
	c.Token = strings.TrimSpace(c.Token)
	return &tokens{Config: c, caller: caller}
}

func (t *tokens) get(ctx context.Context) (string, error) {
	if t.Token != "" {
		return t.Token, nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if time.Now().Before(t.renewAt) {
		return t.granted, nil
	}
	type grant struct {
		Token   string `json:"access_token"`
		Seconds int32  `json:"expires_in"`
	}
	got, err := storefront.Decode[grant](t.caller.Read(ctx, storefront.Request{
		Method: http.MethodPost, URL: t.URL() + "/admin/oauth/access_token",
		Body: map[string]string{"grant_type": "client_credentials", "client_id": t.ClientID, "client_secret": t.ClientSecret},
	}))
	switch status, _ := errors.AsType[orders.Status](err); {
	case status == http.StatusBadRequest, status == http.StatusUnauthorized:
		return "", errAppRefused
	case err != nil:
		return "", err
	case got.Token == "":
		return "", orders.ErrForeign
	}
	t.granted, t.renewAt = got.Token, time.Now().Add(time.Duration(got.Seconds)*time.Second/2)
	return t.granted, nil
}

// invalidate has the next request ask for a new token.
func (t *tokens) invalidate() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.renewAt = time.Time{}
}
