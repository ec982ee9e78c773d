// Package woocommerce reaches a WooCommerce shop's orders through its REST API, version 3.
package woocommerce

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/promisepatch/promisepatch/internal/orders"
	"github.com/promisepatch/promisepatch/internal/orders/storefront"
)

// Config says which shop, and how to get in.
type Config struct {
	Site          string // the address of its home page
	Key, Secret   string // a REST API key with the permission Read/Write
	WebhookSecret string
}

// URL returns the shop's address.
func (c Config) URL() string {
	site, _, _ := strings.Cut(c.Site, "/wp-json")
	return strings.TrimRight(site, "/")
}

type api struct {
	url           string
	authorization string
	webhookSecret string
	caller        *storefront.Caller
	notes         notesCache
}

// New returns the order system of a shop. It makes no request.
func New(c Config, kitchen storefront.Kitchen) (*storefront.System, error) {
	if err := orders.CheckBaseURL(c.URL()); err != nil {
		return nil, fmt.Errorf("the WooCommerce shop's address %w", err)
	}
	if c.Key == "" || c.Secret == "" {
		return nil, errors.New("a WooCommerce shop needs a consumer key and its secret")
	}
	return storefront.New(orders.WooCommerce, &api{
		url: c.URL() + "/wp-json/wc/v3/orders", authorization: "Basic " + base64.StdEncoding.EncodeToString([]byte(c.Key+":"+c.Secret)),
		webhookSecret: c.WebhookSecret, caller: storefront.NewCaller(),
	}, kitchen), nil
}

func (a *api) request(method, path string) storefront.Request {
	return storefront.Request{Method: method, URL: a.url + path, Header: http.Header{"Authorization": {a.authorization}}}
}

func (a *api) get(ctx context.Context, path string, query url.Values) (orders.Answer, error) {
	// Caching plug-ins serve the REST API too, whatever the headers say.
	query.Set("_", rand.Text()[:8])
	return a.caller.Read(ctx, a.request(http.MethodGet, path+"?"+query.Encode()))
}

// Notice lets in the ping that WooCommerce sends, unsigned, when a webhook is saved. It names no order.
func (a *api) Notice(n storefront.Notice) (storefront.Order, error) {
	if bytes.HasPrefix(n.Body, []byte("webhook_id=")) {
		return storefront.Order{}, nil
	}
	if !n.IsSigned("X-WC-Webhook-Signature", a.webhookSecret) {
		return storefront.Order{}, orders.ErrBadSignature
	}
	var payload order
	if n.Header.Get("X-WC-Webhook-Resource") == "order" && json.Unmarshal(n.Body, &payload) == nil {
		return storefront.Order{Ref: payload.ref(), Number: string(payload.Number)}, nil
	}
	return storefront.Order{}, nil
}
