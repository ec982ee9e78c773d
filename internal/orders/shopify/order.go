package shopify

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/shops"
	"github.com/promisepatch/promisepatch/internal/orders/storefront"
)

// A gid is an id such as gid://shopify/Order/5810000002001.
type gid string

func (id gid) ref() storefront.Ref { return storefront.Ref(path.Base(string(id))) }

func orderGID(ref storefront.Ref) gid { return gid("gid://shopify/Order/" + ref) }

type order struct {
	ID                                               gid
	Name, UpdatedAt, CancelledAt                     string
	Closed                                           bool
	DisplayFinancialStatus, DisplayFulfillmentStatus string
	Email, Phone, Note                               string
	Tags                                             []string
	BillingAddress, ShippingAddress                  struct{ Name, Phone string }
	CustomAttributes                                 attributes
	Metafield                                        struct{ Value, CompareDigest string }
	LineItems                                        connection[lineItem]
}

type lineItem struct {
	ID                                   gid
	Name, SKU                            string
	CurrentQuantity, UnfulfilledQuantity int
	CustomAttributes                     attributes
}

type attributes []struct{ Key, Value string }

func (all attributes) fields() (fields []shops.Field) {
	for _, a := range all {
		fields = append(fields, shops.Field{Name: a.Key, Value: a.Value})
	}
	return fields
}

// state treats an archived order as fulfilled, because some staff archive orders and never mark them fulfilled.
func (o order) state() engine.OrderState {
	state := shops.ShopifyState(o.CancelledAt, o.DisplayFinancialStatus, o.DisplayFulfillmentStatus)
	if state == engine.Open && o.Closed {
		return engine.Fulfilled
	}
	return state
}

func (o order) read() storefront.Order {
	tags := slices.DeleteFunc(slices.Clone(o.Tags), func(t string) bool { return strings.EqualFold(t, ourTag) })
	read := storefront.Order{
		Ref: o.ID.ref(), Number: o.Name, State: o.state(), Note: o.Note,
		Customer: engine.Contact{
			Name: cmp.Or(o.BillingAddress.Name, o.ShippingAddress.Name), Email: o.Email,
			Phone: cmp.Or(o.Phone, o.BillingAddress.Phone, o.ShippingAddress.Phone),
		},
		Fields: append([]shops.Field{{Name: "Tags", Value: strings.Join(tags, ", ")}}, o.CustomAttributes.fields()...),
		Record: storefront.Record(o.Metafield.Value), RecordTag: o.Metafield.CompareDigest,
	}
	for _, item := range o.LineItems.Nodes {
		// A line that is handed over comes back once the whole order is, so that its stock is used up.
		if item.CurrentQuantity == 0 || item.UnfulfilledQuantity == 0 && read.State == engine.Open {
			continue
		}
		read.Lines = append(read.Lines, storefront.Line{
			ID: engine.LineID(item.ID.ref()), Quantity: strconv.Itoa(item.CurrentQuantity),
			Sold: shops.Sold{Name: item.Name, SKU: item.SKU, Fields: item.CustomAttributes.fields()},
		})
	}
	return read
}
