package shopify

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/promisepatch/promisepatch/internal/orders"
	"github.com/promisepatch/promisepatch/internal/orders/storefront"
)

type scope struct{ Handle string }

const readScopes operation[struct {
	CurrentAppInstallation struct{ AccessScopes []scope }
}] = "Scopes"

// scopes returns a test of what the app has been granted.
func (a *api) scopes(ctx context.Context) (has func(handle string) bool, err error) {
	app, err := readScopes.run(ctx, a, variables{})
	return func(handle string) bool {
		return slices.Contains(app.CurrentAppInstallation.AccessScopes, scope{handle})
	}, err
}

// whyMissing returns the error for an order that was not found. It is ErrNotFound only if the app can see all
// orders, so that one which is merely too old to be seen is not taken for cancelled.
func (a *api) whyMissing(ctx context.Context) error {
	switch has, err := a.scopes(ctx); {
	case err != nil:
		return err
	case has("read_all_orders"):
		return orders.ErrNotFound
	}
	return errors.New("the order is deleted, or more than 60 days old; give the app the scope read_all_orders")
}

func (a *api) Probe(ctx context.Context) (sample storefront.Sample, err error) {
	has, err := a.scopes(ctx)
	switch {
	case err != nil:
		return sample, diagnose(err)
	case has("write_orders"): // which includes reading them
	case has("read_orders"):
		return sample, errors.New("the app may read orders but not record a swap on one; give it the scope write_orders")
	default:
		return sample, errors.New("the app may not read orders; give it the scopes read_orders, read_all_orders and write_orders")
	}
	data, err := listOrders.run(ctx, a, variables{Search: openOrders, Newest: true})
	if err != nil {
		return sample, diagnose(err)
	}
	for _, node := range data.Orders.Nodes {
		sample.Orders = append(sample.Orders, node.read())
	}
	sample.HasMore = data.Orders.PageInfo != nil && data.Orders.PageInfo.HasNextPage
	if !has("read_all_orders") {
		sample.Caveat = "It hides orders that were placed more than 60 days ago; to see them, give the app the scope read_all_orders."
	}
	return sample, nil
}

func diagnose(err error) error {
	if status, _ := errors.AsType[orders.Status](err); status == http.StatusPaymentRequired || status == http.StatusLocked {
		return errors.New("the store is frozen or locked; its owner can see why in Shopify's admin")
	}
	return orders.Diagnose(err, "a Shopify store, whose own address ends in .myshopify.com", "the access token")
}
