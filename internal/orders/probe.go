package orders

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
)

// Probe implements [System]. Whether the token may write cannot be told without writing.
func (c *Client) Probe(ctx context.Context) (found string, err error) {
	page, next, err := c.page(ctx, nil)
	if err != nil {
		return "", Diagnose(err, "an order system that serves PromisePatch's protocol", "the token")
	}
	page = slices.DeleteFunc(page, func(o engine.Order) bool { return o.State != engine.Open })
	if len(page) > 0 {
		switch _, err := c.get(ctx, page[0].ID); {
		case errors.Is(err, errNoETag):
			return "", errors.New("it lists orders, but gives one without a strong ETag, so nothing could be changed safely; a proxy may be dropping that header")
		case err != nil:
			return "", fmt.Errorf("it lists orders, but one of them cannot be read by itself: %w", err)
		case !slices.ContainsFunc(page, hasDue):
			return "", errors.New(`no open order has a "due" such as 2027-03-04T18:30:00Z, so each would go to the owner`)
		}
	}
	return "The order system lists " + DescribeOpenOrders(page, next != "") + ".", nil
}

func hasDue(o engine.Order) bool { return !o.Due.IsZero() }

// DescribeOpenOrders counts the open orders that a probe saw, of which there may be more.
func DescribeOpenOrders(open []engine.Order, hasMore bool) string {
	dated := len(open) - len(slices.DeleteFunc(slices.Clone(open), hasDue))
	switch {
	case hasMore:
		return fmt.Sprintf("open orders, %d of the first %d with a due time", dated, len(open))
	case len(open) == 0:
		return "no open order"
	case len(open) == 1:
		return fmt.Sprintf("1 open order, %d with a due time", dated)
	}
	return fmt.Sprintf("%d open orders, %d with a due time", len(open), dated)
}

// Diagnose puts a probe's failure in an owner's words. It is told what was expected at the address,
// and what it was shown there. An error of which it knows no more is returned as it is.
func Diagnose(err error, expected, credentials string) error {
	status, _ := errors.AsType[Status](err)
	switch {
	case status == http.StatusUnauthorized:
		return fmt.Errorf("it does not accept %s; check for a slip in copying, or make a new one", credentials)
	case status == http.StatusForbidden:
		return fmt.Errorf("it does not let %s read orders, or a firewall in front of it keeps PromisePatch out", credentials)
	case status == http.StatusTooManyRequests:
		return errors.New("it is taking too many requests just now; try again in a minute")
	case status/100 == 3:
		return errors.New("it sends requests on to another address, which is never followed; give that address instead")
	case status/100 == 5:
		return fmt.Errorf("it is there but not working: %w", status)
	case status != 0, errors.Is(err, ErrForeign):
		return fmt.Errorf("something answers at that address, but it is not %s; check the address", expected)
	case errors.Is(err, errBrokeOff):
		return errors.New("its answer broke off or was not HTTP; check the port, and whether the address starts with https://")
	case errors.Is(err, context.DeadlineExceeded):
		return errors.New("it did not answer in time; it may be down, or behind a firewall")
	}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("its certificate %s", describeCertificateError(certificate))
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New("no server of that name can be found; check the address")
	}
	if _, ok := errors.AsType[*net.OpError](err); ok {
		return errors.New("nothing answers at that address; check it, and that the order system is running")
	}
	return err
}

func describeCertificateError(certificate error) string {
	if _, ok := errors.AsType[x509.HostnameError](certificate); ok {
		return "is for another name; check the address"
	}
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](certificate); ok && invalid.Reason == x509.Expired {
		return "has expired, or this computer's clock is wrong"
	}
	return "is not from an authority that this computer trusts"
}
