package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/internal/keys"
	"github.com/promisepatch/promisepatch/internal/stack/datadir"
	"github.com/promisepatch/promisepatch/internal/staff"
)

type resetPasswordCommand struct {
	dataFlag
	User string `default:"owner" help:"Whose password is lost; ${default} by default." placeholder:"NAME"`
}

func (c *resetPasswordCommand) Run(term terminal) error {
	url, key, err := datadir.Peek(c.Data)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(term.out, "Choose a new password for %s at\n\n  %s%s%s\n\nThe link works once, for a day, while PromisePatch runs. Using it signs them out everywhere else.\n",
		printable(c.User), strings.TrimRight(url, "/"), staff.SetupPath, staff.Tickets(key.For(keys.Tickets)).For(c.User, time.Now()))
	return err
}
