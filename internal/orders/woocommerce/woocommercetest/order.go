package woocommercetest

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/shops"
	"github.com/promisepatch/promisepatch/internal/orders/storefront/storefronttest"
)

const layout = "2006-01-02T15:04:05"

// siteZone is behind UTC, so a filter that is taken for local time misses changes.
var siteZone = time.FixedZone("", -8*60*60)

// statusOf has every other open order in a status that a plug-in has added.
func statusOf(o *storefronttest.Order) string {
	switch {
	case o.State == engine.Cancelled:
		return "cancelled"
	case o.State == engine.Fulfilled:
		return "completed"
	case o.Key%2 == 0:
		return "baking"
	}
	return "processing"
}

func metaData(fields []shops.Field) []object {
	all := []object{}
	for i, f := range fields {
		all = append(all, object{"id": i + 1, "key": f.Name, "value": f.Value})
	}
	return all
}

func render(o *storefronttest.Order) object {
	items := []object{}
	for _, line := range o.Lines {
		items = append(items, object{
			"id": json.Number(line.ID), "name": line.Item, "product_id": 93, "variation_id": 0, "quantity": json.Number(line.Quantity.String()),
			"total": "12.00", "sku": line.SKU, "price": 12, "meta_data": metaData(o.LineFields[line.ID]),
		})
	}
	meta := append(metaData(o.Fields),
		object{"id": 901, "key": "is_vat_exempt", "value": "no"}, object{"id": 902, "key": "_tracking", "value": object{"visits": []int{1, 2}}})
	if o.Record != "" {
		meta = append(meta, object{"id": 903, "key": recordKey, "value": o.Record})
	}
	first, last, _ := strings.Cut(o.Customer.Name, " ")
	return object{
		"id": o.Key, "number": o.ID, "version": "10.3.0", "status": statusOf(o), "currency": "USD", "total": "12.00", "customer_id": 7,
		"date_modified": o.Updated.In(siteZone).Format(layout), "date_modified_gmt": o.Updated.UTC().Format(layout), "customer_note": o.Notes,
		"billing":   object{"first_name": first, "last_name": last, "company": "", "email": o.Customer.Email, "phone": o.Customer.Phone},
		"shipping":  object{"first_name": "", "last_name": "", "company": ""},
		"meta_data": meta, "line_items": items, "refunds": []object{},
	}
}
