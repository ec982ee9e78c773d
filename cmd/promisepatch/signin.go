package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	xterm "golang.org/x/term"

	"github.com/promisepatch/promisepatch/internal/web/apiclient"
)

type signInFlags struct {
	URL  string `help:"Where PromisePatch is served; http://127.0.0.1:8080 by default." placeholder:"URL"`
	User string `default:"owner" help:"Who you are; ${default} by default." placeholder:"NAME"`
}

// signedIn asks for the password, and runs fn in a session of its own.
func (f signInFlags) signedIn(ctx context.Context, term terminal, fn func(typed *bufio.Reader, client apiclient.Client) error) error {
	address := cmp.Or(f.URL, "http://127.0.0.1:8080")
	if err := checkURL("--url", address); err != nil {
		return err
	}
	typed := bufio.NewReader(term.in)
	password, err := askPassword(term, typed, fmt.Sprintf("Password of %s at %s: ", printable(f.User), address))
	if err != nil {
		return err
	}
	client, err := apiclient.New(address).SignIn(ctx, f.User, password)
	if err != nil {
		return err
	}
	return errors.Join(fn(typed, client), client.SignOut(context.WithoutCancel(ctx)))
}

func askPassword(term terminal, typed *bufio.Reader, prompt string) (string, error) {
	fmt.Fprint(term.err, prompt)
	defer fmt.Fprintln(term.err)
	if keyboard, ok := term.in.(*os.File); ok && isTerminal(keyboard) {
		password, err := xterm.ReadPassword(int(keyboard.Fd()))
		return string(password), err
	}
	line, err := typed.ReadString('\n')
	if line == "" && err != nil {
		return "", errors.New("no password was given")
	}
	return strings.TrimRight(line, "\r\n"), nil
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && xterm.IsTerminal(int(file.Fd()))
}
