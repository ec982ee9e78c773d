package stories_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/promisepatch/promisepatch/internal/kitchen/table"
)

func TestConnectionsInABrowser(t *testing.T) {
	skipIfShort(t, "Chromium")
	w := newWorld(t, hollowOakWith(t, "customers.csv", customersWith("1002")))
	b := w.browse(phone).asOwner()
	b.open("/connections")
	b.tap("Send a test message")
	b.see("A test message needs somewhere to go")
	b.fill("Your e-mail address", "owner@example.com")
	b.tap("Save")
	b.see("That is saved")
	b.tap("Send a test message")
	b.see("a test message was sent to owner@example.com", "#findings")
	assert.Equal(t, "A test message", w.mail.Mails()[0].Header.Get("Subject"))
	b.look("connections")

	b.open("/records/customers/" + w.search(table.Customers, "lena").Key)
	b.tap("Invite them to Telegram")
	b.see("https://t.me/kitchen_bot?start=", "#invitation")
	b.tap("This customer's personal data…")
	b.look("invitation")

	w.telegram.Block("1002")
	w.mail.FailNext(tomasMail, 550)
	w.report(noRaspberries)
	w.confirm()
	b.open("/desk")
	b.see("Call to make", "#order-B")
	b.see("The question could not be sent by e-mail: the mail server refuses their address (550).")
	b.look("desk-call")
}
