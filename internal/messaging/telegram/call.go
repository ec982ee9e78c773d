package telegram

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"github.com/promisepatch/promisepatch/internal/messaging"
	"github.com/promisepatch/promisepatch/internal/web/outbound"
)

const maxAnswerBytes = 8 << 20

// request calls one method. The library's constructors call getMe and its methods take no context,
// so each request gets a client of its own.
func request[Result any](ctx context.Context, b *Bot, limit time.Duration, method string, params tgbotapi.Params) (result Result, err error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	call := &call{ctx: ctx, http: b.http}
	api := &tgbotapi.BotAPI{Token: b.token, Client: call}
	api.SetAPIEndpoint(b.endpoint)
	response, err := api.MakeRequest(method, params)
	if err == nil {
		err = json.Unmarshal(response.Result, &result)
	}
	if err != nil {
		return result, call.explain(err)
	}
	return result, nil
}

// A call is the library's HTTP client for one request. It adds the context, and notes what the
// library throws away.
type call struct {
	ctx        context.Context // the library has no other way to pass one
	http       *http.Client
	status     int
	retryAfter int // seconds
}

func (c *call) Do(request *http.Request) (*http.Response, error) {
	response, err := c.http.Do(request.WithContext(c.ctx)) //nolint:gosec // the URL is the one that New was given
	if err != nil {
		return nil, err
	}
	c.status = response.StatusCode
	c.retryAfter, _ = strconv.Atoi(response.Header.Get("Retry-After"))
	response.Body = http.MaxBytesReader(nil, response.Body, maxAnswerBytes)
	return response, nil
}

// permanent has the refusals that are final when they come from Telegram itself. The same status
// on a proxy's error page says nothing about the customer.
var permanent = map[int]string{
	http.StatusBadRequest:   "Telegram knows no such chat, or will not take the message",
	http.StatusUnauthorized: "Telegram refuses the bot's token; @BotFather shows the current one",
	http.StatusForbidden:    "they have blocked the bot, or have not pressed Start",
	http.StatusNotFound:     "Telegram knows no such bot",
}

// explain never wraps err or repeats Telegram's description: the first quotes the URL, which holds
// the token, and the second may quote the chat or the text.
func (c *call) explain(err error) error {
	refusal, ok := errors.AsType[*tgbotapi.Error](err)
	if !ok {
		refusal = &tgbotapi.Error{}
	}
	if reason := permanent[refusal.Code]; reason != "" {
		return messaging.Refusal("%s", reason)
	}
	status := cmp.Or(refusal.Code, c.status)
	if status == http.StatusTooManyRequests {
		return &messaging.BusyError{RetryAfter: time.Duration(max(refusal.RetryAfter, c.retryAfter, 1)) * time.Second}
	}
	if status == http.StatusConflict {
		return errors.New("another program is reading this bot's messages; give PromisePatch a bot of its own")
	}
	if cause := outbound.SafeCause(err); cause != nil {
		return fmt.Errorf("no answer from Telegram: %w", cause)
	}
	if status == 0 || status == http.StatusOK {
		return errors.New("the answer from Telegram broke off or could not be read")
	}
	return fmt.Errorf("the answer from Telegram was %d %s", status, http.StatusText(status))
}
