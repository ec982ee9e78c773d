package shops

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
)

// WooCommerce has no export of its own. WebToffee's plug-in writes an order's lines in one of three
// ways: spread over columns, packed into a cell each, or in a row each.
var (
	wooCommerceWide   = wooCommerce("Product Item 1 Name", "Product Item 1 Quantity")
	wooCommercePacked = wooCommerce("line_item_1", "line_item_1")
	wooCommerceLong   = wooCommerce("item_name", "item_quantity", "order_id", "billing_email")
)

func wooCommerce(item, quantity string, otherSigns ...string) shop {
	return shop{
		signs: slices.Compact(append([]string{"status", item, quantity}, otherSigns...)),
		headings: map[string]string{
			"order": "order_number", "customer": "billing_last_name", "item": item, "quantity": quantity,
			"email": "billing_email", "phone": "billing_phone", "notes": "customer_note",
		},
		read: readWooCommerce,
	}
}

// readWooCommerce leaves customer_id alone. It is a WordPress user's number, and might be another customer's id in the kitchen.
func readWooCommerce(r row) entry {
	person := func(of string) string {
		return strings.TrimSpace(r.get(of+"_first_name") + " " + r.get(of+"_last_name"))
	}
	e := entry{
		id: r.get("order_number", "order_id"), customer: cmp.Or(person("billing"), r.get("billing_company"), person("shipping")),
		email: r.get("billing_email", "customer_email"), phone: r.get("billing_phone", "shipping_phone"),
		notes: []string{r.get("customer_note"), r.get("Notes")}, partlyRefunded: r.get("refund_items") != "",
	}
	switch strings.TrimPrefix(key(r.get("status")), "wc") {
	case "completed":
		e.state = engine.Fulfilled
	case "cancelled", "canceled", "refunded", "failed", "trash", "checkoutdraft":
		e.state = engine.Cancelled
	}
	e.attach(r.fields())

	add := func(name, sku, quantity, packed string) {
		if i := unpack(item{name: name, sku: sku, quantity: quantity}, packed); i.text()+i.sku+i.quantity != "" {
			e.items = append(e.items, i)
		}
	}
	add(r.get("item_name"), r.get("item_sku"), r.get("item_quantity"), r.get("item_meta"))
	for n := 1; ; n++ {
		wide, packed := "Product Item "+strconv.Itoa(n), "line_item_"+strconv.Itoa(n)
		if r.find(wide+" Name") < 0 && r.find(packed) < 0 {
			return e
		}
		add(r.get(wide+" Name"), r.get(wide+" SKU"), r.get(wide+" Quantity"), r.get(packed)+"|"+r.get(wide+" Meta"))
	}
}

// bookkeeping is what a packed line holds that is no option.
var bookkeeping = []string{
	"productid", "variationid", "total", "subtotal", "tax", "totaltax", "subtotaltax", "taxdata", "refunded", "refundedqty", "type",
}

// unpack completes an item from a cell such as "name:Tart - Large|sku:T1|quantity:2|meta:pa_size:large".
func unpack(i item, packed string) item {
	var meta []field
	for part := range strings.SplitSeq(packed, "|") {
		part, isMeta := strings.CutPrefix(strings.TrimSpace(part), "meta:")
		for _, f := range attributesIn(part) {
			switch k := key(f.name); {
			case f.value == "" || strings.HasPrefix(f.name, "_"): // WordPress hides such names from customers
			case isMeta:
				meta = append(meta, f)
			case k == "name":
				i.name = cmp.Or(i.name, f.value)
			case k == "sku":
				i.sku = cmp.Or(i.sku, f.value)
			case k == "quantity":
				i.quantity = cmp.Or(i.quantity, f.value)
			case !slices.Contains(bookkeeping, k):
				meta = append(meta, f)
			}
		}
	}
	i.name, i.variant, _ = strings.Cut(i.name, " - ")
	for _, f := range meta {
		// A variation's name lists its attributes: "Tart - Large, Lemon".
		if !slices.ContainsFunc(strings.Split(i.variant, ","), func(named string) bool { return named != "" && key(named) == key(f.value) }) {
			f.name = strings.TrimPrefix(f.name, "pa_")
			i.options = append(i.options, f.String())
		}
	}
	return i
}
