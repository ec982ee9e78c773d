package storm

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// A trap is told that its process has reached a boundary, and reports whether it was killed there.
type trap func(boundary) (killed bool)

const postgresSocket = ".s.PGSQL.5432"

// tapPostgres returns a URL for the same database, on which each commit is two boundaries.
func tapPostgres(t *testing.T, databaseURL, dir string, reach trap) string {
	t.Helper()
	u, err := url.Parse(databaseURL)
	require.NoError(t, err)
	require.NoError(t, os.Mkdir(dir, 0o700))
	listener, err := net.Listen("unix", filepath.Join(dir, postgresSocket))
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })

	query := u.Query()
	upstream := filepath.Join(query.Get("host"), postgresSocket)
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go (&postgresTap{reach: reach}).pass(client, upstream)
		}
	}()
	query.Set("host", dir)
	u.RawQuery = query.Encode()
	return u.String()
}

type postgresTap struct {
	reach      trap
	client     io.Writer
	committing atomic.Pointer[boundary]
}

func (p *postgresTap) pass(client net.Conn, upstream string) {
	defer client.Close()
	server, err := net.Dial("unix", upstream)
	if err != nil {
		return
	}
	defer server.Close()
	p.client = client
	go func() {
		defer client.Close()
		_, _ = io.Copy(p, server)
	}()
	_ = p.passRequests(bufio.NewReader(client), bufio.NewWriter(server)) // it ends when either side does
}

// Write passes on what the server says, unless that is news of a commit which the client is not to hear.
func (p *postgresTap) Write(answer []byte) (int, error) {
	if after := p.committing.Swap(nil); after != nil && p.reach(*after) {
		return 0, net.ErrClosed
	}
	return p.client.Write(answer)
}

// A transaction goes by the name that sqlc gave its first write.
var (
	namedWrite = regexp.MustCompile(`(?s)^[^-]*-- name: (\w+) .*?\b(INSERT|UPDATE|DELETE)\b`)
	onlyLocks  = regexp.MustCompile(`^TakeTurn`)
)

func (p *postgresTap) passRequests(client *bufio.Reader, server *bufio.Writer) error {
	var name string
	for typeSize := 0; ; typeSize = 1 { // the first message has no type
		head, err := client.Peek(typeSize + 4)
		if err != nil {
			return err
		}
		message := make([]byte, typeSize+int(binary.BigEndian.Uint32(head[typeSize:])))
		if _, err := io.ReadFull(client, message); err != nil {
			return err
		}
		const parse, query = 'P', 'Q'
		switch kind, text := message[0], message[typeSize+4:]; {
		case kind == parse && name == "":
			if found := namedWrite.FindSubmatch(text); found != nil && !onlyLocks.Match(found[1]) {
				name = string(found[1])
			}
		case kind == query && bytes.HasPrefix(text, []byte("begin")):
			name = ""
		case kind == query && bytes.HasPrefix(text, []byte("commit")) && name != "":
			if p.reach(boundary("before the commit of " + name)) {
				return net.ErrClosed
			}
			p.committing.Store(new(boundary("after the commit of " + name)))
		}
		_, err = server.Write(message)
		if err == nil && client.Buffered() == 0 {
			err = server.Flush()
		}
		if err != nil {
			return err
		}
	}
}
