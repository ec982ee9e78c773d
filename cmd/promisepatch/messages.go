package main

import (
	"errors"

	"github.com/promisepatch/promisepatch/internal/messaging"
	"github.com/promisepatch/promisepatch/internal/messaging/email"
	"github.com/promisepatch/promisepatch/internal/messaging/telegram"
)

// messageFlags say how customers and owners are written to.
type messageFlags struct {
	TelegramToken string `help:"The bot's token, from @BotFather." placeholder:"TOKEN"`
	TelegramURL   string `help:"The Bot API's address, if not Telegram's own." placeholder:"URL"`
	SMTPURL       string `name:"smtp-url" help:"The mail server: smtp:// or smtps://[user:password@]host:port." placeholder:"URL"`
	MailFrom      string `help:"The address that mail is from." placeholder:"ADDRESS"`
}

func (f messageFlags) channels() (all []messaging.Channel, err error) {
	if f.TelegramToken != "" {
		bot, err := telegram.New(f.TelegramURL, f.TelegramToken)
		if err != nil {
			return nil, err
		}
		all = append(all, bot)
	}
	switch {
	case f.SMTPURL+f.MailFrom == "":
		return all, nil
	case f.SMTPURL == "" || f.MailFrom == "":
		return nil, errors.New("e-mail needs both --smtp-url and --mail-from")
	}
	mailer, err := email.New(f.SMTPURL, f.MailFrom)
	return append(all, mailer), err
}
