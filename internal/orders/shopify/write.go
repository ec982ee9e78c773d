package shopify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/promisepatch/promisepatch/internal/orders"
	"github.com/promisepatch/promisepatch/internal/orders/storefront"
)

const (
	define      operation[struct{}]                         = "Define"
	writeRecord operation[struct{ MetafieldsSet *outcome }] = "Record"

	ourTag = "PromisePatch" // as the operation Record adds it
)

type outcome struct{ UserErrors []struct{ Code string } }

type metafieldSetInput struct {
	OwnerID   gid               `json:"ownerId"`
	Namespace string            `json:"namespace"`
	Key       string            `json:"key"`
	Type      string            `json:"type"`
	Value     storefront.Record `json:"value"`
	// CompareDigest is null to say that there must be no record yet.
	CompareDigest *string `json:"compareDigest"`
}

// Write sets our metafield, provided that it is as it was read, and tags the order.
func (a *api) Write(ctx context.Context, o storefront.Order, record storefront.Record) error {
	input := metafieldSetInput{OwnerID: orderGID(o.Ref), Namespace: "promisepatch", Key: "made_as", Type: "multi_line_text_field", Value: record}
	if o.RecordTag != "" {
		input.CompareDigest = &o.RecordTag
	}
	r, err := writeRecord.send(ctx, a, a.caller.Write, variables{ID: input.OwnerID, Record: &input})
	if status, ok := errors.AsType[orders.Status](err); ok && status != http.StatusUnauthorized { // a new token may get in
		return status.WriteError()
	} else if err != nil {
		return err
	}
	if r.Data != nil && r.Data.MetafieldsSet != nil { // whatever became of the tag
		return r.Data.MetafieldsSet.err()
	}
	_, err = r.result()
	if errors.Is(err, errDenied) {
		return fmt.Errorf("%w: %w", orders.ErrRefused, err)
	}
	return cmp.Or(err, errFailed)
}

func (o outcome) err() error {
	if len(o.UserErrors) == 0 {
		return nil
	}
	switch o.UserErrors[0].Code {
	case "STALE_OBJECT", "INVALID_COMPARE_DIGEST":
		return orders.ErrMoved
	case "INTERNAL_ERROR":
		return errFailed
	}
	return orders.ErrRefused
}

// Prepare pins our metafield to the page of every order, once. If the store has it already, or has no
// room for another pin, the answer says so and there is no more to do: the tag still shows.
func (a *api) Prepare(ctx context.Context) error {
	if a.isDefined.Load() {
		return nil
	}
	_, err := define.run(ctx, a, variables{})
	a.isDefined.Store(err == nil)
	if errors.Is(err, errDenied) || errors.Is(err, errFailed) {
		return nil // the write says for itself whether it is allowed
	}
	return err
}
