package telegram

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"github.com/promisepatch/promisepatch/internal/messaging"
)

const longPoll = 25 * time.Second

// Updates waits for what has come, and has Telegram forget everything before the id from. It polls,
// because a webhook would need a public address.
func (b *Bot) Updates(ctx context.Context, from int) ([]messaging.Update, error) {
	all, err := request[[]tgbotapi.Update](ctx, b, longPoll+timeout, "getUpdates", tgbotapi.Params{
		"offset": strconv.Itoa(from), "timeout": strconv.Itoa(int(longPoll.Seconds())), "allowed_updates": `["message","edited_message"]`,
	})
	updates := make([]messaging.Update, len(all))
	for i, u := range all {
		updates[i].ID = u.UpdateID
		if m := cmp.Or(u.Message, u.EditedMessage); m != nil && m.Chat != nil && m.Chat.IsPrivate() {
			updates[i].Chat, updates[i].Text = strconv.FormatInt(m.Chat.ID, 10), textOf(m)
		}
	}
	return updates, err
}

func textOf(m *tgbotapi.Message) string {
	if text := m.Text + m.Caption; text != "" || m.Voice == nil && m.Audio == nil && m.Video == nil && m.VideoNote == nil && m.Document == nil && m.Photo == nil {
		return text
	}
	return "[a picture, a file or a recording, which cannot be shown here: ask them what it says]"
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

// Probe implements [messaging.Channel].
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
