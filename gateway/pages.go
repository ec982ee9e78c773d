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
	"github.com/promisepatch/promisepatch/internal/text/letter"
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

// A messagePage is a page with one thing to say.
type messagePage struct{ Title, Text string }

func messagePageOf(id letter.ID) messagePage {
	return messagePage{letter.English.Say(id + "_heading"), letter.English.Say(id)}
}

// outagePage tells a customer exactly what is known of their answer, which is stored in one transaction.
func outagePage(outage *problem.OutageError, isRead bool) messagePage {
	switch {
	case isRead:
		return messagePageOf("cannot_show")
	case outage.IsUncertain:
		return messagePageOf("maybe_recorded")
	}
	return messagePageOf("not_recorded")
}

// errorsAsPages is for routes that people open in a browser.
func (g gateway) errorsAsPages(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		err := next(c)
		if err == nil {
			return nil
		}
		doc := httpproblem.Describe(err)
		page := messagePage{letter.English.Say("bad_link_heading"), doc.Detail}
		if doc.Status == http.StatusTooManyRequests {
			page.Title = letter.English.Say("too_fast_heading")
		} else if outage, ok := errors.AsType[*problem.OutageError](err); ok {
			page = outagePage(outage, backend.IsRead(c))
		} else if doc.Status >= http.StatusInternalServerError {
			g.Log.Error("a page failed", zap.String("route", c.Path()), zap.Error(err))
			page = messagePageOf("failed")
		}
		return render(c, doc.Status, "note.html", page)
	}
}
