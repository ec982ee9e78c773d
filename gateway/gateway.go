// Package gateway is PromisePatch over HTTP: the REST API, the customer's page, the order system's
// webhook and the health checks. It shows and asks; the rules are all below it.
package gateway

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"
	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/link"
	"github.com/promisepatch/promisepatch/internal/mirror"
	"github.com/promisepatch/promisepatch/internal/orders"
	"github.com/promisepatch/promisepatch/internal/pgtext"
	"github.com/promisepatch/promisepatch/internal/problem"
	"github.com/promisepatch/promisepatch/internal/problem/httpproblem"
	"github.com/promisepatch/promisepatch/internal/staff"
)

// Config is what the gateway reaches.
type Config struct {
	Desk    *cases.Desk
	Roster  *staff.Roster
	Links   link.Signer
	Mirror  *mirror.Mirror
	Notices *orders.Notices // nil if the order system sends none
	// Ready returns why a case could not run now, or nil.
	Ready func(context.Context) error
	// Patience is how long a report waits for its plan before it is answered with 202.
	Patience time.Duration
	HTTPS    bool // whether browsers reach us over TLS
	Log      *zap.Logger
}

type gateway struct{ Config }

// New returns the handler of every route.
func New(config Config) http.Handler {
	g, e := gateway{config}, echo.New()
	e.HTTPErrorHandler = httpproblem.Handler(g.Log)
	e.Use(g.logRequests, middleware.RecoverWithConfig(middleware.RecoverConfig{DisablePrintStack: true, DisableErrorHandler: true}),
		middleware.BodyLimit("1M"), guardResponses, readParams)

	e.GET("/healthz", func(c echo.Context) error { return answer(c, http.StatusOK, health{"alive"}) })
	e.GET("/readyz", g.ready)
	e.POST("/hooks/orders", g.orderChanged)

	views := []string{http.MethodGet, http.MethodHead}
	e.Match(views, "/", g.home)
	e.Match(views, "/style.css", style)
	e.Match(views, link.Path+":token", g.customerPage, g.errorsAsPages)
	e.POST(link.Path+":token", g.customerReply, g.errorsAsPages)
	e.Match(views, staff.SetupPath+":token", g.setupPage, g.errorsAsPages)
	e.POST(staff.SetupPath+":token", g.setUp, g.errorsAsPages)

	api := e.Group("/api/v1")
	api.POST("/session", g.signIn)
	api.DELETE("/session", g.staff(g.signOut))
	api.GET("/cases", g.staff(g.listCases))
	api.POST("/cases", g.staff(g.report))
	api.GET("/cases/:case", g.staff(g.showCase))
	api.POST("/cases/:case/clarify", g.staff(g.clarify))
	api.POST("/cases/:case/approve", g.staff(g.approve))
	api.POST("/cases/:case/confirm", g.staff(g.confirm))
	api.POST("/cases/:case/withdraw", g.staff(g.withdraw))
	api.POST("/stock", g.staff(g.moveStock))
	api.GET("/orders/:order", g.staff(g.showOrder))
	api.POST("/orders/:order/lines/:line/task", g.staff(g.work))
	return e
}

func answer[T any](c echo.Context, status int, body T) error { return c.JSONPretty(status, body, "  ") }

type health struct {
	Status string `json:"status"`
}

func (g gateway) ready(c echo.Context) error {
	if err := g.Ready(c.Request().Context()); err != nil {
		return err
	}
	return answer(c, http.StatusOK, health{"ready"})
}

// logRequests logs the route's pattern, never the URL: a customer's link is a credential.
func (g gateway) logRequests(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		began := time.Now()
		if err := next(c); err != nil {
			c.Error(err)
		}
		level := zap.InfoLevel
		if method := c.Request().Method; method == http.MethodGet || method == http.MethodHead {
			level = zap.DebugLevel
		}
		g.Log.Log(level, "request", zap.String("method", c.Request().Method), zap.String("route", c.Path()),
			zap.Int("status", c.Response().Status), zap.Duration("took", time.Since(began)))
		return nil
	}
}

func guardResponses(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		h := c.Response().Header()
		h.Set("Cache-Control", "no-store")
		h.Set("Referrer-Policy", "no-referrer")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("X-Robots-Tag", "noindex")
		h.Set("Content-Security-Policy", "default-src 'none'; style-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
		return next(c)
	}
}

// readParams unescapes path parameters, which Echo leaves escaped when one of them holds a slash.
func readParams(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		values := c.ParamValues()
		for i := range values {
			if c.Request().URL.RawPath != "" {
				values[i], err = url.PathUnescape(values[i])
			}
			if err != nil || !pgtext.Valid(values[i]) {
				return problem.New(problem.Malformed, "bad_path", "The address has characters in it that no id has.")
			}
		}
		return next(c)
	}
}
