// Package outbound has the precautions for HTTP requests that carry a secret.
package outbound

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

// NewClient returns a client for one host, with connections kept for atOnce requests. It follows no
// redirect, which could take a token elsewhere, or turn a write into a GET that succeeds.
func NewClient(timeout time.Duration, atOnce int) *http.Client {
	return &http.Client{
		Timeout:       timeout,
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: atOnce, IdleConnTimeout: 30 * time.Second},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// IsPrivate reports whether what is sent to u is safe from eavesdroppers.
func IsPrivate(u *url.URL) bool {
	host := u.Hostname()
	return u.Scheme == "https" && host != "" || u.Scheme == "http" && IsLoopback(host)
}

// SafeCause returns the part of a request's error that may be logged, or nil if there is none.
// The errors of net/http quote the URL and whatever bytes they could not parse.
func SafeCause(err error) error {
	for _, cause := range []error{context.Canceled, context.DeadlineExceeded} {
		if errors.Is(err, cause) {
			return cause
		}
	}
	if cause, ok := errors.AsType[*net.OpError](err); ok {
		return cause
	}
	if cause, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return cause
	}
	return nil
}

// IsLoopback reports whether a host is this computer.
func IsLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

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
