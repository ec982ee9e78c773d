package stories_test

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// A wire is a poor connection between a browser and the product.
type wire struct {
	url            string
	server         *httptest.Server
	isCut, isLossy atomic.Bool
}

func newWire(t *testing.T, to string) *wire {
	t.Helper()
	product, err := url.Parse(to)
	require.NoError(t, err)
	l, proxy := &wire{}, httputil.NewSingleHostReverseProxy(product)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	l.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case l.isCut.Load():
			panic(http.ErrAbortHandler)
		case l.isLossy.Load() && r.Method == http.MethodPost:
			proxy.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(func() { l.cut(true); l.server.Close() })
	l.url = l.server.URL
	return l
}

func (l *wire) cut(isCut bool) {
	l.isCut.Store(isCut)
	if isCut {
		l.server.CloseClientConnections()
	}
}

// loseAnswers lets a form through to the product, and not its answer back.
func (l *wire) loseAnswers(isLossy bool) { l.isLossy.Store(isLossy) }
