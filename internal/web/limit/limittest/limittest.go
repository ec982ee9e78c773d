// Package limittest holds every route of a server to the caps that the documentation states for it.
package limittest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/web/limit"
)

var row = regexp.MustCompile(`(?m)^\| (.+) \| (\d+) MiB \| (\d+) min \|$`)

// Stated returns the caps that the table in a page gives a route.
func Stated(t *testing.T, page, method, pattern string) limit.Caps {
	t.Helper()
	text, err := os.ReadFile(page)
	require.NoError(t, err)
	for _, cells := range row.FindAllStringSubmatch(string(text), -1) {
		if strings.Contains(cells[1], fmt.Sprintf("`%s %s`", method, pattern)) || cells[1] == "Every other" {
			mebibytes, _ := strconv.ParseInt(cells[2], 10, 32) // the pattern lets only digits through
			minutes, _ := strconv.Atoi(cells[3])
			return limit.Caps{Body: mebibytes << 20, Time: time.Duration(minutes) * time.Minute}
		}
	}
	require.Fail(t, "no caps are stated", "%s %s", method, pattern)
	return limit.Caps{}
}

type connection struct {
	*httptest.ResponseRecorder
	writeBy time.Time
}

func (c *connection) SetWriteDeadline(at time.Time) error {
	c.writeBy = at
	return nil
}

// Walk sends each route a body at its cap and one over it. No handler is run.
func Walk(t *testing.T, server http.Handler, page string, header http.Header) {
	t.Helper()
	e, isEcho := server.(*echo.Echo)
	require.True(t, isEcho)
	var deadline time.Time
	e.Use(func(echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			deadline, _ = c.Request().Context().Deadline()
			return c.NoContent(http.StatusNoContent)
		}
	})
	require.NotEmpty(t, e.Routes())
	for _, route := range e.Routes() {
		caps, name := Stated(t, page, route.Method, route.Path), route.Method+" "+route.Path
		send := func(length int64) *connection {
			request, answer := httptest.NewRequestWithContext(t.Context(), route.Method, route.Path, nil), &connection{ResponseRecorder: httptest.NewRecorder()}
			request.ContentLength, request.Header, deadline = length, header, time.Time{}
			e.ServeHTTP(answer, request)
			return answer
		}
		began, taken := time.Now(), send(caps.Body)
		assert.WithinRange(t, deadline, began.Add(caps.Time), time.Now().Add(caps.Time), name)
		assert.Equal(t, deadline.Add(limit.Grace), taken.writeBy, name)

		refused := send(caps.Body + 1)
		assert.Equal(t, http.StatusRequestEntityTooLarge, refused.Code, name)
		assert.Equal(t, "application/problem+json", refused.Header().Get("Content-Type"), name)
		assert.Zero(t, deadline, name)
	}
}
