package stories_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/internal/cases/view"
	"github.com/promisepatch/promisepatch/internal/kitchen/edit/records"
	"github.com/promisepatch/promisepatch/internal/kitchen/table"
	"github.com/promisepatch/promisepatch/internal/messaging/contacts"
)

// invite returns what pressing Start on a new invitation sends.
func (w *world) invite(guest string) string {
	w.Helper()
	link := decode[contacts.Invitation](w, w.post(w.owner, "/invitations", guest)).Link
	require.Regexp(w, `^https://t\.me/kitchen_bot\?start=\w{1,64}$`, link)
	return "/start " + link[strings.IndexByte(link, '=')+1:]
}

func (w *world) chat(id int64) (texts []string) {
	for _, m := range w.telegram.Messages() {
		if m.To == fmt.Sprint(id) {
			texts = append(texts, m.Text)
		}
	}
	return texts
}

// say types to the bot, and returns its answer.
func (w *world) say(chat int64, text string) string {
	w.Helper()
	before := len(w.chat(chat))
	w.telegram.Type(chat, text)
	w.until(fmt.Sprint(before+1), func() string { return fmt.Sprint(len(w.chat(chat))) })
	return w.chat(chat)[before]
}

func TestJoiningTypingAndLeaving(t *testing.T) {
	const tomas, stranger, owner = 77, 78, 79
	w := newWorld(t, hollowOakWith(t, "customers.csv", customersWith("")))
	guest := `{"customer": "` + w.search(table.Customers, "tomas").Key + `"}`
	replaced, start := w.invite(guest), w.invite(guest)
	assert.Contains(t, w.say(stranger, replaced), "has been used or has run out")
	assert.Contains(t, w.say(tomas, start), "You have joined")
	assert.Contains(t, w.say(stranger, start), "has been used or has run out")
	assert.Equal(t, "77", w.search(table.Customers, "tomas").Fields["telegram"])

	expired := w.invite("{}")
	w.sql("UPDATE invitations SET expires_at = now()")
	assert.Contains(t, w.say(stranger, expired), "has been used or has run out")
	assert.Contains(t, w.say(owner, w.invite("{}")), "when orders need you")
	assert.Equal(t, "customer_missing", w.post(w.hire("Wil", "worker"), "/invitations", "{}").refusal())

	w.report(noRaspberries)
	w.until("2", func() string { return fmt.Sprint(len(w.chat(owner))) })
	w.confirm()
	w.delivery("B", "question; telegram sent")
	link := linkPattern.FindString(w.chat(tomas)[1])

	pointer := w.say(tomas, "YES")
	assert.Contains(t, pointer, "order B is still waiting")
	assert.True(t, strings.HasSuffix(pointer, link))
	assert.NotContains(t, w.say(stranger, "YES"), "http")
	b := get[view.Evidence](w, w.inCase("B"))
	assert.Equal(t, []string{"waiting", "YES"}, []string{string(b.State), b.Asides[0].Words})
	assert.Empty(t, b.Replies)

	// A chat that staff have taken off the record is a stranger's, and one that joins later is the customer's.
	w.change(table.Customers, w.search(table.Customers, "tomas"), func(c *records.Record) { c.Fields["telegram"] = "" })
	assert.NotContains(t, w.say(tomas, "wrong person"), "http")
	w.say(stranger, w.invite(guest))
	assert.True(t, strings.HasSuffix(w.say(stranger, "yes"), link))

	assert.Contains(t, w.say(stranger, "/stop"), "will not write to this chat again")
	assert.Empty(t, w.search(table.Customers, "tomas").Fields["telegram"])
	w.submit(link, url.Values{"answer": {"maybe"}})
	w.delivery("B", "prompt; email sent")
	w.until("true", func() string {
		return fmt.Sprint(strings.Contains(strings.Join(w.chat(owner), "\n"), "2 orders need you"))
	})
	w.telegram.Type(owner, "/stop")
	w.until("true", func() string {
		return fmt.Sprint(strings.Contains(strings.Join(w.chat(owner), "\n"), "will not write to this chat again"))
	})
	assert.Empty(t, read[contacts.Own](w, "/connections/own").Telegram)
}
