package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/internal/keys"
	"github.com/promisepatch/promisepatch/internal/stack/datadir"
	"github.com/promisepatch/promisepatch/internal/staff"
)

type resetPasswordCommand struct {
	dataFlag
	SecretKey string `help:"The roles' secret key, where there is no data folder." placeholder:"KEY"`
	PublicURL string `help:"With that key, where the console is." placeholder:"URL"`
	User      string `default:"owner" help:"Whose password is lost; ${default} by default." placeholder:"NAME"`
}

func (c *resetPasswordCommand) Run(term terminal) error {
	url, key, err := c.site()
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(term.out, "Choose a new password for %s at\n\n  %s%s%s\n\nThe link works once, for a day, while PromisePatch runs. Using it signs them out everywhere else.\n",
		printable(c.User), strings.TrimRight(url, "/"), staff.SetupPath, staff.Tickets(key.For(keys.Tickets)).For(c.User, time.Now()))
	return err
}

func (c *resetPasswordCommand) site() (url string, key keys.Root, err error) {
	if c.SecretKey == "" {
		return datadir.Peek(c.Data)
	}
	if c.PublicURL == "" {
		return "", key, errors.New("--secret-key needs --public-url")
	}
	key, err = keys.Parse(c.SecretKey)
	return c.PublicURL, key, err
}
