package email

import (
	"cmp"
	_ "embed"
	"html/template"
	netmail "net/mail"
	"strings"
	"unicode"

	"github.com/wneessen/go-mail"

	"github.com/promisepatch/promisepatch/internal/messaging"
)

var (
	//go:embed letter.html
	layoutText string
	layout     = template.Must(template.New("").Parse(layoutText))
)

// A page is a message as its HTML part has it.
type page struct {
	messaging.Message
	Paragraphs [][]string // of lines
	Link       string
}

func pageOf(m messaging.Message) page {
	p, text := page{Message: m}, m.Text
	if end := strings.LastIndexByte(text, '\n'); m.Button != "" && end >= 0 {
		text, p.Link = text[:end], text[end+1:]
	}
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		p.Paragraphs = append(p.Paragraphs, strings.Split(paragraph, "\n"))
	}
	return p
}

func (m *Mailer) compose(message messaging.Message) (*mail.Msg, error) {
	to, err := netmail.ParseAddress(message.To)
	if err != nil {
		return nil, messaging.Refusal("what is recorded is not one e-mail address")
	}
	letter := mail.NewMsg(mail.WithNoDefaultUserAgent())
	letter.FromMailAddress(&netmail.Address{Name: cmp.Or(m.from.Name, oneLine(message.Sender)), Address: m.from.Address})
	letter.ToMailAddress(&netmail.Address{Address: to.Address})
	letter.Subject(oneLine(message.Subject))
	if message.ID != "" { // with which a mailbox can tell a second try from a second message
		letter.SetMessageIDWithValue(message.ID + "@" + m.domain())
	}
	letter.SetGenHeader("Auto-Submitted", "auto-generated") // so that no automatic reply comes back
	letter.SetBodyString(mail.TypeTextPlain, message.Text)
	return letter, letter.AddAlternativeHTMLTemplate(layout, pageOf(message))
}

// oneLine keeps a name or an order's id from beginning a header of its own.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}
