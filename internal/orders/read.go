package orders

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/orders/wire"
	"github.com/promisepatch/promisepatch/internal/store/pgtext"
)

// An object is JSON from a system that we do not control. Reading an order from one never fails:
// an order that cannot be trusted has all its quantities unknown, so the engine can neither call it
// untouched nor offer it a swap, and it reaches the owner.
type object map[string]any

func readObject(body []byte) (object, error) {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	var fields object
	if decoder.Decode(&fields) != nil || fields == nil { // the decoder's error would quote the body
		return nil, ErrForeign
	}
	return fields, nil
}

// text returns a string or a number as it was written, less the NULs that PostgreSQL cannot store.
func (o object) text(field string) string {
	switch value := o[field].(type) {
	case string:
		return pgtext.WithoutNULs(value)
	case json.Number:
		return value.String()
	default:
		return ""
	}
}

// areScalars reports whether these fields are all strings, numbers or absent, so that text loses nothing of them.
func (o object) areScalars(fields ...string) bool {
	for _, field := range fields {
		switch o[field].(type) {
		case nil, string, json.Number:
		default:
			return false
		}
	}
	return true
}

// readPage is strict about the envelope, because a page that is wrongly taken for empty, or for the
// last, makes orders vanish.
func readPage(body []byte) (page []engine.Order, next string, err error) {
	fields, err := readObject(body)
	if err != nil {
		return nil, "", err
	}
	listed, present := fields["orders"]
	entries, isList := listed.([]any)
	if !present || listed != nil && !isList || !fields.areScalars("next") {
		return nil, "", fmt.Errorf(`%w: a list is {"orders": […], "next": …}`, ErrForeign)
	}
	position := make(map[engine.OrderID]int, len(entries))
	for _, entry := range entries {
		if entry == nil {
			continue
		}
		orderFields, _ := entry.(map[string]any)
		order := readOrder(orderFields)
		if order.ID == "" {
			order.ID = syntheticID(entry)
		}
		if i, seen := position[order.ID]; !seen {
			position[order.ID] = len(page)
			page = append(page, order)
		} else if order.Version > page[i].Version {
			page[i] = order
		}
	}
	return page, fields.text("next"), nil
}

// syntheticID returns a stable id for an entry that has none. Such an order must not be dropped, since a customer
// is waiting for it.
func syntheticID(entry any) engine.OrderID {
	digest := sha256.Sum256(fmt.Append(nil, entry))
	return engine.OrderID(fmt.Sprintf("no-id-%x", digest[:6]))
}

func readOrder(o object) engine.Order {
	// Without a version, nothing would show that the order changed after its customer was asked.
	version, versionErr := strconv.ParseInt(o.text("version"), 10, 64)
	state, stateOK := readState(o.text("state"))
	lines, linesOK := readLines(o["lines"])
	due, _ := wire.ParseDue(o.text("due"))
	trusted := o.text("order") != "" && versionErr == nil && stateOK && linesOK &&
		o.areScalars("customer", "customer_id", "email", "phone", "notes")
	if !trusted {
		for i := range lines {
			lines[i].Quantity = nil
		}
	}
	return engine.Order{
		ID:      engine.OrderID(o.text("order")),
		Version: version,
		State:   state,
		Customer: engine.Contact{
			ID:    engine.CustomerID(o.text("customer_id")),
			Name:  o.text("customer"),
			Email: o.text("email"),
			Phone: o.text("phone"),
		},
		Due:   due,
		Notes: o.text("notes"),
		Lines: lines,
	}
}

func readState(text string) (state engine.OrderState, ok bool) {
	state = engine.OrderState(engine.Fold(text))
	switch state {
	case engine.Open, engine.Cancelled, engine.Fulfilled:
		return state, true
	case "canceled":
		return engine.Cancelled, true
	default:
		return engine.Open, false
	}
}

// readLines always returns lines with distinct ids; ok is false if any had to be made up.
func readLines(value any) (lines []engine.Line, ok bool) {
	entries, ok := value.([]any)
	if !ok {
		entries = []any{nil} // something was ordered
	}
	taken := make(map[engine.LineID]bool, len(entries))
	for i, entry := range entries {
		fields, _ := entry.(map[string]any)
		line := readLine(fields)
		for line.ID == "" || taken[line.ID] {
			line.ID += engine.LineID("?" + strconv.Itoa(i+1))
			ok = false
		}
		taken[line.ID] = true
		lines = append(lines, line)
	}
	return lines, ok
}

func readLine(o object) engine.Line {
	line := engine.Line{
		ID:     engine.LineID(o.text("line")),
		Item:   o.text("item"),
		SKU:    o.text("sku"),
		Recipe: engine.Name(o.text("recipe")),
	}
	quantity, err := engine.ParseQuantity(o.text("quantity"))
	if err == nil && quantity.Sign() >= 0 && o.areScalars("item", "sku", "recipe") {
		line.Quantity = &quantity
	}
	return line
}
