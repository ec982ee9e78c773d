package backend

import (
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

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

// deviceCookie outlives sessions and signing out.
const deviceCookie = "promisepatch_device"

// Client returns where a request came from, for counting wrong passwords.
func Client(c echo.Context) staff.Client {
	client := staff.Client{Network: Network(c)}
	if cookie, err := c.Cookie(deviceCookie); err == nil {
		client.Proofs = staff.DeviceProofs(cookie.Value)
	}
	return client
}

// Network returns the addresses that count as one sender with a request's own. In IPv6 that is its /64,
// in which a machine may take any address that it likes. All of this machine's loopback addresses are one too.
func Network(c echo.Context) netip.Prefix {
	address, _ := netip.ParseAddr(c.RealIP()) // those that cannot be read share the zero prefix
	address = address.Unmap()
	switch {
	case address.IsLoopback():
		return netip.MustParsePrefix("127.0.0.0/8")
	case address.Is6():
		return netip.PrefixFrom(address, 64).Masked()
	}
	return netip.PrefixFrom(address, 32)
}
