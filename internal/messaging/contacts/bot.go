package contacts

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/messaging"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/text/letter"
)

// Listen answers what is typed to the bot, until ctx ends. Telegram forgets an update only when a later
// one is asked for, which is after it has been dealt with; so none is lost, and one may come twice.
func (s Service) Listen(ctx context.Context) {
	b := s.bot()
	for next, wait := 0, time.Duration(0); b != nil && pause(ctx, wait); {
		updates, err := b.Updates(ctx, next)
		for i := 0; err == nil && i < len(updates); i++ {
			if err = s.answer(ctx, b, updates[i]); err == nil {
				next = updates[i].ID + 1
			}
		}
		switch {
		case err == nil && len(updates) == 0:
			next, wait = 0, time.Second/10 // after a quiet week, Telegram's ids start anywhere
		case err == nil:
			wait = 0
		case ctx.Err() == nil:
			if wait < time.Second {
				s.Log.Warn("cannot read what is typed to the bot; trying again", zap.Error(err))
			}
			wait = max(min(2*wait+time.Second, time.Minute), pauseAskedBy(err))
		}
	}
}

func pause(ctx context.Context, d time.Duration) (goOn bool) {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

func pauseAskedBy(err error) time.Duration {
	if busy, ok := errors.AsType[*messaging.BusyError](err); ok {
		return busy.RetryAfter
	}
	return 0
}

func (s Service) answer(ctx context.Context, b bot, u messaging.Update) error {
	if u.Chat == "" {
		return nil
	}
	replies, err := s.repliesTo(ctx, chat{b.Kind(), u.Chat}, u)
	for _, reply := range replies {
		s.send(ctx, b, messaging.Letter{Message: reply, To: messaging.Addresses{b.Kind(): u.Chat}, Unlinked: reply.Sender + " here. " + unread})
	}
	return cmp.Or(err, ctx.Err())
}

// send tries for about half a minute, since everybody else's messages wait behind this one.
func (s Service) send(ctx context.Context, b bot, l messaging.Letter) {
	var err error
	for wait := time.Duration(0); wait <= 20*time.Second && pause(ctx, wait); wait = max(2*wait+time.Second, pauseAskedBy(err)) {
		if err = s.Sender.Send(ctx, b, l); err == nil || errors.Is(err, messaging.ErrUnreachable) {
			return
		}
	}
	s.Log.Warn("the bot could not answer a message", zap.Error(err))
}

const unread = "We cannot deal with that in this chat. If you need anything, please get in touch with us directly."

var welcomes = map[member]string{
	stranger: "That invitation has been used or has run out, or there was none. To get messages here, please ask us for a new one.",
	customer: "You have joined. We will write here if an order of yours needs a change. Send /stop to leave.",
	owner:    "You have joined. You will be told here when a plan is waiting, and when orders need you. Send /stop to leave.",
}

func (s Service) repliesTo(ctx context.Context, from chat, u messaging.Update) ([]messaging.Message, error) {
	settings, err := kitchen.Settings(ctx, s.Store.Queries)
	if err != nil {
		return nil, err
	}
	say := func(text string, err error) ([]messaging.Message, error) {
		if err != nil {
			return nil, err
		}
		return []messaging.Message{{Text: letter.Question{Settings: settings}.Kitchen() + " here. " + text}}, nil
	}
	switch command, code, _ := strings.Cut(strings.TrimSpace(u.Text), " "); strings.ToLower(command) {
	case "/start":
		return say(store.Tx(ctx, s.Store, func(q *db.Queries) (string, error) {
			as, isNew, err := s.join(ctx, q, from, strings.TrimSpace(code))
			if !isNew && as != stranger {
				return "This chat has already joined, and nothing has changed. Send /stop to leave.", err
			}
			return welcomes[as], err
		}))
	case "/stop":
		return say("We will not write to this chat again. A link that you already have still works.", s.Store.Do(ctx, func(q *db.Queries) error { return s.leave(ctx, q, from) }))
	}
	result, err := s.Cases.Customers.ReceiveChat(ctx, cases.ChatMessage{Channel: from.kind, Chat: u.Chat, Update: u.ID, Words: u.Text})
	switch {
	case err != nil || len(result.Pointers) == 0 && !result.IsKept:
		return say(unread, err)
	case result.IsHeeded:
		return say("Thank you. Your order is with the owner, who will read your message and be in touch.", nil)
	case len(result.Pointers) == 0:
		return say("Thank you. We will read your message, though it changes no order by itself. If it is urgent, please get in touch with us directly.", nil)
	}
	replies := make([]messaging.Message, len(result.Pointers))
	for i, p := range result.Pointers {
		link, err := s.Links.URL(p.Bearer)
		if err != nil {
			return nil, err
		}
		replies[i] = p.Pointer(link, p.IsOpen)
	}
	return replies, nil
}
