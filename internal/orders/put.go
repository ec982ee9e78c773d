package orders

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"net/http"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/orders/wire"
)

// A chunk is small enough to be written well within the timeout, and to keep other writes waiting briefly.
const (
	chunkOrders = 2000
	chunkBytes  = 4 << 20
)

// Put creates, edits and closes orders in the bundled order book; other systems need not have the
// route. Versions are ignored, and an empty State or Recipe leaves the book's as it is. An order that
// is closed and has no lines changes nothing but its state.
//
// All orders are checked before any is sent. They then go in chunks, each all or nothing, so after
// an error call Put again with the same orders.
func (c *Client) Put(ctx context.Context, orders []engine.Order) error {
	documents, err := documentsOf(orders...)
	if err != nil {
		return fmt.Errorf("put orders: %w: %w", ErrRefused, err)
	}
	for chunk := range chunks(documents) {
		request, err := c.newRequest(ctx, http.MethodPut, c.ordersURL, map[string]any{"orders": chunk})
		if err == nil {
			err = c.write(request)
		}
		if err != nil {
			return fmt.Errorf("put orders: %w", err)
		}
	}
	return nil
}

// Replace is [Client.Put] for one order that was read with this ETag. If it has changed since, the error is ErrMoved.
func (c *Client) Replace(ctx context.Context, s Snapshot) error {
	documents, err := documentsOf(s.Order)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	request, err := c.newRequest(ctx, http.MethodPut, c.orderURL(s.ID), documents[0])
	if err != nil {
		return err
	}
	if s.ETag != "" {
		request.Header.Set("If-Match", s.ETag)
	}
	return c.write(request)
}

// Check says why the book would refuse these orders, if it would.
func Check(orders []engine.Order) error {
	_, err := documentsOf(orders...)
	return err
}

func documentsOf(orders ...engine.Order) ([]wire.Order, error) {
	documents := make([]wire.Order, len(orders))
	for i, order := range orders {
		documents[i] = wire.From(order)
	}
	return documents, wire.Normalise(documents)
}

func chunks(orders []wire.Order) iter.Seq[[]json.RawMessage] {
	return func(yield func([]json.RawMessage) bool) {
		for rest := orders; len(rest) > 0; {
			var chunk []json.RawMessage
			for size := 0; len(rest) > 0 && len(chunk) < chunkOrders && size < chunkBytes; rest = rest[1:] {
				document := rest[0].JSON()
				chunk, size = append(chunk, document), size+len(document)
			}
			if !yield(chunk) {
				return
			}
		}
	}
}
