package orders

import (
	"context"
	"errors"
	"net/http"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// Notices checks that a notice of a changed order comes from the order system. It does not remember
// which it has seen: a notice is only a reason to read the order again, so a repeat does no harm.
type Notices interface {
	// Verify returns the order that a notice is about, nothing if it is about none, or a [problem.Error].
	Verify(ctx context.Context, header http.Header, body []byte) (engine.OrderID, error)
}

// ErrBadSignature refuses a notice.
var ErrBadSignature = problem.New(problem.Unauthenticated, "bad_signature", "The notice's signature is missing or wrong.")

type standardNotices struct{ webhook *webhooks.Webhook }

// NewNotices takes a Standard Webhooks secret.
func NewNotices(secret string) (Notices, error) {
	webhook, err := webhooks.NewWebhook(secret)
	if err != nil {
		return nil, errors.New("the order system's webhook secret must be whsec_ followed by a key in base64")
	}
	return standardNotices{webhook}, nil
}

func (n standardNotices) Verify(_ context.Context, header http.Header, body []byte) (engine.OrderID, error) {
	if err := n.webhook.Verify(body, header); errors.Is(err, webhooks.ErrMessageTooOld) || errors.Is(err, webhooks.ErrMessageTooNew) {
		return "", problem.New(problem.Unauthenticated, "stale_notice", "The notice's timestamp is more than five minutes from our clock.")
	} else if err != nil {
		return "", ErrBadSignature
	}
	fields, err := readObject(body)
	if err != nil || fields.text("order") == "" {
		return "", problem.New(problem.Invalid, "bad_notice", `A notice looks like {"order": "1042"}.`)
	}
	return engine.OrderID(fields.text("order")), nil
}
