package woocommerce

import (
	"context"
	"errors"
	"net/http"

	"github.com/promisepatch/promisepatch/internal/orders"
	"github.com/promisepatch/promisepatch/internal/orders/storefront"
)

const sampleSize = 20

func (a *api) Probe(ctx context.Context) (sample storefront.Sample, err error) {
	query, err := a.openOrdersFilter(ctx)
	if err != nil {
		return sample, diagnose(err)
	}
	newest, err := a.page(ctx, query, 1, sampleSize) // the newest come first
	if err != nil {
		return sample, diagnose(err)
	}
	for _, o := range newest.orders {
		sample.Orders = append(sample.Orders, o.read(nil))
	}
	sample.HasMore = newest.pages > 1
	return sample, a.probeWriting(ctx)
}

// probeWriting sends nothing to order 0, which no shop has. A key's permission is checked before the order is looked for.
func (a *api) probeWriting(ctx context.Context) error {
	request := a.request(http.MethodPut, "/0")
	request.Body = struct{}{}
	switch answer, err := a.caller.Read(ctx, request); {
	case err != nil:
		return diagnose(err)
	case answer.Status == http.StatusUnauthorized:
		return errors.New("the key may read orders but not record a swap on one; give it the permission Read/Write")
	case answer.Status == http.StatusMethodNotAllowed, answer.Status == http.StatusNotImplemented:
		return errors.New("the shop's host keeps out PUT requests, so no swap could be recorded; ask the host to allow them for /wp-json")
	}
	return nil
}

func diagnose(err error) error {
	if errors.Is(err, orders.Status(http.StatusUnauthorized)) {
		return errors.New("it does not accept the consumer key and secret for reading orders; check them, that the key's permission is Read/Write, " +
			"and that the host passes the Authorization header on to WordPress")
	}
	return orders.Diagnose(err, "a WooCommerce shop with its permalinks set to anything but Plain", "the consumer key")
}
