// Package telegram sends messages through Telegram's Bot API.
package telegram

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"
	"golang.org/x/time/rate"

	"github.com/promisepatch/promisepatch/internal/channel"
	"github.com/promisepatch/promisepatch/internal/outbound"
)

const (
	officialURL = "https://api.telegram.org"
	timeout     = 10 * time.Second
	perSecond   = 30 // Telegram's limit for one bot, over all chats
)

var tokenForm = regexp.MustCompile(`^\d+:[\w-]+$`)

// A Bot is a [channel.Channel]. It keeps to the overall rate by itself. The limit for a single chat
// comes back as a [channel.BusyError], so that only that chat waits.
type Bot struct {
	endpoint string // a format, of the token and the method
	token    string
	http     *http.Client
	pace     *rate.Limiter
}

var _ channel.Channel = (*Bot)(nil)

// New returns a bot that uses the Bot API at baseURL, or Telegram's own if that is empty. It makes
// no request, so the kitchen can start while Telegram is down.
func New(baseURL, token string) (*Bot, error) {
	baseURL = strings.TrimRight(cmp.Or(baseURL, officialURL), "/")
	if u, err := url.Parse(baseURL); err != nil || !outbound.IsPrivate(u) || strings.ContainsAny(baseURL, "?#") {
		return nil, errors.New("the Telegram URL must look like " + officialURL + "; http:// is only for this computer")
	}
	if !tokenForm.MatchString(token) {
		return nil, errors.New("the Telegram token must be as @BotFather gave it: digits, a colon, then letters and digits")
	}
	return &Bot{
		endpoint: strings.ReplaceAll(baseURL, "%", "%%") + "/bot%s/%s",
		token:    token,
		pace:     rate.NewLimiter(perSecond, 1),
		http:     outbound.NewClient(timeout, perSecond),
	}, nil
}

// Send implements [channel.Channel]. A long text goes as several messages, and a second try sends
// them all again.
func (b *Bot) Send(ctx context.Context, m channel.Message) error {
	// Only a number will do: a bot takes an @name for a public channel, where anyone could use the link.
	chat, err := strconv.ParseInt(strings.TrimSpace(m.To), 10, 64)
	if err != nil || chat == 0 {
		return fmt.Errorf("%w: the Telegram address is not a numeric chat id", channel.ErrUnreachable)
	}
	parts := split(m.Text)
	if len(parts) == 0 {
		return fmt.Errorf("%w: Telegram takes no empty message", channel.ErrUnreachable)
	}
	for _, part := range parts {
		if err := b.send(ctx, chat, part); err != nil {
			return err
		}
	}
	return nil
}

func (b *Bot) send(ctx context.Context, chat int64, text string) error {
	if err := b.pace.Wait(ctx); err != nil {
		return fmt.Errorf("wait for a turn at Telegram: %w", err)
	}
	message := tgbotapi.NewMessage(chat, text)
	message.DisableWebPagePreview = true // a preview would have Telegram open the customer's link

	// The library's constructors call getMe and its methods take no context, so each call gets its own.
	call := &call{ctx: ctx, http: b.http}
	api := &tgbotapi.BotAPI{Token: b.token, Client: call}
	api.SetAPIEndpoint(b.endpoint)
	if _, err := api.Request(message); err != nil {
		return call.explain(err)
	}
	return nil
}
