package postgres

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

const (
	port       = "5432" // only a part of the socket's name
	socketName = ".s.PGSQL." + port

	longestSocketPath = 103 // on macOS; Linux allows four bytes more
)

// socket is where PostgreSQL listens: in a folder that only its account and root can enter.
type socket struct {
	dir       string
	temporary bool
}

// newSocket prefers the cluster's own folder, which keeps the URL the same
// from one run to the next.
func newSocket(clusterDir string, owner account) (socket, error) {
	// Clients read a comma as the end of one host in a list.
	if len(filepath.Join(clusterDir, socketName)) <= longestSocketPath && !strings.Contains(clusterDir, ",") {
		return socket{dir: clusterDir}, nil
	}
	// Not TMPDIR, which may be just as long, or closed to the account.
	dir, err := os.MkdirTemp("/tmp", "promisepatch-socket-")
	if err != nil {
		return socket{}, err
	}
	if err := owner.own(dir); err != nil {
		return socket{}, errors.Join(err, os.Remove(dir))
	}
	return socket{dir: dir, temporary: true}, nil
}

// serverDir is the folder as PostgreSQL sees it from within its data.
func (s socket) serverDir() string {
	if s.temporary {
		return s.dir
	}
	return ".."
}

func (s socket) url(database string) string {
	query := url.Values{"host": {s.dir}, "port": {port}, "sslmode": {"disable"}}
	u := url.URL{
		Scheme: "postgres",
		User:   url.User(superuser),
		Path:   "/" + database,
		// PostgreSQL's own tools do not read + as a space.
		RawQuery: strings.ReplaceAll(query.Encode(), "+", "%20"),
	}
	return u.String()
}

func (s socket) remove() error {
	if !s.temporary {
		return nil
	}
	return os.RemoveAll(s.dir)
}
