package woocommerce

import (
	"cmp"
	"encoding/json"
	"html"
	"strconv"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/shops"
	"github.com/promisepatch/promisepatch/internal/orders/storefront"
)

// orderFields are those of an [order], which is all that the shop is asked to send.
const orderFields = "id,number,status,date_modified_gmt,customer_note,billing,shipping,meta_data,line_items"

type order struct {
	ID       int64      `json:"id"`
	Number   text       `json:"number"`
	Status   text       `json:"status"`
	Modified text       `json:"date_modified_gmt"`
	Note     text       `json:"customer_note"`
	Billing  person     `json:"billing"`
	Shipping person     `json:"shipping"`
	Meta     []meta     `json:"meta_data"`
	Items    []lineItem `json:"line_items"`
}

type person struct {
	First   text `json:"first_name"`
	Last    text `json:"last_name"`
	Company text `json:"company"`
	Email   text `json:"email"`
	Phone   text `json:"phone"`
}

func (p person) name() text { return text(strings.TrimSpace(string(p.First + " " + p.Last))) }

type lineItem struct {
	ID       text   `json:"id"`
	Name     text   `json:"name"`
	SKU      text   `json:"sku"`
	Quantity text   `json:"quantity"`
	Meta     []meta `json:"meta_data"`
}

type meta struct {
	Key   text `json:"key"`
	Value text `json:"value"`
}

func (m meta) field() shops.Field { return shops.Field{Name: string(m.Key), Value: string(m.Value)} }

// A text is any JSON value, since plug-ins put numbers, lists and objects where strings are promised.
// What is no string stays as it is written, and may still mention an allergy.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	switch written := string(data); {
	case written[0] == '"':
		return json.Unmarshal(data, (*string)(t))
	case written != "null" && written != "false" && written != "[]":
		*t = text(written)
	}
	return nil
}

func (o order) ref() storefront.Ref { return storefront.Ref(strconv.FormatInt(o.ID, 10)) }

func (o order) state() engine.OrderState { return shops.WooCommerceState(string(o.Status)) }

// read leaves customer_id alone. It is a WordPress user's number, and might be another customer's id in the kitchen.
func (o order) read(staffNotes []string) storefront.Order {
	read := storefront.Order{
		Ref: o.ref(), Number: string(o.Number), State: o.state(), Note: string(o.Note),
		Customer: engine.Contact{
			Name:  string(cmp.Or(o.Billing.name(), o.Billing.Company, o.Shipping.name())),
			Email: string(o.Billing.Email), Phone: string(cmp.Or(o.Billing.Phone, o.Shipping.Phone)),
		},
	}
	for _, m := range o.Meta {
		switch m.Key {
		case recordKey:
			read.Record = cmp.Or(read.Record, storefront.Record(m.Value)) // a write replaces the first
		case "is_vat_exempt": // WooCommerce's own, on every order
		default:
			read.Fields = append(read.Fields, m.field())
		}
	}
	for _, note := range staffNotes {
		read.Fields = append(read.Fields, shops.Field{Value: note})
	}
	for _, item := range o.Items {
		line := storefront.Line{ID: engine.LineID(item.ID), Quantity: string(item.Quantity), Sold: shops.Sold{SKU: string(item.SKU)}}
		line.Name = html.UnescapeString(string(item.Name)) // WordPress keeps a title's & as &amp;
		for _, m := range item.Meta {
			line.Fields = append(line.Fields, m.field())
		}
		if item.Quantity != "0" {
			read.Lines = append(read.Lines, line)
		}
	}
	return read
}
