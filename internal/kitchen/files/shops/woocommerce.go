package shops

import (
	"cmp"
	"regexp"
	"slices"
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
		id: ungrouped(r.get("order_number", "order_id")), customer: cmp.Or(person("billing"), r.get("billing_company"), person("shipping")),
		email: r.get("billing_email", "customer_email"), phone: r.get("billing_phone", "shipping_phone"),
		notes: []string{r.get("customer_note"), r.get("Notes")},
	}
	if state := WooCommerceState(r.get("status")); state != engine.Open {
		e.state = state
	}
	e.attach(r.fields(), DueFields{})
	e.notes = append(e.notes, staffNotes(r.get("order_notes"))...)

	var lines [][]Field
	if r.find("item_name") >= 0 {
		quantity := less(r.get("item_quantity"), r.get("item_refunded_qty"))
		lines = [][]Field{append(metaIn(r.get("item_meta")), Field{"name", r.get("item_name")}, Field{"sku", r.get("item_sku")}, Field{"quantity", quantity})}
	} else {
		e.partlyRefunded = r.get("refund_items") != ""
	}
	for _, s := range r.slots {
		lines = append(lines, s.fieldsIn(r))
	}
	for _, fields := range lines {
		if i := itemOf(fields); i.text()+i.sku+i.quantity != "" {
			e.items = append(e.items, i)
		}
	}
	return e
}

// WooCommerceState takes a status that it does not know for open, since plug-ins add their own.
func WooCommerceState(status string) engine.OrderState {
	switch strings.TrimPrefix(engine.Squash(status), "wc") {
	case "completed":
		return engine.Fulfilled
	case "cancelled", "canceled", "refunded", "failed", "trash", "checkoutdraft", "autodraft":
		return engine.Cancelled
	}
	return engine.Open
}

var grouped = regexp.MustCompile(`^[1-9]\d{0,2}(?:[ ,.\x{a0}\x{202f}]\d{3})+$`)

// ungrouped undoes what a spreadsheet does to an order's number when it shows thousands.
func ungrouped(id string) string {
	if grouped.MatchString(id) {
		return engine.Squash(id)
	}
	return id
}

// staffNotes leaves out the shop's own log of payments and e-mails.
func staffNotes(log string) (notes []string) {
	for note := range strings.SplitSeq(log, "||") {
		if content, _, _ := strings.Cut(note, "|date:"); !strings.HasSuffix(note, "added_by:system") {
			notes = append(notes, strings.TrimPrefix(content, "content:"))
		}
	}
	return notes
}

// less leaves a quantity as it is unless a plain part of it is refunded.
func less(quantity, refunded string) string {
	ordered, err := engine.ParseQuantity(quantity)
	back, backErr := engine.ParseQuantity(refunded)
	if err != nil || backErr != nil || back.Sign() < 0 || back.Cmp(ordered) > 0 {
		return quantity
	}
	return ordered.Sub(back).String()
}
