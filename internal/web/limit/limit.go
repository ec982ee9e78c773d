// Package limit caps the body and the time of a request. Every server of the product puts it before
// all of its routes, so a route has the ordinary caps unless it is listed with others.
package limit

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/promisepatch/promisepatch/internal/web/problem/httpproblem"
)

// Caps are the most that one request may take.
type Caps struct {
	Body int64 // in bytes
	Time time.Duration
}

// Ordinary holds for every route that is not listed.
var Ordinary = Caps{1 << 20, time.Minute}

// Grace is how long after its time a request's answer may still be written, so that it can say what happened.
const Grace = 5 * time.Second

// Routes lists those with caps of their own, as "METHOD /pattern".
type Routes map[string]Caps

// Of returns the caps of a route.
func (r Routes) Of(method, pattern string) Caps {
	if caps, ok := r[method+" "+pattern]; ok {
		return caps
	}
	return Ordinary
}

// Enforce is the middleware that holds each request to its route's caps.
func (r Routes) Enforce(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		request, release, err := r.Of(c.Request().Method, c.Path()).Impose(c.Response().Writer, c.Request())
		defer release()
		c.SetRequest(request)
		if err != nil {
			return err
		}
		// A handler that is cut off fails in whatever way it was interrupted, and may then claim too much.
		err = next(c)
		if errors.Is(request.Context().Err(), context.DeadlineExceeded) && !c.Response().Committed {
			return httpproblem.ErrTimedOut
		}
		return err
	}
}

// Impose returns the request with a deadline and a bounded body, and a function to call once it is answered.
func (c Caps) Impose(w http.ResponseWriter, r *http.Request) (_ *http.Request, release func(), err error) {
	ctx, release := context.WithTimeout(r.Context(), c.Time)
	deadline, _ := ctx.Deadline()
	_ = http.NewResponseController(w).SetWriteDeadline(deadline.Add(Grace)) // only a writer with no connection has none
	r = r.WithContext(ctx)
	switch {
	case r.ContentLength > c.Body:
		err = &http.MaxBytesError{Limit: c.Body}
	case r.ContentLength >= 0: // net/http reads no further than that
	case c.Body > Ordinary.Body:
		r.Body = http.MaxBytesReader(w, r.Body, c.Body)
	default: // read now, because a form that is cut short would pass for one with fields missing
		var body []byte
		body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, c.Body))
		if err != nil {
			err = httpproblem.Unreadable(err)
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
	}
	return r, release, err
}
