package email

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"mime"
	"net"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/messaging"
	"github.com/promisepatch/promisepatch/internal/messaging/channeltest"
	"github.com/promisepatch/promisepatch/internal/messaging/email/emailtest"
)

const from = "orders@kitchen.example"

var hello = messaging.Message{To: "private@example.com", Text: "private words"}

func mailerAt(t *testing.T, serverURL string) *Mailer {
	t.Helper()
	m, err := New(serverURL, from)
	require.NoError(t, err)
	return m
}

func TestMailerConforms(t *testing.T) {
	channeltest.Run(t, func(t *testing.T) channeltest.Line {
		server := emailtest.New(t, func() {})
		return channeltest.Line{
			Channel: mailerAt(t, server.URL), To: func(n int) string { return fmt.Sprintf("customer%d@example.com", n) },
			Received: func() (all []messaging.Message) {
				for _, m := range server.Mails() {
					all = append(all, messaging.Message{To: m.To, Text: m.Text})
				}
				return all
			},
		}
	})
}

func TestWordsStayTextInHeadersAndHTML(t *testing.T) {
	server := emailtest.New(t, func() {})
	m := messaging.Message{
		To: "Zoë <zoe@example.com>", ID: "question.1", Sender: "O\"Brien\r\nBcc: x@example.com", Subject: "Order 1\r\nBcc: y@example.com 🍓",
		Text: "<b>Tart</b>\n.\nhttps://elsewhere.example\n\nAnswer:\nhttps://kitchen.example/c/abc", Button: "Answer",
	}
	for range 2 {
		require.NoError(t, mailerAt(t, server.URL).Send(t.Context(), m))
	}
	for _, got := range server.Mails() {
		subject, err := new(mime.WordDecoder).DecodeHeader(got.Header.Get("Subject"))
		require.NoError(t, err)
		sender, err := got.Header.AddressList("From")
		require.NoError(t, err)
		assert.Equal(t, []string{"zoe@example.com", "Order 1 Bcc: y@example.com 🍓", `O"Brien Bcc: x@example.com`, "", "<question.1@kitchen.example>", m.Text},
			[]string{got.To, subject, sender[0].Name, got.Header.Get("Bcc"), got.Header.Get("Message-ID"), got.Text})
		assert.Contains(t, got.HTML, "&lt;b&gt;Tart&lt;/b&gt;")
		assert.Contains(t, got.HTML, `<a href="https://kitchen.example/c/abc"`)
		assert.Equal(t, 1, strings.Count(got.HTML, "<a "), "only our own link is one")
	}
}

func TestEachFailureSaysWhatIsWrongAndWhetherItWillPass(t *testing.T) {
	server := emailtest.New(t, func() {})
	server.FailNext("gone@example.com", 550)
	server.FailNext("full@example.com", 452)
	closed := emailtest.New(t, func() {}, func(_ *smtp.Server, l net.Listener) net.Listener { require.NoError(t, l.Close()); return l })
	for _, c := range []struct {
		url, to, says string
		isFinal       bool
	}{
		{server.URL, "gone@example.com", "refuses their address (550)", true},
		{server.URL, "full@example.com", "try again later (452)", false},
		{server.URL, "a@example.com, b@example.com", "not one e-mail address", true},
		{strings.Replace(server.URL, emailtest.Password, "private", 1), hello.To, "refuses the user name or the password", true},
		{strings.Replace(server.URL, "kitchen:"+emailtest.Password+"@", "", 1), hello.To, "wants a user name and a password", true},
		{strings.Replace(server.URL, "smtp:", "smtps:", 1), hello.To, "try smtp:// in place of smtps://", true},
		{closed.URL, hello.To, "connection refused", false},
	} {
		err := mailerAt(t, c.url).Send(t.Context(), messaging.Message{To: c.to, Text: hello.Text})
		require.ErrorContains(t, err, c.says)
		assert.Equal(t, c.isFinal, errors.Is(err, messaging.ErrUnreachable), c.says)
		assert.NotRegexp(t, "private|example.com|"+emailtest.Password, err.Error())
	}

	server.FailNext(from, 553)
	_, err := mailerAt(t, server.URL).Probe(t.Context())
	require.ErrorContains(t, err, "takes no mail from "+from)
	found, err := mailerAt(t, server.URL).Probe(t.Context())
	require.NoError(t, err)
	assert.Contains(t, found, "takes mail from "+from)
	assert.Empty(t, server.Mails())
}

func TestAnotherComputerIsOnlyReachedOverTLS(t *testing.T) {
	https := httptest.NewTLSServer(nil) // for its certificate, which is example.com's
	https.Close()
	trusted := x509.NewCertPool()
	trusted.AddCert(https.Certificate())
	secure := &tls.Config{Certificates: https.TLS.Certificates}
	plain := emailtest.New(t, func() {})
	starts := emailtest.New(t, func() {}, func(s *smtp.Server, l net.Listener) net.Listener {
		s.TLSConfig, s.AllowInsecureAuth = secure, false
		return l
	})
	implicit := emailtest.New(t, func() {}, func(_ *smtp.Server, l net.Listener) net.Listener { return tls.NewListener(l, secure) })

	send := func(scheme string, server *emailtest.Server, roots *x509.CertPool) error {
		u, err := url.Parse(server.URL)
		require.NoError(t, err)
		m := mailerAt(t, scheme+"://"+u.User.String()+"@example.com")
		m.tls.RootCAs = roots
		m.connect = func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, u.Host)
		}
		assert.True(t, m.IsRemote())
		return m.Send(t.Context(), hello)
	}
	require.NoError(t, send("smtp", starts, trusted))
	require.NoError(t, send("smtps", implicit, trusted))
	require.ErrorContains(t, send("smtp", plain, trusted), "offers no TLS")
	require.ErrorContains(t, send("smtp", starts, x509.NewCertPool()), "certificate cannot be trusted")
	require.ErrorContains(t, send("smtps", implicit, x509.NewCertPool()), "certificate cannot be trusted")
	assert.Equal(t, []int{0, 1, 1}, []int{len(plain.Mails()), len(starts.Mails()), len(implicit.Mails())})
}

func TestBadSettingsAreRefusedWithoutBeingQuoted(t *testing.T) {
	for _, settings := range [][2]string{
		{"private.example:25", from}, {"smtp://me:pri/vate@mail.example", from}, {"smtp://private.example:99999", from}, {"smtp://mail.example", "private"},
	} {
		_, err := New(settings[0], settings[1])
		require.Error(t, err)
		assert.NotContains(t, err.Error(), "vate")
	}
}
