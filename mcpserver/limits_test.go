package mcpserver_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/promisepatch/promisepatch/internal/web/limit/limittest"
	"github.com/promisepatch/promisepatch/mcpserver"
)

func TestTheEndpointHasItsCapsWithNoGatewayBeforeIt(t *testing.T) {
	caps := limittest.Stated(t, "../docs/api.md", http.MethodPost, mcpserver.Path)
	for over, want := range []int{http.StatusUnauthorized, http.StatusRequestEntityTooLarge} {
		answer, body := httptest.NewRecorder(), strings.NewReader(strings.Repeat(" ", int(caps.Body)+over))
		mcpserver.New(mcpserver.Config{}).ServeHTTP(answer, httptest.NewRequest(http.MethodPost, "http://localhost"+mcpserver.Path, body))
		assert.Equal(t, want, answer.Code)
		assert.Equal(t, "application/problem+json", answer.Header().Get("Content-Type"))
	}
}
