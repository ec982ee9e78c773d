// Package shopify reaches a Shopify store's orders through the Admin GraphQL API.
package shopify

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/promisepatch/promisepatch/internal/orders"
	"github.com/promisepatch/promisepatch/internal/orders/storefront"
)

// APIVersion is the version whose schema the queries are valid in.
const APIVersion = "2026-10"

// Config says which store, and how to get in: with a lasting Token, or with an app's ID and secret.
type Config struct {
	Shop                   string // name.myshopify.com, or a URL
	Token                  string
	ClientID, ClientSecret string
	WebhookSecret          string // ClientSecret if empty
}

// URL returns the store's address.
func (c Config) URL() string {
	if !strings.Contains(c.Shop, "://") {
		c.Shop = "https://" + c.Shop
	}
	return strings.TrimSuffix(strings.TrimRight(c.Shop, "/"), "/admin")
}

type api struct {
	url           string
	caller        *storefront.Caller
	tokens        *tokens
	webhookSecret string
	isDefined     atomic.Bool // the store has been given our metafield's definition
}

// New returns the order system of a store. It makes no request.
func New(c Config, kitchen storefront.Kitchen) (*storefront.System, error) {
	if err := orders.CheckBaseURL(c.URL()); err != nil {
		return nil, fmt.Errorf("the Shopify store's address %w", err)
	}
	if isApp := c.ClientID != "" && c.ClientSecret != ""; isApp == (c.Token != "") || !isApp && c.ClientID+c.ClientSecret != "" {
		return nil, errors.New("a Shopify store needs either an access token, or an app's client ID and secret")
	}
	a := &api{url: c.URL(), caller: storefront.NewCaller(), webhookSecret: cmp.Or(c.WebhookSecret, c.ClientSecret)}
	a.tokens = newTokens(c, a.caller)
	return storefront.New(orders.Shopify, a, kitchen), nil
}

// Notice ignores the topics whose payload is no whole order. Shopify sends orders/updated beside each of them but
// orders/delete, which the next full list shows.
func (a *api) Notice(n storefront.Notice) (storefront.Order, error) {
	if !n.IsSigned("X-Shopify-Hmac-Sha256", a.webhookSecret) {
		return storefront.Order{}, orders.ErrBadSignature
	}
	var payload struct {
		ID   gid    `json:"admin_graphql_api_id"`
		Name string `json:"name"`
	}
	if json.Unmarshal(n.Body, &payload) == nil && payload.ID == orderGID(payload.ID.ref()) {
		return storefront.Order{Ref: payload.ID.ref(), Number: payload.Name}, nil
	}
	return storefront.Order{}, nil
}
