// Package wire is an order as the bundled order book writes and accepts it. The book and the client
// share it, so that a load which the book would refuse is refused before any of it is sent.
package wire

import (
	"encoding/json"
	"time"

	"github.com/promisepatch/promisepatch/engine"
)

// An Order is the protocol's JSON for an order.
type Order struct {
	ID         engine.OrderID    `json:"order"`
	Version    int64             `json:"version"`
	State      engine.OrderState `json:"state"`
	Customer   string            `json:"customer"`
	CustomerID engine.CustomerID `json:"customer_id,omitempty"`
	Email      string            `json:"email,omitempty"`
	Phone      string            `json:"phone,omitempty"`
	Due        *string           `json:"due"`
	Notes      string            `json:"notes"`
	Lines      []Line            `json:"lines"`
}

// A Line is the protocol's JSON for one item of an order.
type Line struct {
	ID       engine.LineID `json:"line"`
	Item     string        `json:"item"`
	SKU      string        `json:"sku,omitempty"`
	Quantity *Decimal      `json:"quantity"`
	Recipe   *engine.Name  `json:"recipe"`
}

// A Decimal is a quantity as it was written, as a string or a number. It is left for [Normalise] to
// judge, which can say on which line it is.
type Decimal string

// UnmarshalJSON implements [json.Unmarshaler].
func (d *Decimal) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(d))
	}
	*d = Decimal(data)
	return nil
}

// From returns the part of an order that an order system holds.
func From(o engine.Order) Order {
	order := Order{
		ID: o.ID, Version: o.Version, State: o.State, Notes: o.Notes,
		Customer: o.Customer.Name, CustomerID: o.Customer.ID, Email: o.Customer.Email, Phone: o.Customer.Phone,
		Lines: make([]Line, len(o.Lines)),
	}
	if !o.Due.IsZero() {
		order.Due = formatDue(o.Due)
	}
	for i, line := range o.Lines {
		order.Lines[i] = Line{ID: line.ID, Item: line.Item, SKU: line.SKU}
		if line.Quantity != nil {
			order.Lines[i].Quantity = new(Decimal(line.Quantity.String()))
		}
		if line.Recipe != "" {
			order.Lines[i].Recipe = new(line.Recipe)
		}
	}
	return order
}

// JSON encodes the order. Equal orders give equal bytes.
func (o Order) JSON() json.RawMessage {
	document, err := json.Marshal(o)
	if err != nil {
		panic(err) // it holds only strings and an integer
	}
	return document
}

// OnlyCloses reports whether o asks for its order to be cancelled or fulfilled and otherwise left as it is.
func (o Order) OnlyCloses() bool {
	return len(o.Lines) == 0 && (o.State == engine.Cancelled || o.State == engine.Fulfilled)
}

// ParseDue reads an RFC 3339 time, to the microsecond that PostgreSQL keeps. The Unix epoch and
// anything before it is some system's way of writing "none", and is not a due time.
func ParseDue(text string) (due time.Time, ok bool) {
	due, err := time.Parse(time.RFC3339, text)
	due = due.UTC()
	if err != nil || due.Unix() <= 0 || due.Year() > 9999 {
		return time.Time{}, false
	}
	return due.Truncate(time.Microsecond), true
}

func formatDue(due time.Time) *string { return new(due.UTC().Format(time.RFC3339Nano)) }
