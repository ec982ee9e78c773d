package storm

import (
	"net/http"
	"strconv"
	"sync"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/require"
)

const webhookSecret = "whsec_dGhlLXN0b3Jtcy13ZWJob29rLWtleS0wMTIzNDU2Nzg5"

// Notices are the shop's webhooks. None is tried again.
type notices struct {
	*site
	dice   *dice
	signer *webhooks.Webhook

	mu           sync.Mutex
	made, newest int // newest is of those that have arrived
}

func newNotices(w *site) *notices {
	signer, err := webhooks.NewWebhook(webhookSecret)
	require.NoError(w.t, err)
	return &notices{site: w, dice: w.dice("notices"), signer: signer}
}

var noticeOdds = []odds{{noticeDropped, 20}, {noticeRepeated, 20}, {noticeReordered, 20}}

func (n *notices) announce(id orderID) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.made++
	number, delay := n.made, n.dice.between(time.Second, 8*time.Second)
	switch n.draw(n.dice, noticeOdds) {
	case noticeDropped:
		n.count(noticeDropped)
	case noticeRepeated:
		n.later(0, func() {
			if n.send(number, id) && pause(n.ctx, delay) && n.send(number, id) {
				n.count(noticeRepeated)
			}
		})
	case noticeReordered:
		n.later(delay, func() {
			if n.send(number, id) && n.isOvertaken(number) {
				n.count(noticeReordered)
			}
		})
	default:
		n.later(0, func() { n.send(number, id) })
	}
}

func (n *notices) send(number int, id orderID) (hasArrived bool) {
	body, name, now := jsonOf(map[string]orderID{"order": id}), "notice-"+strconv.Itoa(number), time.Now()
	signature, err := n.signer.Sign(name, now, body)
	if err != nil {
		n.t.Error(err)
	}
	answer, _ := n.api.try(request{path: "/hooks/orders", body: body, header: http.Header{
		webhooks.HeaderWebhookID: {name}, webhooks.HeaderWebhookTimestamp: {strconv.FormatInt(now.Unix(), 10)}, webhooks.HeaderWebhookSignature: {signature},
	}})
	n.mu.Lock()
	defer n.mu.Unlock()
	if answer.isOK() {
		n.newest = max(n.newest, number)
	}
	return answer.isOK()
}

func (n *notices) isOvertaken(number int) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.newest > number
}
