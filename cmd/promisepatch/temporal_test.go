package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/app/stack"
	"github.com/promisepatch/promisepatch/internal/app/stack/postgres"
	"github.com/promisepatch/promisepatch/internal/testkit/rig"
)

const apiKey = "an-api-key-0123456789"

// A cloud stands in front of a real Temporal as Temporal Cloud does: TLS, then a certificate or an API key, and no operator service.
type cloud struct {
	*httptest.Server
	authority, certificate, key string // files
	isManaged                   atomic.Bool
}

func newCloud(t *testing.T, temporal string) *cloud {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	ours := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}}
	certificate, err := x509.CreateCertificate(rand.Reader, ours, ours, public, private)
	require.NoError(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	require.NoError(t, err)
	ours, err = x509.ParseCertificate(certificate)
	require.NoError(t, err)

	c, proxy := new(cloud), httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: temporal})
	plain := &http.Transport{Protocols: new(http.Protocols)}
	plain.Protocols.SetUnencryptedHTTP2(true)
	proxy.Transport, proxy.ErrorHandler = plain, func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	c.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case len(r.TLS.VerifiedChains) == 0 && r.Header.Get("Authorization") != "Bearer "+apiKey:
			w.WriteHeader(http.StatusUnauthorized)
		case c.isManaged.Load() && (strings.Contains(r.URL.Path, "OperatorService") || strings.HasSuffix(r.URL.Path, "RegisterNamespace")):
			w.WriteHeader(http.StatusForbidden)
		default:
			proxy.ServeHTTP(w, r)
		}
	}))
	c.EnableHTTP2, c.TLS = true, &tls.Config{ClientAuth: tls.VerifyClientCertIfGiven, ClientCAs: x509.NewCertPool()}
	c.TLS.ClientCAs.AddCert(ours)
	c.StartTLS()
	t.Cleanup(func() { c.CloseClientConnections(); c.Close() })

	save := func(kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		require.NoError(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
		return path
	}
	c.authority, c.certificate, c.key = save("CERTIFICATE", c.Certificate().Raw), save("CERTIFICATE", certificate), save("PRIVATE KEY", key)
	return c
}

func TestRolesReachTemporalWithAnAPIKeyOrACertificateAndTellOfWorkThatWaits(t *testing.T) {
	t.Parallel()
	data := filepath.Join(t.TempDir(), "data")
	c := newCloud(t, upOn(t, data).await(`Temporal +(127\S+)`))
	database, err := postgres.RunningURL(stack.PostgresDir(data))
	require.NoError(t, err)
	database, err = postgres.Sibling(t.Context(), database, "roles")
	require.NoError(t, err)
	kitchen, err := filepath.Abs(hollowOak)
	require.NoError(t, err)

	servers := []string{"--database-url", database, "--temporal-address", c.Listener.Addr().String(), "--temporal-namespace", "bakery.a1b2c"}
	trusting := append(slices.Clip(servers), "--temporal-tls-ca", c.authority)
	withKey := append(slices.Clip(trusting), "--temporal-api-key", apiKey)
	withCertificate := append(slices.Clip(trusting), "--temporal-tls-cert", c.certificate, "--temporal-tls-key", c.key)
	migrate := func(flags []string, more ...string) []string { return slices.Concat([]string{"migrate"}, flags, more) }
	refuses(t, "certificate signed by unknown authority", migrate(servers, "--temporal-tls")...)
	refuses(t, "not elsewhere.invalid", migrate(withKey, "--temporal-tls-server-name", "elsewhere.invalid")...)
	refuses(t, "Unauthorized", migrate(trusting, "--temporal-api-key", "another")...)
	refuses(t, "needs both", migrate(trusting, "--temporal-tls-cert", c.certificate)...)
	refuses(t, "holds no certificate", migrate(servers, "--temporal-tls-ca", c.key)...)
	c.isManaged.Store(true)
	refuses(t, `there is no namespace "bakery.a1b2c"`, migrate(withKey)...)
	c.isManaged.Store(false)
	succeeds(t, migrate(withCertificate)...)
	c.isManaged.Store(true)
	succeeds(t, migrate(withKey)...)

	const token = "the-books-token-0123456789"
	book := start(t, "serve", "ordersim", "--listen", "127.0.0.1:0", "--book-database-url", strings.Replace(database, "_roles", "_roles_orders", 1), "--book-token", token)
	shared := []string{"--secret-key", strings.Repeat("5a", 32), "--public-url", "https://orders.example.com", "--book-url", book.await(`at (\S+)\.`), "--book-token", token}
	watched, working := rig.FreeAddress(t), rig.FreeAddress(t)
	gateway := start(t, slices.Concat([]string{"serve", "gateway", "--listen", "127.0.0.1:0", "--kitchen", kitchen, "--metrics-listen", watched}, shared, withKey)...)
	k := rig.Enter(t, gateway.await(`at (\S+)\.`), password, database, nil)

	metrics := func(at string) string { return send(t, http.DefaultClient, "http://"+at+"/metrics", "") }
	assert.Contains(t, metrics(watched), "promisepatch_work_wait_seconds 0\n")
	_, err = k.DB.Exec(t.Context(), `INSERT INTO cases (case_id, phase, opened_at, said_at, reported_by, reported_via, report_text)
		VALUES ('old', 'reading', now(), now() - interval '1h', 'owner', '', '')`)
	require.NoError(t, err)
	assert.Contains(t, metrics(watched), "promisepatch_work_wait_seconds 36")
	_, err = k.DB.Exec(t.Context(), "UPDATE cases SET phase = 'withdrawn'")
	require.NoError(t, err)

	worker := start(t, slices.Concat([]string{"serve", "worker", "--metrics-listen", working}, shared, withCertificate)...)
	worker.await("is running")
	plan := k.Report(rig.NoRaspberries)
	k.Approve(plan)
	k.Confirm(plan)
	k.Until("SELECT count(*) = 3 FROM case_orders WHERE case_id = $1 AND state = 'escalated'", string(plan.ID))
	k.Until("SELECT count(*) = 1 FROM receipts WHERE case_id = $1", string(plan.ID))
	for _, line := range []string{"promisepatch_ready 1\n", "promisepatch_held_orders 3\n", "promisepatch_work_wait_seconds 0\n", `promisepatch_step_seconds_count{activity="Revalidate",failed="false"} 1`} {
		assert.Contains(t, metrics(working), line)
	}
	assert.Contains(t, metrics(watched), `promisepatch_request_seconds_count{route="/api/v1/cases/:case/confirm",status="200"} 1`)

	newKey := slices.Concat([]string{"serve", "worker"}, shared, withKey, []string{"--secret-key", strings.Repeat("a5", 32)})
	refuses(t, "start once with --new-key", newKey...)
	start(t, append(newKey, "--new-key")...).await("is running")
	assert.NotContains(t, worker.interrupt()+gateway.interrupt(), apiKey)

	_, err = k.DB.Exec(t.Context(), "DROP DATABASE promisepatch_roles_orders WITH (FORCE)")
	require.NoError(t, err)
	refuses(t, "order book is gone or empty", migrate(withKey)...)
}
