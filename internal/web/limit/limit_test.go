package limit_test

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/internal/web/limit"
	"github.com/promisepatch/promisepatch/internal/web/problem/httpproblem"
)

func post(t *testing.T, caps limit.Caps, body io.Reader, handle echo.HandlerFunc) (document httpproblem.Document) {
	t.Helper()
	e := echo.New()
	e.HTTPErrorHandler = httpproblem.Handler(zap.NewNop())
	e.Use(limit.Routes{"POST /": caps}.Enforce)
	e.POST("/", handle)
	server := httptest.NewServer(e)
	defer server.Close()
	answer, err := http.Post(server.URL, "application/x-www-form-urlencoded", body)
	require.NoError(t, err)
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusOK {
		require.NoError(t, json.NewDecoder(answer.Body).Decode(&document))
	}
	return document
}

func TestABodyOverItsCapIsRefusedWhetherOrNotItsLengthIsGiven(t *testing.T) {
	form := func(c echo.Context) error { return c.String(http.StatusOK, c.FormValue("answer")) }
	whole := func(c echo.Context) error { _, err := io.ReadAll(c.Request().Body); return err }
	for most, handle := range map[int]echo.HandlerFunc{100: form, 1<<20 + 1: whole} {
		for over, want := range []int{0, http.StatusRequestEntityTooLarge} {
			caps, text := limit.Caps{Body: int64(most), Time: time.Minute}, strings.Repeat("a", most+over)
			assert.Equal(t, want, post(t, caps, strings.NewReader(text), handle).Status)
			assert.Equal(t, want, post(t, caps, io.MultiReader(strings.NewReader(text)), handle).Status, "in chunks")
		}
	}
}

func TestARequestThatRunsOutOfTimeIsToldThatItMayHaveBeenDone(t *testing.T) {
	for _, failure := range []error{nil, errors.New("the connection was closed")} {
		document := post(t, limit.Caps{Time: time.Millisecond}, nil, func(c echo.Context) error {
			<-c.Request().Context().Done()
			return failure
		})
		assert.Equal(t, http.StatusServiceUnavailable, document.Status)
		assert.EqualValues(t, "timed_out", document.Code)
		assert.Contains(t, document.Detail, "may or may not")
	}
}
