package gateway

import (
	"context"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/promisepatch/promisepatch/internal/app/build"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/schema"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

type health struct {
	Status     string        `json:"status"`
	Commit     string        `json:"commit,omitempty"`
	DataFormat schema.Format `json:"data_format,omitempty"`
}

func alive(c echo.Context) error {
	return c.JSON(http.StatusOK, health{"alive", build.Commit(), store.Schema.Known})
}

func (g gateway) ready(c echo.Context) error {
	if err := g.Ready(c.Request().Context()); err != nil {
		return err
	}
	return c.JSON(http.StatusOK, health{Status: "ready"})
}

// cancelOnDatabaseOutage keeps a request from waiting for ever on a database that has stopped responding.
func (g gateway) cancelOnDatabaseOutage(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		// These only wait for others: a stream for news, and MCP for the API, which has the better answer.
		if c.Path() == "/events" || c.Path() == "/mcp" {
			return next(c)
		}
		ctx, stop := g.OrderEntry.Store.WhileAnswering(c.Request().Context())
		defer stop()
		c.SetRequest(c.Request().WithContext(ctx))
		response := c.Response()
		response.Before(func() {
			if response.Status == http.StatusServiceUnavailable {
				response.Header().Set("Retry-After", "10")
			}
		})
		err := next(c)
		if outage, ok := errors.AsType[*problem.OutageError](context.Cause(ctx)); ok && errors.Is(err, context.Canceled) && !problem.IsOutage(err) {
			return outage // it was waiting for something else, such as a plan
		}
		return err
	}
}
