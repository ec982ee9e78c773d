package telegram

import (
	"context"
	"errors"
	"strconv"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"
)

// An Update is one thing that has come for the bot.
type Update struct {
	ID   int
	Chat string // empty unless it is a message in a private chat
	Text string // or a picture's caption
}

const longPoll = 25 * time.Second

// Updates waits for what has come, and has Telegram forget everything before the id from. It polls,
// because a webhook would need a public address.
func (b *Bot) Updates(ctx context.Context, from int) ([]Update, error) {
	all, err := request[[]tgbotapi.Update](ctx, b, longPoll+timeout, "getUpdates", tgbotapi.Params{
		"offset": strconv.Itoa(from), "timeout": strconv.Itoa(int(longPoll.Seconds())), "allowed_updates": `["message"]`,
	})
	updates := make([]Update, len(all))
	for i, u := range all {
		if updates[i].ID = u.UpdateID; u.Message != nil && u.Message.Chat != nil && u.Message.Chat.IsPrivate() {
			updates[i].Chat, updates[i].Text = strconv.FormatInt(u.Message.Chat.ID, 10), u.Message.Text+u.Message.Caption
		}
	}
	return updates, err
}

// StartLink returns the link that opens a chat with the bot, and sends it "/start payload".
func (b *Bot) StartLink(ctx context.Context, payload string) (string, error) {
	name, err := b.username(ctx)
	return "https://t.me/" + name + "?start=" + payload, err
}

func (b *Bot) username(ctx context.Context) (string, error) {
	me, err := request[tgbotapi.User](ctx, b, timeout, "getMe", nil)
	return me.UserName, err
}

// Probe implements [channel.Channel].
func (b *Bot) Probe(ctx context.Context) (string, error) {
	name, err := b.username(ctx)
	if err != nil {
		return "", err
	}
	hook, err := request[tgbotapi.WebhookInfo](ctx, b, timeout, "getWebhookInfo", nil)
	if hook.IsSet() {
		err = errors.New("@" + name + " has a webhook for another program, so nobody can join or leave; give PromisePatch a bot of its own")
	}
	return "the token is that of @" + name, err
}
