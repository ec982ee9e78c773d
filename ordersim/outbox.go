package ordersim

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/promisepatch/promisepatch/internal/web/outbound"
	"github.com/promisepatch/promisepatch/ordersim/internal/db"
)

// The receiver also polls the list, so a notice only saves it time and the outbox can afford limits.
const (
	mostNotices  = 100 // a write that changes more orders announces none
	mostAttempts = 10  // about nine minutes
	atOnce       = 8
	sendTimeout  = 10 * time.Second
	longestRest  = time.Minute // before looking for what another process left behind
	troubleRest  = 2 * time.Second
)

// An outbox delivers the notices that writes have committed along with their changes.
type outbox struct {
	q      *db.Queries
	url    string
	signer *webhooks.Webhook
	http   *http.Client
	log    *zap.Logger
	woken  chan struct{}
}

func newOutbox(q *db.Queries, address, secret string, log *zap.Logger) (*outbox, error) {
	if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("the notice URL must look like https://kitchen.example/hooks/orders")
	}
	signer, err := webhooks.NewWebhook(secret)
	if err != nil {
		return nil, errors.New("the notice secret must be whsec_ followed by a key in base64")
	}
	return &outbox{q: q, url: address, signer: signer, http: outbound.NewClient(sendTimeout, atOnce), log: log, woken: make(chan struct{}, 1)}, nil
}

func (o *outbox) wake() {
	select {
	case o.woken <- struct{}{}:
	default:
	}
}

func (o *outbox) run(ctx context.Context) {
	defer o.http.CloseIdleConnections()
	for ctx.Err() == nil {
		rest, err := o.deliverDue(ctx)
		if err != nil && ctx.Err() == nil {
			o.log.Warn("could not work through the notices", zap.Error(err))
			rest = troubleRest
		}
		select {
		case <-ctx.Done():
		case <-o.woken:
		case <-time.After(rest):
		}
	}
}

// deliverDue tries a few notices, and returns how long it is until the next is due.
func (o *outbox) deliverDue(ctx context.Context) (time.Duration, error) {
	due, err := o.q.ClaimNotices(ctx, atOnce)
	if err != nil {
		return 0, fmt.Errorf("claim notices: %w", err)
	}
	var attempts errgroup.Group
	for _, notice := range due {
		attempts.Go(func() error { return o.deliver(ctx, notice) })
	}
	if err := attempts.Wait(); err != nil {
		return 0, fmt.Errorf("drop a notice: %w", err)
	}
	seconds, err := o.q.SecondsToNextNotice(ctx, longestRest.Seconds())
	if err != nil {
		return 0, fmt.Errorf("find the next notice: %w", err)
	}
	return time.Duration(seconds * float64(time.Second)), nil
}

func (o *outbox) deliver(ctx context.Context, notice db.ClaimNoticesRow) error {
	switch err := o.post(ctx, notice); {
	case err == nil:
	case notice.Attempts < mostAttempts:
		o.log.Debug("a notice will be sent again", zap.String("order", notice.OrderID), zap.Error(err))
		return nil
	default:
		o.log.Warn("gave up on a notice", zap.String("order", notice.OrderID), zap.Error(err))
	}
	return o.q.DropNotice(ctx, db.DropNoticeParams{OrderID: notice.OrderID, ID: notice.ID})
}

func (o *outbox) post(ctx context.Context, notice db.ClaimNoticesRow) error {
	body, err := json.Marshal(map[string]string{"order": notice.OrderID})
	if err != nil {
		return fmt.Errorf("encode: %w", err)
	}
	now := time.Now()
	signature, err := o.signer.Sign(notice.ID, now, body)
	if err != nil {
		return fmt.Errorf("sign: %w", err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, o.url, bytes.NewReader(body))
	if err != nil {
		return fmt.Errorf("make the request: %w", err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(webhooks.HeaderWebhookID, notice.ID)
	request.Header.Set(webhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(webhooks.HeaderWebhookSignature, signature)
	response, err := o.http.Do(request)
	if err != nil {
		return fmt.Errorf("no answer: %w", errors.Unwrap(err)) // the outer error quotes the URL
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the receiver answered %d", response.StatusCode)
	}
	return nil
}
