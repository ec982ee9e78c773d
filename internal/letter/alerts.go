package letter

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/channel"
	"github.com/promisepatch/promisepatch/internal/words"
)

// A Case is as much of one as an owner is told. It names no customer.
type Case struct {
	Catalog   engine.Catalog
	Facts     []engine.Fact
	PublicURL string
}

// PlanWaiting says that a plan for some orders has to be approved by a time.
func (c Case) PlanWaiting(id engine.CaseID, orders int, by time.Time) channel.Letter {
	return c.letter("A plan is waiting for approval", "Open the plan", "/cases/"+string(id),
		fmt.Sprintf("A plan for %s is waiting for approval until %s. After that, it all comes to your desk.", inOrders(orders), Question{Settings: c.Catalog.Settings}.when(by)))
}

// OrdersHeld says that orders need the owner, and of how many in the case a write is uncertain.
func (c Case) OrdersHeld(orders, uncertain int) channel.Letter {
	verb := map[bool]string{true: "needs", false: "need"}[orders == 1]
	subject := fmt.Sprintf("%s %s you", inOrders(orders), verb)
	news := subject + "."
	if uncertain > 0 {
		news += fmt.Sprintf(" For %s, it is uncertain whether the change reached the order system.", inOrders(uncertain))
	}
	return c.letter(subject, "Open your desk", "/desk", news+" Any more from this case will come to your desk without another message.")
}

func inOrders(n int) string {
	if n == 1 {
		return "1 order"
	}
	return fmt.Sprintf("%d orders", n)
}

func (c Case) letter(subject, button, path, news string) channel.Letter {
	name, say := cmp.Or(c.Catalog.Settings.Name, "PromisePatch"), words.Of(c.Catalog)
	paragraphs := []string{name + ": " + news}
	for _, fact := range c.Facts[:min(len(c.Facts), 3)] {
		paragraphs = append(paragraphs, say.Fact(fact))
	}
	text := strings.Join(paragraphs, "\n\n")
	return channel.Letter{Unlinked: text, Message: channel.Message{
		Sender: name, Subject: subject, Button: button, Text: text + "\n" + strings.TrimRight(c.PublicURL, "/") + path,
	}}
}
