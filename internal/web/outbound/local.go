package outbound

import (
	"net/netip"
	"slices"
	"strings"
)

var (
	carrierNAT    = netip.MustParsePrefix("100.64.0.0/10") // and Tailscale's own addresses
	localSuffixes = []string{"localhost", "local", "localdomain", "lan", "home", "internal", "arpa"}
)

// IsLocal reports whether a host is plainly one that the internet cannot reach. It looks nothing up.
func IsLocal(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		address = address.Unmap()
		return !address.IsGlobalUnicast() || address.IsPrivate() || carrierNAT.Contains(address)
	}
	labels := strings.Split(strings.ToLower(strings.TrimSuffix(host, ".")), ".")
	last := labels[len(labels)-1]
	isNumber := strings.Trim(last, "0123456789") == "" // browsers read 127.1 as an address
	return len(labels) == 1 || isNumber || slices.Contains(localSuffixes, last)
}
