// Package email sends messages over SMTP.
package email

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

	"github.com/promisepatch/promisepatch/internal/messaging"
	"github.com/promisepatch/promisepatch/internal/web/outbound"
)

const (
	timeout        = 30 * time.Second
	maxConnections = 3 // providers refuse more connections than a few
)

// A Mailer is a [messaging.Channel].
type Mailer struct {
	server          *url.URL // with its port
	from            *netmail.Address
	tls             *tls.Config
	connect         func(ctx context.Context, network, address string) (net.Conn, error)
	connectionSlots chan struct{}
}

var _ messaging.Channel = (*Mailer)(nil)

// New returns a Mailer for a server at smtp:// or smtps://[user:password@]host[:port]. It makes no
// connection, so the kitchen can start while the server is down.
func New(serverURL, from string) (*Mailer, error) {
	u, err := url.Parse(serverURL)
	if err != nil || u.Scheme != "smtp" && u.Scheme != "smtps" || u.Hostname() == "" || strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != "" {
		return nil, errors.New("the SMTP URL must look like smtps://user:password@smtp.example.com:465, with any of / ? # % in the password written as %2F %3F %23 %25")
	}
	port := cmp.Or(u.Port(), map[string]string{"smtp": "587", "smtps": "465"}[u.Scheme])
	if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 {
		return nil, errors.New("the port of the SMTP URL must be from 1 to 65535")
	}
	u.Host = net.JoinHostPort(u.Hostname(), port)
	sender, err := netmail.ParseAddress(from)
	if err != nil {
		return nil, errors.New("the address that mail is from must look like orders@example.com, or Hollow Oak <orders@example.com>")
	}
	return &Mailer{
		server: u, from: sender, tls: &tls.Config{ServerName: u.Hostname(), MinVersion: tls.VersionTLS12},
		connect: new(net.Dialer).DialContext, connectionSlots: make(chan struct{}, maxConnections),
	}, nil
}

// Kind implements [messaging.Channel].
func (*Mailer) Kind() messaging.Kind { return messaging.Email }

// IsRemote implements [messaging.Channel].
func (m *Mailer) IsRemote() bool { return !outbound.IsLoopback(m.server.Hostname()) }

// Send implements [messaging.Channel].
func (m *Mailer) Send(ctx context.Context, message messaging.Message) error {
	letter, err := m.compose(message)
	if err != nil {
		return err
	}
	return m.withSession(ctx, func(client *mail.Client, session *smtp.Client) error {
		if err := client.SendWithSMTPClient(session, letter); !letter.IsDelivered() {
			return cmp.Or(letter.SendError(), err)
		}
		return nil // it was delivered, even if closing the session failed
	})
}

// Probe implements [messaging.Channel].
func (m *Mailer) Probe(ctx context.Context) (string, error) {
	return fmt.Sprintf("%s takes mail from %s", m.server.Host, m.from.Address), m.withSession(ctx, func(_ *mail.Client, session *smtp.Client) error {
		if err := session.Mail("<" + m.from.Address + ">"); err != nil {
			return errors.Join(errSender, err)
		}
		return nil
	})
}

// withSession runs one session. The library's context only covers dialling, so the connection is ours to close.
func (m *Mailer) withSession(ctx context.Context, use func(*mail.Client, *smtp.Client) error) error {
	select {
	case m.connectionSlots <- struct{}{}:
		defer func() { <-m.connectionSlots }()
	case <-ctx.Done():
		return fmt.Errorf("waiting for a turn at the mail server: %w", ctx.Err())
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	client, err := mail.NewClient(m.server.Hostname(), append(m.options(), mail.WithDialContextFunc(func(context.Context, string, string) (net.Conn, error) {
		return m.dial(ctx)
	}))...)
	if err != nil {
		return messaging.Refusal("the mail settings cannot be used")
	}
	session, err := client.DialToSMTPClientWithContext(ctx)
	if err == nil {
		err = use(client, session)
		_ = session.Quit() // the outcome is already known
	}
	if err != nil {
		return m.explain(cmp.Or(ctx.Err(), err))
	}
	return nil
}

func (m *Mailer) options() []mail.Option {
	options := []mail.Option{mail.WithTimeout(timeout), mail.WithTLSConfig(m.tls), mail.WithHELO(m.domain()), mail.WithTLSPolicy(mail.NoTLS)}
	if m.server.Scheme == "smtp" && m.IsRemote() {
		options = append(options, mail.WithTLSPolicy(mail.TLSMandatory))
	}
	if user := m.server.User; user != nil {
		password, _ := user.Password()
		options = append(options, mail.WithUsername(user.Username()), mail.WithPassword(password), mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlain, mail.SMTPAuthLogin))
	}
	return options
}

func (m *Mailer) dial(ctx context.Context) (net.Conn, error) {
	conn, err := m.connect(ctx, "tcp", m.server.Host)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	if m.server.Scheme == "smtp" {
		return conn, nil
	}
	secure := tls.Client(conn, m.tls)
	return secure, secure.HandshakeContext(ctx)
}

func (m *Mailer) domain() string {
	return m.from.Address[strings.LastIndexByte(m.from.Address, '@')+1:]
}
