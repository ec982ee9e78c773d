package httpproblem_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/promisepatch/promisepatch/internal/web/problem"
	"github.com/promisepatch/promisepatch/internal/web/problem/httpproblem"
)

// post sends body to a server whose one route is POST /links/:link.
func post(t *testing.T, path, body string, route echo.HandlerFunc) (httpproblem.Document, *observer.ObservedLogs) {
	t.Helper()
	core, logs := observer.New(zap.DebugLevel)
	e, response := echo.New(), httptest.NewRecorder()
	e.HTTPErrorHandler = httpproblem.Handler(zap.New(core))
	e.POST("/links/:link", route)
	e.GET("/read-only", route)
	e.ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), http.MethodPost, path, strings.NewReader(body)))

	var document httpproblem.Document
	if response.Code != http.StatusOK {
		require.NoError(t, json.Unmarshal(response.Body.Bytes(), &document))
		assert.Equal(t, "application/problem+json", response.Header().Get("Content-Type"))
		assert.Equal(t, response.Code, document.Status)
	}
	return document, logs
}

func failing(err error) echo.HandlerFunc { return func(echo.Context) error { return err } }

func TestAProblemIsShownWithoutWhatWrapsIt(t *testing.T) {
	err := fmt.Errorf("inner workings: %w", problem.New(problem.Conflict, "plan_superseded", "Plan %d is no longer on offer.", 2))
	document, logs := post(t, "/links/x", "", failing(err))
	assert.Equal(t, httpproblem.Document{Title: "Conflict", Status: 409, Code: "plan_superseded", Detail: "Plan 2 is no longer on offer."}, document)
	assert.Zero(t, logs.Len())
	assert.True(t, problem.Is(err, "plan_superseded"))
	assert.False(t, problem.Is(err, "not_found"))
}

func TestEveryKindHasItsOwnStatus(t *testing.T) {
	seen := map[int]bool{http.StatusInternalServerError: true}
	for kind := problem.Invalid; kind <= problem.Unavailable; kind++ {
		status := httpproblem.Describe(problem.New(kind, "code", "")).Status
		assert.False(t, seen[status], "kind %d", kind)
		seen[status] = true
	}
}

func TestEchosOwnErrorsHaveCodes(t *testing.T) {
	for path, want := range map[string]problem.Code{"/nowhere": "not_found", "/read-only": "method_not_allowed", "/links/x": "too_large"} {
		document, _ := post(t, path, "", failing(echo.ErrStatusRequestEntityTooLarge))
		assert.Equal(t, want, document.Code)
	}
}

func TestAFailureIsLoggedByRouteAndNotShown(t *testing.T) {
	document, logs := post(t, "/links/private?q=private", "", failing(errors.New("the disk is full")))
	assert.EqualValues(t, "internal", document.Code)
	assert.NotContains(t, document.Detail, "disk")
	require.Equal(t, 1, logs.Len())
	assert.Equal(t, map[string]any{"method": "POST", "route": "/links/:link", "error": "the disk is full"}, logs.All()[0].ContextMap())
}

func TestDecodeNamesWhatIsWrong(t *testing.T) {
	route := func(c echo.Context) error {
		c.Request().Body = http.MaxBytesReader(nil, c.Request().Body, 1<<20)
		_, err := httpproblem.Decode[struct {
			Text  string   `json:"text"`
			Lines []string `json:"lines"`
		}](c)
		return err
	}
	for _, test := range []struct {
		body   string
		status int
		detail string
	}{
		{" \n", 0, ""},
		{`{"text": "hello"} `, 0, ""},
		{`{"txet": "hello"}`, 422, `no field "txet"`},
		{`{"text": 3}`, 422, `"text" has a JSON number where a string belongs`},
		{`{"lines": "1"}`, 422, "where an array belongs"},
		{`[]`, 422, "The body has a JSON array where an object belongs"},
		{`{"text": "hello"}}`, 400, "goes on after"},
		{`{"text": `, 400, "ends before"},
		{`text=hello`, 400, "not JSON"},
		{"{\"text\": \"caf\xe9\"}", 400, "not UTF-8"},
		{strings.Repeat(" ", 1<<20+1), 413, "larger than"},
	} {
		document, _ := post(t, "/links/x", test.body, route)
		assert.Equal(t, test.status, document.Status, test.detail)
		assert.Contains(t, document.Detail, test.detail)
	}
}
