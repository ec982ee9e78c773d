package storm

import (
	"net/http"
	"net/url"
	"strconv"
	"time"
)

var manners = []odds{
	{answeredEarly, 12}, {answeredLate, 7}, {answeredTwice, 10}, {answeredOnTheDot, 12}, {saidNo, 7}, {changedMind, 10}, {mumbled, 6}, {stayedSilent, 5},
}

// behave is a customer who has just been sent a question. The bot has not answered the sender yet.
func (w *site) behave(question message) {
	d := w.dice("customer " + strconv.Itoa(question.Chat))
	say := func(words string) { w.answer(question.Link, words) }
	manner, soon := w.draw(d, manners), d.between(0, 5*time.Second)
	switch manner {
	case answeredEarly:
		answered := make(chan struct{})
		w.later(0, func() { say("YES"); close(answered) })
		select {
		case <-answered:
		case <-time.After(2 * time.Second):
			return // the gateway is down, so it will not be early after all
		}
	case answeredLate:
		w.later(w.kitchen.AnswerWindow+soon, func() { say("YES") })
	case answeredTwice:
		w.later(soon, func() { say("YES") })
		w.later(soon, func() { say("YES") })
	case answeredOnTheDot:
		deadline, isKnown := w.journal.deadline(question.Chat, w.kitchen)
		w.later(time.Until(deadline)+d.between(-60*time.Millisecond, 30*time.Millisecond), func() { say("YES") })
		if !isKnown {
			return
		}
	case saidNo:
		w.later(soon, func() { say("NO") })
	case changedMind:
		words := oneOf(d, []string{"YES", "NO"}, []string{"NO", "YES"})
		w.later(soon, func() { say(words[0]); pause(w.ctx, oneOf(d, 0, soon)); say(words[1]) })
	case mumbled:
		w.later(soon/2, func() { say("yes I suppose"); pause(w.ctx, soon); say(oneOf(d, "YES", "YES", "go on then")) })
	case stayedSilent:
	default:
		w.later(soon, func() { say("YES") })
		return
	}
	w.count(manner)
}

// answer presses the button until the page takes it.
func (w *site) answer(link, words string) {
	var i int
	w.journal.write(func(r *record) {
		i, r.Answers = len(r.Answers), append(r.Answers, answer{Link: link, Words: words, Sent: time.Now()})
	})
	form := request{path: link, header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}, body: []byte(url.Values{"answer": {words}}.Encode())}
	if page, _ := w.api.insist(form); page.isOK() {
		w.journal.write(func(r *record) { r.Answers[i].Acknowledged = time.Now() })
	}
}
