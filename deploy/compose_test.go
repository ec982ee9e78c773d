//go:build deploy

package deploy

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/internal/app/stack/postgres"
	"github.com/promisepatch/promisepatch/internal/testkit/rig"
)

// A project is compose.yaml as Compose reads it, to be run as plain processes on loopback.
type project struct {
	*testing.T
	binary, folder string
	caddy          *rig.Process
	Services       map[string]service
	addresses      map[string]string // on loopback, by those in the file
}

type service struct {
	Command     []string
	Environment map[string]string
	Deploy      struct{ Replicas int }
}

func run(t *testing.T, folder string, env []string, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	var complaints strings.Builder
	command.Dir, command.Env, command.Stderr = folder, append(rig.Environ(), env...), &complaints
	out, err := command.Output()
	require.NoError(t, err, "%s %s%s", program, out, &complaints)
	return string(out)
}

func newProject(t *testing.T, settings ...string) *project {
	t.Helper()
	p := &project{T: t, folder: filepath.Join(t.TempDir(), "deploy"), addresses: map[string]string{}}
	require.NoError(t, os.Mkdir(p.folder, 0o700))
	for _, name := range []string{"setup.sh", "compose.yaml", "Caddyfile", "postgres.sql"} {
		text, err := os.ReadFile(name)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(p.folder, name), text, 0o700))
	}
	require.NoError(t, os.WriteFile(filepath.Join(p.folder, "settings.env"), []byte(strings.Join(settings, "\n")), 0o600))
	for _, address := range []string{"postgres:5432", "temporal:7233", "ordersim:8082", "mcp:8081", "gateway-1:8080", "gateway-2:8080", "caddy:8080", "caddy:80", "caddy:443"} {
		p.addresses[address] = rig.FreeAddress(t)
	}
	run(t, p.folder, nil, "sh", "setup.sh", "localhost:"+p.port("caddy:443"))
	require.NoError(t, json.Unmarshal([]byte(run(t, p.folder, nil, "docker-compose", "config", "--format", "json")), p))
	return p
}

func (p *project) port(address string) string {
	_, port, _ := net.SplitHostPort(p.addresses[address])
	return port
}

// setting returns one of a service's variables, with addresses on loopback in it.
func (p *project) setting(name, variable string) string {
	value := p.Services[name].Environment[variable]
	if strings.HasPrefix(value, ":") { // it listens there
		return cmp.Or(p.addresses[name+value], "127.0.0.1:0")
	}
	for _, inFile := range slices.Backward(slices.Sorted(maps.Keys(p.addresses))) { // :8080 before :80
		value = strings.ReplaceAll(value, inFile, p.addresses[inFile])
	}
	return value
}

func (p *project) env(name string, more ...string) (env []string) {
	for variable := range p.Services[name].Environment {
		env = append(env, fmt.Sprint(variable, "=", p.setting(name, variable)))
	}
	return append(env, more...)
}

func (p *project) start(name string, more ...string) *rig.Process {
	return rig.Start(p, p.env(name, more...), p.binary, p.Services[name].Command...)
}

// startPostgres does as its image does: passwords over TCP, and postgres.sql at first start.
func (p *project) startPostgres() {
	dir, err := os.MkdirTemp("/tmp", "deploy-") // its socket needs a short path
	require.NoError(p, err)
	p.Cleanup(func() { require.NoError(p, os.RemoveAll(dir)) })
	server, err := postgres.Start(p.Context(), dir, zap.NewNop())
	require.NoError(p, err)
	p.Cleanup(func() { require.NoError(p, server.Stop()) })

	admin, err := url.Parse(server.URL())
	require.NoError(p, err)
	admin.Path = "/postgres"
	run(p.T, p.folder, p.env("postgres"), "psql", "--no-psqlrc", admin.String(), "--command", "DROP DATABASE promisepatch", "--file", "postgres.sql")
	rules := "local all " + admin.User.Username() + " trust\nlocal all all scram-sha-256\n"
	require.NoError(p, os.WriteFile(filepath.Join(dir, "data", "pg_hba.conf"), []byte(rules), 0o600))
	run(p.T, p.folder, nil, "psql", "--no-psqlrc", admin.String(), "--command", "SELECT pg_reload_conf()")

	listener, err := net.Listen("tcp", p.addresses["postgres:5432"])
	require.NoError(p, err)
	p.Cleanup(func() { _ = listener.Close() })
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go bridge(client, filepath.Join(admin.Query().Get("host"), ".s.PGSQL.5432"))
		}
	}()
}

func bridge(client net.Conn, socket string) {
	defer client.Close()
	server, err := net.Dial("unix", socket)
	if err != nil {
		return
	}
	go func() { _, _ = io.Copy(server, client); _ = server.Close() }()
	_, _ = io.Copy(client, server)
}

// startCaddy returns a browser that trusts the authority which Caddy makes for localhost.
func (p *project) startCaddy() *http.Client {
	home, config := p.TempDir(), filepath.Join(p.folder, "Caddyfile")
	env := p.env("caddy", "XDG_DATA_HOME="+home, "XDG_CONFIG_HOME="+home, "HTTP_PORT="+p.port("caddy:80"), "INSIDE_PORT="+p.port("caddy:8080"), "BIND=127.0.0.1")
	run(p.T, home, env, "caddy", "validate", "--config", config)
	p.caddy = rig.Start(p, env, "caddy", "run", "--config", config)
	p.caddy.Await("certificate obtained successfully")
	authority, err := os.ReadFile(filepath.Join(home, "caddy", "pki", "authorities", "local", "root.crt"))
	require.NoError(p, err)
	trusted := x509.NewCertPool()
	require.True(p, trusted.AppendCertsFromPEM(authority))
	return &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}}}
}
