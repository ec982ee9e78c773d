package gateway

import (
	"bytes"
	"embed"
	"errors"
	"html/template"
	"net/http"

	"github.com/labstack/echo/v4"
	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/gateway/internal/backend"
	"github.com/promisepatch/promisepatch/internal/web/problem"
	"github.com/promisepatch/promisepatch/internal/web/problem/httpproblem"
)

var (
	//go:embed pages/*.html
	pageFiles embed.FS
	//go:embed pages/style.css
	styleSheet []byte

	pages = template.Must(template.ParseFS(pageFiles, "pages/*.html"))
)

// render fills the page first, so that a failure is not sent as half a page.
func render[Data any](c echo.Context, status int, page string, data Data) error {
	var html bytes.Buffer
	if err := pages.ExecuteTemplate(&html, page, data); err != nil {
		return err
	}
	return c.HTMLBlob(status, html.Bytes())
}

func style(c echo.Context) error { return c.Blob(http.StatusOK, "text/css; charset=utf-8", styleSheet) }

// A note is a page with one thing to say.
type note struct{ Title, Text string }

// outageNote tells a customer exactly what is known of their answer, which is stored in one transaction.
func outageNote(outage *problem.OutageError, isRead bool) note {
	const again = "Please open the link from our message in a few minutes and answer again, or get in touch with us."
	switch {
	case isRead:
		return note{"We can't show your order just now", "Our records are out of reach. Your link is still good: please open it again in a few minutes, or get in touch with us."}
	case outage.IsUncertain:
		return note{"Your answer may not have been recorded", "Our records failed just as it came in. " + again + " Answering twice does no harm."}
	}
	return note{"Your answer was not recorded", "We can't store anything just now. " + again}
}

// errorsAsPages is for routes that people open in a browser.
func (g gateway) errorsAsPages(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		err := next(c)
		if err == nil {
			return nil
		}
		doc := httpproblem.Describe(err)
		page := note{"This link doesn't work", doc.Detail}
		if doc.Status == http.StatusTooManyRequests {
			page.Title = "One moment, please"
		} else if outage, ok := errors.AsType[*problem.OutageError](err); ok {
			page = outageNote(outage, backend.IsRead(c))
		} else if doc.Status >= http.StatusInternalServerError {
			g.Log.Error("a page failed", zap.String("route", c.Path()), zap.Error(err))
			page = note{"Something went wrong on our side", "If you were sending something, we may not have it. Please open the link again in a moment."}
		}
		return render(c, doc.Status, "note.html", page)
	}
}
