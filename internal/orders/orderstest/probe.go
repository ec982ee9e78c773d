package orderstest

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/orders"
)

// Diagnoses checks what a system's probe makes of addresses at which something else answers, or nothing.
func Diagnoses(t *testing.T, connect func(url string) orders.System) {
	t.Helper()
	answering := func(status int, body string) *httptest.Server {
		return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/private")
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}))
	}
	selfSigned := httptest.NewUnstartedServer(http.NotFoundHandler())
	selfSigned.Config.ErrorLog = log.New(io.Discard, "", 0)
	selfSigned.StartTLS()
	says := func(url, want string) {
		_, err := connect(url).Probe(t.Context())
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "private")
	}
	for server, want := range map[*httptest.Server]string{
		answering(http.StatusOK, "<html>private words"):     "but it is not",
		answering(http.StatusOK, `{"private": "words"}`):    "but it is not",
		answering(http.StatusNotFound, "private words"):     "but it is not",
		answering(http.StatusUnauthorized, "private words"): "does not accept",
		answering(http.StatusForbidden, "private words"):    "does not let",
		answering(http.StatusMovedPermanently, ""):          "another address",
		answering(http.StatusBadGateway, "private words"):   "not working",
		selfSigned: "certificate is not from an authority",
	} {
		t.Cleanup(server.Close)
		says(server.URL, want)
	}
	gone := answering(http.StatusOK, "")
	gone.Close()
	says(gone.URL, "nothing answers")
}
