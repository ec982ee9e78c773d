package orders_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/orders"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

const noticeKey = "a key that the shop and we share"

// signed follows the specification, not the library that checks it.
func signed(key string, at time.Time, body string) http.Header {
	mac := hmac.New(sha256.New, []byte(key))
	_, _ = fmt.Fprintf(mac, "msg_1.%d.%s", at.Unix(), body)
	return http.Header{
		"Webhook-Id":        {"msg_1"},
		"Webhook-Timestamp": {strconv.FormatInt(at.Unix(), 10)},
		"Webhook-Signature": {"v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))},
	}
}

func TestOnlyAFreshSignedNoticeNamesAnOrder(t *testing.T) {
	notices, err := orders.NewNotices("whsec_" + base64.StdEncoding.EncodeToString([]byte(noticeKey)))
	require.NoError(t, err)
	now, body := time.Now(), `{"order": 1042, "event": "edited"}`

	id, err := notices.Verify(t.Context(), signed(noticeKey, now, body), []byte(body))
	require.NoError(t, err)
	assert.EqualValues(t, "1042", id)

	for name, test := range map[string]struct {
		header http.Header
		body   string
		want   problem.Code
	}{
		"unsigned":    {http.Header{}, body, "bad_signature"},
		"another key": {signed("another", now, body), body, "bad_signature"},
		"altered":     {signed(noticeKey, now, body), `{"order": 1}`, "bad_signature"},
		"old":         {signed(noticeKey, now.Add(-time.Hour), body), body, "stale_notice"},
		"no order":    {signed(noticeKey, now, `{}`), `{}`, "bad_notice"},
	} {
		id, err := notices.Verify(t.Context(), test.header, []byte(test.body))
		assert.True(t, problem.Is(err, test.want), "%s: %v", name, err)
		assert.Empty(t, id, name)
	}
}

func TestASecretMustHoldAKey(t *testing.T) {
	for _, secret := range []string{"", "whsec_", "whsec_private!"} {
		_, err := orders.NewNotices(secret)
		require.ErrorContains(t, err, "must be whsec_")
	}
}
