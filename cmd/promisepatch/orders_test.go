package main

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/orders/shopify/shopifytest"
	"github.com/promisepatch/promisepatch/internal/orders/woocommerce/woocommercetest"
)

func TestOrderSystemsThatCannotWorkAreRefusedBeforeAnythingStarts(t *testing.T) {
	const shopify = "--shopify-shop http://127.0.0.1:1 --shopify-token private"
	t.Setenv("PROMISEPATCH_DATA", t.TempDir())
	refuses := func(flags, want string) {
		t.Helper()
		err := run(t.Context(), strings.Fields("up "+flags), terminal{strings.NewReader(""), io.Discard, io.Discard})
		require.ErrorContains(t, err, want, flags)
		assert.NotContains(t, err.Error(), "private")
	}
	refuses(shopify+" --orders-url http://127.0.0.1:1", "only one system, but --orders-url and --shopify-*")
	refuses(shopify+" --shopify-client-id 1 --shopify-client-secret private", "either an access token, or")
	refuses(shopify+" --practice", "cannot be used with an outside order system")
	refuses("--shopify-token private", "need --shopify-shop")
	refuses("--woocommerce-url http://shop.example --woocommerce-key private --woocommerce-secret private", "must start with https://")
	refuses("--orders-date-field Pickup", "only for Shopify and WooCommerce")
	t.Setenv("PROMISEPATCH_WOOCOMMERCE_URL", "http://127.0.0.1:1")
	refuses("", "needs a consumer key")
	refuses(shopify, "--shopify-* and --woocommerce-*")
}

func TestTheFlagsReachTheSystemThatTheyName(t *testing.T) {
	woo := woocommercetest.Config(woocommercetest.New(t).URL + "/wp-json/wc/v3/")
	for want, flags := range map[string]orderFlags{
		"bundled order book": {},
		"Shopify lets":       {ShopifyShop: shopifytest.New(t).URL + "/admin", ShopifyClientID: shopifytest.ClientID, ShopifyClientSecret: shopifytest.ClientSecret},
		"WooCommerce lets":   {WoocommerceURL: woo.Site, WoocommerceKey: woo.Key, WoocommerceSecret: woo.Secret},
	} {
		system, err := flags.orderSystem()
		require.NoError(t, err)
		found, err := system.Probe(t.Context(), engine.Catalog{Settings: engine.DefaultSettings()})
		require.NoError(t, err)
		assert.Contains(t, found, want)
	}
}
