package gateway

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/pgtext"
	"github.com/promisepatch/promisepatch/internal/problem"
	"github.com/promisepatch/promisepatch/internal/problem/httpproblem"
	"github.com/promisepatch/promisepatch/internal/staff"
)

const (
	sessionCookie = "promisepatch_session"
	longestKey    = 255
)

// staff lets a request through to a handler only with its caller known.
func (g gateway) staff(handle func(echo.Context, cases.Caller) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		actor, err := g.identify(c.Request())
		if err != nil {
			return err
		}
		key := c.Request().Header.Get("Idempotency-Key")
		if len(key) > longestKey || !pgtext.Valid(key) {
			return problem.New(problem.Malformed, "bad_key", "An Idempotency-Key is text of at most %d bytes.", longestKey)
		}
		return handle(c, cases.Caller{Actor: actor, Key: key})
	}
}

// identify goes by the bearer token if there is one, so that a cookie can never lend a service a person's rights.
func (g gateway) identify(r *http.Request) (staff.Actor, error) {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return g.Roster.Service(strings.TrimSpace(token))
	}
	cookie, err := r.Cookie(sessionCookie)
	if err != nil {
		return staff.Actor{}, problem.New(problem.Unauthenticated, "sign_in", "Sign in with POST /api/v1/session, or send a bearer token.")
	}
	return g.Roster.Person(r.Context(), staff.Session{Token: cookie.Value, CSRF: r.Header.Get("X-CSRF-Token")}, r.Method != http.MethodGet)
}

func (g gateway) signIn(c echo.Context) error {
	body, err := httpproblem.Decode[struct {
		User     string `json:"user"`
		Password string `json:"password"`
	}](c)
	if err != nil {
		return err
	}
	session, err := g.Roster.SignIn(c.Request().Context(), body.User, body.Password)
	if err != nil {
		return err
	}
	g.setCookie(c, session.Token, int(staff.SessionLife.Seconds()))
	return answer(c, http.StatusOK, struct {
		CSRF string `json:"csrf"`
	}{session.CSRF})
}

func (g gateway) signOut(c echo.Context, _ cases.Caller) error {
	if cookie, err := c.Cookie(sessionCookie); err == nil {
		if err := g.Roster.SignOut(c.Request().Context(), cookie.Value); err != nil {
			return err
		}
	}
	g.setCookie(c, "", -1)
	return c.NoContent(http.StatusNoContent)
}

func (g gateway) setCookie(c echo.Context, token string, seconds int) {
	c.SetCookie(&http.Cookie{ //nolint:gosec // a kitchen's own laptop has no TLS, and a Secure cookie would never come back
		Name: sessionCookie, Value: token, Path: "/", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: g.HTTPS && c.Scheme() == "https",
	})
}
