package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/promisepatch/promisepatch/internal/app"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/shops"
	"github.com/promisepatch/promisepatch/internal/orders"
	"github.com/promisepatch/promisepatch/internal/orders/shopify"
	"github.com/promisepatch/promisepatch/internal/orders/woocommerce"
)

// orderFlags say where the orders are. With none, they are in the bundled order book.
type orderFlags struct {
	OrdersURL           string `help:"An outside order system. Without one, the bundled order book is used." placeholder:"URL"`
	OrdersToken         string `help:"That order system's bearer token. With the bundled book, it opens the book under /book." placeholder:"TOKEN"`
	OrdersWebhookSecret string `help:"The secret that the order system or the shop signs its webhooks with." placeholder:"SECRET"`

	ShopifyShop         string `help:"Take the orders from this Shopify store." placeholder:"NAME.myshopify.com"`
	ShopifyClientID     string `help:"The client ID of the store's app." placeholder:"ID"`
	ShopifyClientSecret string `help:"That app's secret." placeholder:"SECRET"`
	ShopifyToken        string `help:"An Admin API access token that does not expire, in place of those two." placeholder:"TOKEN"`

	WoocommerceURL    string `help:"Take the orders from the WooCommerce shop with this home page." placeholder:"URL"`
	WoocommerceKey    string `help:"A consumer key with the permission Read/Write." placeholder:"ck_…"`
	WoocommerceSecret string `help:"That key's secret." placeholder:"cs_…"`

	OrdersDateField string `help:"The field in which the shop keeps an order's due date, if it has no usual name." placeholder:"NAME"`
	OrdersTimeField string `help:"Likewise for the time of day." placeholder:"NAME"`
	OrdersMoved     bool   `help:"Agree that the order system that the data folder knows is now at this address."`
}

// orderSystem returns the order system that the flags describe. It makes no request.
func (f orderFlags) orderSystem() (app.OrderSystem, error) {
	system := app.OrderSystem{
		URL: f.OrdersURL, Token: f.OrdersToken, WebhookSecret: f.OrdersWebhookSecret,
		Due: shops.DueFields{Date: f.OrdersDateField, Time: f.OrdersTimeField}, HasMoved: f.OrdersMoved,
	}
	var chosen []string
	if f.OrdersURL != "" {
		chosen = append(chosen, "--orders-url")
	}
	if f.ShopifyShop+f.ShopifyToken+f.ShopifyClientID+f.ShopifyClientSecret != "" {
		chosen, system.Shopify = append(chosen, "--shopify-*"), &shopify.Config{
			Shop: f.ShopifyShop, Token: f.ShopifyToken, ClientID: f.ShopifyClientID, ClientSecret: f.ShopifyClientSecret, WebhookSecret: f.OrdersWebhookSecret,
		}
	}
	if f.WoocommerceURL+f.WoocommerceKey+f.WoocommerceSecret != "" {
		chosen, system.WooCommerce = append(chosen, "--woocommerce-*"), &woocommerce.Config{
			Site: f.WoocommerceURL, Key: f.WoocommerceKey, Secret: f.WoocommerceSecret, WebhookSecret: f.OrdersWebhookSecret,
		}
	}
	switch kind := system.Kind(); {
	case len(chosen) > 1:
		return system, fmt.Errorf("the orders can be in only one system, but %s are set, as flags or as variables", strings.Join(chosen, " and "))
	case kind == orders.Shopify && f.ShopifyShop == "":
		return system, errors.New("a Shopify store's credentials need --shopify-shop")
	case kind == orders.WooCommerce && f.WoocommerceURL == "":
		return system, errors.New("a WooCommerce key needs --woocommerce-url")
	case kind.IsStorefront() && f.OrdersToken != "":
		return system, fmt.Errorf("--orders-token is of no use with %s", kind.Name())
	case !kind.IsStorefront() && system.Due != (shops.DueFields{}):
		return system, errors.New("--orders-date-field and --orders-time-field are only for Shopify and WooCommerce")
	case kind == orders.Protocol && f.OrdersToken == "":
		return system, errors.New("--orders-url needs --orders-token")
	case kind == orders.Book && f.OrdersToken != "" && len(f.OrdersToken) < shortestToken:
		return system, fmt.Errorf("--orders-token needs at least %d characters to guard the bundled order book", shortestToken)
	}
	return system, system.Check()
}
