package storm

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"time"

	"github.com/stretchr/testify/assert"
)

// A client reaches a site's gateway, whichever process that is by now.
type client struct {
	site *site
	http *http.Client
}

func newClient(w *site) client {
	transport := &http.Transport{DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
		address, isUp := w.gateway.address()
		if !isUp {
			return nil, net.ErrClosed
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}}
	w.t.Cleanup(transport.CloseIdleConnections)
	jar, _ := cookiejar.New(nil) // it has no way to fail
	return client{w, &http.Client{Transport: transport, Jar: jar, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}}
}

// A request is a POST if it has a body.
type request struct {
	path   string
	header http.Header
	body   []byte
}

type response struct {
	status int
	body   []byte
}

func (r response) isOK() bool { return r.status > 0 && r.status < http.StatusBadRequest }

// try reports whether the answer is definite. If it is not, the request may have taken effect or not.
func (c client) try(r request) (_ response, isDefinite bool) {
	req, err := http.NewRequestWithContext(c.site.ctx, either(r.body == nil, http.MethodGet, http.MethodPost), publicURL+r.path, bytes.NewReader(r.body))
	if err != nil {
		c.site.t.Error(err)
		return response{}, false
	}
	if r.header != nil {
		req.Header = r.header.Clone()
	}
	answer, err := c.http.Do(req)
	if err != nil {
		return response{}, false
	}
	defer answer.Body.Close()
	body, err := io.ReadAll(answer.Body)
	return response{answer.StatusCode, body}, err == nil && answer.StatusCode < http.StatusInternalServerError && answer.StatusCode != http.StatusTooManyRequests
}

// insist does as people are told to, and sends a request again until its answer is definite.
func (c client) insist(r request) (_ response, isDefinite bool) {
	for began := time.Now(); ; {
		if answer, isDefinite := c.try(r); isDefinite {
			return answer, true
		} else if !pause(c.site.ctx, 400*time.Millisecond) {
			return response{}, false
		} else if time.Since(began) > patience {
			c.site.t.Errorf("%s was never answered; the last try got %d %s", r.path, answer.status, answer.body)
			return response{}, false
		}
	}
}

// call insists on a request to the API, and reports whether it was granted.
func call[Out any](c client, r request) (out Out, granted bool) {
	r.path = "/api/v1" + r.path
	answer, _ := c.insist(r)
	return out, answer.isOK() && assert.NoError(c.site.t, json.Unmarshal(answer.body, &out))
}

func jsonOf[T any](value T) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // the storm has no type that could fail
	}
	return text
}
