package shopifytest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/shops"
	"github.com/promisepatch/promisepatch/internal/orders/storefront/storefronttest"
)

func gidOf(o *storefronttest.Order) string { return fmt.Sprint("gid://shopify/Order/", o.Key) }

func connection[T any](all []T, after string, size int, node func(T) object) object {
	from, _ := strconv.Atoi(after)
	from = min(from, len(all))
	to, nodes, cursor := min(from+size, len(all)), []object{}, ""
	for _, each := range all[from:to] {
		nodes, cursor = append(nodes, node(each)), strconv.Itoa(to)
	}
	return object{"nodes": nodes, "pageInfo": object{"hasNextPage": to < len(all), "endCursor": orNull(cursor)}}
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func attributes(fields []shops.Field) []object {
	all := []object{}
	for _, f := range fields {
		all = append(all, object{"key": f.Name, "value": orNull(f.Value)})
	}
	return all
}

func render(o *storefronttest.Order, linesAfter string, lines int) object {
	updated := o.Updated.UTC().Format(time.RFC3339)
	order := object{
		"id": gidOf(o), "name": o.ID, "updatedAt": updated, "cancelledAt": nil, "closed": false,
		"displayFinancialStatus": "PAID", "displayFulfillmentStatus": "UNFULFILLED",
		"email": orNull(o.Customer.Email), "phone": nil, "note": orNull(o.Notes), "tags": append([]string{}, o.Tags...),
		"billingAddress": object{"name": orNull(o.Customer.Name), "phone": orNull(o.Customer.Phone)}, "shippingAddress": nil,
		"customAttributes": attributes(o.Fields), "metafield": nil,
		"lineItems": connection(o.Lines, linesAfter, lines, func(line engine.Line) object {
			current := json.Number(line.Quantity.String())
			unfulfilled := current
			if o.State == engine.Fulfilled || slices.Contains(o.HandedOver, line.ID) {
				unfulfilled = "0"
			}
			return object{
				"id": "gid://shopify/LineItem/" + line.ID, "name": line.Item, "sku": orNull(line.SKU),
				"currentQuantity": current, "unfulfilledQuantity": unfulfilled, "customAttributes": attributes(o.LineFields[line.ID]),
			}
		}),
	}
	switch {
	case o.State == engine.Cancelled:
		order["cancelledAt"], order["closed"] = updated, true
	case o.State == engine.Fulfilled:
		order["displayFulfillmentStatus"] = "FULFILLED"
	case len(o.HandedOver) > 0:
		order["displayFulfillmentStatus"] = "PARTIALLY_FULFILLED"
	}
	if o.Record != "" {
		order["metafield"] = object{"value": o.Record, "compareDigest": digestOf(o)}
	}
	return order
}
