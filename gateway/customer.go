package gateway

import (
	"errors"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/link"
	"github.com/promisepatch/promisepatch/internal/problem"
	"github.com/promisepatch/promisepatch/internal/problem/httpproblem"
)

type customerPage struct {
	cases.Page
	Typed, Problem string // what they sent and why it was not taken, if it was not
}

func (g gateway) bearer(c echo.Context) (link.Bearer, error) {
	bearer, ok := g.Links.Verify(c.Param("token"))
	if !ok {
		return bearer, problem.New(problem.NotFound, "bad_link", "It may have been cut short. Please open it again from our message, or get in touch with us.")
	}
	return bearer, nil
}

func (g gateway) customerPage(c echo.Context) error {
	return g.showCustomer(c, http.StatusOK, customerPage{})
}

func (g gateway) showCustomer(c echo.Context, status int, page customerPage) error {
	bearer, err := g.bearer(c)
	if err != nil {
		return err
	}
	if page.Page, err = g.Desk.Page(c.Request().Context(), bearer); err != nil {
		return err
	}
	return render(c, status, "customer.html", page)
}

func (g gateway) customerReply(c echo.Context) error {
	bearer, err := g.bearer(c)
	if err != nil {
		return err
	}
	// Only the body counts: an answer in the address could be planted in a link.
	reply := cases.Reply{From: bearer, Words: c.Request().PostFormValue("answer")}
	if seen, err := strconv.Atoi(c.Request().PostFormValue("seen")); err == nil && seen >= 0 {
		reply.Seen = &seen
	}
	err = g.Desk.Reply(c.Request().Context(), reply)
	if p, refused := errors.AsType[*problem.Error](err); refused && p.Kind != problem.NotFound {
		return g.showCustomer(c, httpproblem.Describe(p).Status, customerPage{Typed: reply.Words, Problem: p.Detail})
	} else if err != nil {
		return err
	}
	// Relative, so that it holds behind a proxy that serves us under a path.
	return c.Redirect(http.StatusSeeOther, c.Param("token"))
}
