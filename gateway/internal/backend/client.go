package backend

import (
	"net/netip"

	"github.com/labstack/echo/v4"

	"github.com/promisepatch/promisepatch/internal/people/staff"
)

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
