package ordersim

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/orders"
	"github.com/promisepatch/promisepatch/internal/testkit/pgtest"
)

const testSecret = "whsec_dGhlIGJvb2sgYW5kIHRoZSBraXRjaGVuIHNoYXJl"

// A delivery is a verified notice whose sender is waiting for the test to choose a status.
type delivery struct {
	order  engine.OrderID
	id     string
	answer chan<- int
}

func receiver(t *testing.T) (Config, <-chan delivery) {
	t.Helper()
	notices, err := orders.NewNotices(testSecret)
	require.NoError(t, err)
	deliveries := make(chan delivery, 2*mostNotices)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		order, err := notices.Verify(r.Context(), r.Header, body)
		assert.NoError(t, err)
		answer := make(chan int, 1)
		deliveries <- delivery{order, r.Header.Get("Webhook-Id"), answer}
		select {
		case status := <-answer:
			w.WriteHeader(status)
		case <-r.Context().Done():
		}
	}))
	t.Cleanup(server.Close)
	return Config{DatabaseURL: migrated.URL(t), NoticeURL: server.URL, NoticeSecret: testSecret}, deliveries
}

func (s shop) run() {
	ctx, stop := context.WithCancel(s.t.Context())
	done := make(chan error)
	go func() { done <- s.server.Run(ctx) }()
	s.t.Cleanup(func() {
		stop()
		assert.NoError(s.t, <-done)
	})
}

func (s shop) queued() (n int) {
	s.t.Helper()
	require.NoError(s.t, s.server.book.pool.QueryRow(s.t.Context(), "SELECT count(*) FROM notices").Scan(&n))
	return n
}

func TestANoticeOutlivesItsProcessAndIsRepeatedUntilTaken(t *testing.T) {
	t.Parallel()
	config, deliveries := receiver(t)
	openShop(t, config).order("PUT /orders/A", tart)
	openShop(t, config).run()

	first := <-deliveries
	first.answer <- http.StatusServiceUnavailable
	second := <-deliveries
	second.answer <- http.StatusNoContent
	assert.EqualValues(t, "A", second.order)
	assert.Equal(t, first.id, second.id)
}

func TestAChangeDuringADeliveryGetsItsOwnNotice(t *testing.T) {
	t.Parallel()
	config, deliveries := receiver(t)
	s := openShop(t, config)
	s.run()
	s.order("PUT /orders/A", tart)

	first := <-deliveries
	s.order("POST /orders/A/cancel", "")
	first.answer <- http.StatusOK
	assert.NotEqual(t, first.id, (<-deliveries).id)
}

func TestTheOutboxIsBounded(t *testing.T) {
	t.Parallel()
	config, deliveries := receiver(t)
	s := openShop(t, config)
	require.NoError(t, s.Put(t.Context(), many(mostNotices+1)))
	require.NoError(t, s.Put(t.Context(), many(1)))
	assert.Zero(t, s.queued(), "neither a bulk load nor an unchanged order is announced")

	s.order("PUT /orders/A", tart)
	s.order("POST /orders/A/cancel", "")
	assert.Equal(t, 1, s.queued(), "an order has one notice at most")

	go func() {
		for range mostAttempts {
			(<-deliveries).answer <- http.StatusInternalServerError
		}
	}()
	for range mostAttempts {
		require.Equal(t, 1, s.queued())
		_, err := s.server.book.pool.Exec(t.Context(), "UPDATE notices SET due_at = now()")
		require.NoError(t, err)
		rest, err := s.server.book.outbox.deliverDue(t.Context())
		require.NoError(t, err)
		assert.LessOrEqual(t, rest, longestRest)
	}
	assert.Zero(t, s.queued(), "a notice is given up in the end")
}

func TestBadSettingsAreRefusedWithoutBeingQuoted(t *testing.T) {
	t.Parallel()
	database := pgtest.URL(t)
	for want, config := range map[string]Config{
		"token":         {DatabaseURL: database},
		"database URL":  {DatabaseURL: "postgres://me:private%@", Token: testToken},
		"notice URL":    {DatabaseURL: database, Token: testToken, NoticeURL: "private", NoticeSecret: testSecret},
		"notice secret": {DatabaseURL: database, Token: testToken, NoticeURL: "https://kitchen.example", NoticeSecret: "private!"},
	} {
		_, err := Open(t.Context(), config)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "private")
	}
}
