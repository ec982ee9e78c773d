// Package backend is what the API and the console share: all that they reach, and how a request shows who sent it.
package backend

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/fixtures"
	"github.com/promisepatch/promisepatch/internal/app/clock"
	"github.com/promisepatch/promisepatch/internal/app/doctor"
	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/cases/day"
	"github.com/promisepatch/promisepatch/internal/cases/view"
	"github.com/promisepatch/promisepatch/internal/intake/assistant"
	"github.com/promisepatch/promisepatch/internal/kitchen/edit/imports"
	"github.com/promisepatch/promisepatch/internal/kitchen/edit/records"
	"github.com/promisepatch/promisepatch/internal/messaging/contacts"
	"github.com/promisepatch/promisepatch/internal/messaging/link"
	"github.com/promisepatch/promisepatch/internal/orders/entry"
	"github.com/promisepatch/promisepatch/internal/people/privacy"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store/pgtext"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// Services are all that the API's and the console's handlers call.
type Services struct {
	Cases      *cases.Service
	Views      *view.Reader
	Board      *day.Board
	OrderEntry entry.Service
	Importer   imports.Importer
	Editor     records.Editor
	Accounts   *staff.Accounts
	Clock      *clock.Clock
	Links      link.Signer
	FormKey    []byte // encrypts a form that waits for its person to sign in
	Assistant  assistant.Assistant

	Contacts contacts.Service
	Privacy  privacy.Requests
	Doctor   doctor.Doctor

	Patience   time.Duration // how long a report waits for its plan before it is answered as it stands
	PublicURL  string
	TemporalUI string          // the address of its page for our namespace, if that is known
	Practice   bool            // staff may play the customer
	Story      *fixtures.Story // set in a demo, where anybody may look around
	Log        *zap.Logger
}

const sessionCookie = "promisepatch_session"

// Person returns whose cookie a request carries, and their CSRF token. A write must show that token.
func (s *Services) Person(c echo.Context, csrf string) (staff.Actor, string, error) {
	cookie, err := c.Cookie(sessionCookie)
	if err != nil {
		return staff.Actor{}, "", problem.New(problem.Unauthenticated, "sign_in", "Sign in with POST /api/v1/session, or send a bearer token.")
	}
	return s.Accounts.Person(c.Request().Context(), staff.Session{Token: cookie.Value, CSRF: csrf}, !IsRead(c))
}

// IsRead reports whether a request may change nothing.
func IsRead(c echo.Context) bool {
	return c.Request().Method == http.MethodGet || c.Request().Method == http.MethodHead
}

// SetSessionCookies gives the browser the cookie of a session that has just begun, and the cookie that identifies
// its device at later sign-ins.
func (s *Services) SetSessionCookies(c echo.Context, session staff.Session) {
	s.SetPrivateCookie(c, sessionCookie, session.Token, staff.SessionLife)
	s.SetPrivateCookie(c, deviceCookie, string(s.Accounts.AddDeviceProof(Client(c).Proofs, session)), staff.DeviceLife)
}

// SignOut ends the session that a request carries, if any.
func (s *Services) SignOut(c echo.Context) error {
	if cookie, err := c.Cookie(sessionCookie); err == nil {
		if err := s.Accounts.SignOut(c.Request().Context(), cookie.Value); err != nil {
			return err
		}
	}
	s.SetPrivateCookie(c, sessionCookie, "", -time.Second)
	return nil
}

// SetPrivateCookie sets a cookie that no script can read, or with a negative life removes it.
func (s *Services) SetPrivateCookie(c echo.Context, name, value string, life time.Duration) {
	c.SetCookie(&http.Cookie{ //nolint:gosec // a kitchen's own laptop has no TLS, and a Secure cookie would never come back
		Name: name, Value: value, Path: "/", MaxAge: int(life.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: strings.HasPrefix(s.PublicURL, "https:") && c.Scheme() == "https",
	})
}

var origins http.CrossOriginProtection

// SameOrigin refuses a write that a browser says another site's page made. Signing in has no CSRF token to rely on.
func SameOrigin(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if origins.Check(c.Request()) != nil {
			return problem.New(problem.Forbidden, "csrf", "That came from another site's page, so nothing was done.")
		}
		return next(c)
	}
}

// Window reads the page and the search that a request asks for.
func Window(c echo.Context, size int32) (_ view.Window, err error) {
	w := view.Window{Search: strings.TrimSpace(c.QueryParam("q")), Size: size}
	if !pgtext.Valid(w.Search) {
		return w, problem.New(problem.Malformed, "unreadable_text", "The search has characters in it that no order has.")
	}
	w.Page, err = Page(c)
	return w, err
}

// Page reads the page that a request asks for.
func Page(c echo.Context) (int32, error) { return parsePage(c.QueryParam("page")) }

func parsePage(text string) (int32, error) {
	page, err := strconv.ParseUint(cmp.Or(text, "1"), 10, 16)
	if err != nil || page == 0 {
		return 0, problem.New(problem.Malformed, "bad_page", "A page is a whole number from 1 to 65535.")
	}
	return int32(page), nil
}

// Today returns the day, with the page of each of its lists that a request asks for.
func (s *Services) Today(c echo.Context, by staff.Actor, size int32) (day.Today, error) {
	w, err := Window(c, size)
	if err != nil {
		return day.Today{}, err
	}
	pages := day.Pages{}
	for _, list := range day.Lists() {
		page, err := parsePage(c.QueryParam(string(list)))
		pages[list] = int(page)
		if err != nil {
			return day.Today{}, err
		}
	}
	return s.Board.Today(c.Request().Context(), by, w, pages)
}

// SheetSpan reads how far ahead a kitchen sheet is to look.
func SheetSpan(c echo.Context) (time.Duration, error) {
	if c.QueryParam("hours") == "" {
		return 24 * time.Hour, nil
	}
	hours, err := strconv.ParseUint(c.QueryParam("hours"), 10, 8)
	if err != nil || hours == 0 {
		return 0, problem.New(problem.Malformed, "bad_hours", "The hours are a whole number from 1 to 255.")
	}
	return time.Duration(hours) * time.Hour, nil
}

// TemporalLink returns the address of a case in the Temporal UI, if that is known.
func (s *Services) TemporalLink(id step.CaseID) string {
	if s.TemporalUI == "" {
		return ""
	}
	return s.TemporalUI + "/workflows/" + step.Batch{Case: id}.WorkflowID()
}
