package email

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/textproto"
	"strings"

	"github.com/wneessen/go-mail"

	"github.com/promisepatch/promisepatch/internal/messaging"
	"github.com/promisepatch/promisepatch/internal/web/outbound"
)

var errSender = errors.New("the sender was not taken")

// explain turns an SMTP error into one that staff may read. It gives a reply's code and never its text, which may
// quote the address or the message.
func (m *Mailer) explain(err error) error {
	code, what := 0, "refuses the connection"
	if reply, ok := errors.AsType[*textproto.Error](err); ok {
		code = reply.Code
	}
	stage, isSending := errors.AsType[*mail.SendError](err)
	if isSending {
		code, what = stage.ErrorCode(), "refuses the message"
	}
	// The library has no types for some of its errors.
	says := func(words string) bool { return !isSending && code == 0 && strings.Contains(err.Error(), words) }
	switch {
	case code == 530:
		what = "wants a user name and a password, or TLS"
	case code == 534 || code == 535:
		what = "refuses the user name or the password, and may need an app password"
	case errors.Is(err, errSender) || isSending && stage.Reason == mail.ErrSMTPMailFrom:
		what = "takes no mail from " + m.from.Address
	case isSending && stage.Reason == mail.ErrSMTPRcptTo:
		what = "refuses their address"
	}

	certificate, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, isPlain := errors.AsType[tls.RecordHeaderError](err)
	switch cause := outbound.SafeCause(err); {
	case code >= 500:
		return messaging.Refusal("the mail server %s (%d)", what, code)
	case code >= 400:
		return fmt.Errorf("the mail server says to try again later (%d)", code)
	case isUntrusted:
		return messaging.Refusal("the mail server's certificate cannot be trusted: %v", certificate.Err)
	case isPlain:
		return messaging.Refusal("the mail server does not begin with TLS on this port; try smtp:// in place of smtps://")
	case says("does not support STARTTLS"):
		return messaging.Refusal("the mail server offers no TLS, which is required except on this computer")
	case says("does not support SMTP AUTH"), errors.Is(err, mail.ErrNoSupportedAuthDiscovered):
		return messaging.Refusal("the mail server offers no way to sign in; leave out the user name, or try another port")
	case cause != nil && m.server.Scheme == "smtp" && m.server.Port() == "465":
		return fmt.Errorf("no answer from the mail server, whose port usually needs smtps://: %w", cause)
	case cause != nil:
		return fmt.Errorf("no answer from the mail server: %w", cause)
	}
	return errors.New("the mail server broke off, or does not speak SMTP")
}
