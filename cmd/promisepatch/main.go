// Command promisepatch works out which orders a kitchen's bad news breaks, and fixes those that it may.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/promisepatch/promisepatch/internal/app/build"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/schema"
)

type commands struct {
	Demo demoCommand `cmd:"" help:"Run the whole product on an example bakery, with a guided walk and the customer's phone beside it."`
	Init initCommand `cmd:"" help:"Write a workbook to describe your own kitchen in, with examples to type over."`
	Up   upCommand   `cmd:"" help:"Run the whole product on your own kitchen, with all its state in one folder."`
	Plan planCommand `cmd:"" help:"Show what some bad news would break and what could be done. Needs no server and changes nothing."`

	Check  checkCommand  `cmd:"" help:"Say what is wrong with a kitchen's files and how ready the kitchen is. Changes nothing."`
	Import importCommand `cmd:"" help:"Show what files would change in the running kitchen, and bring them in on a yes."`
	Gate   gateCommand   `cmd:"" help:"Replay past cases against new files, and end in ALLOW (exit 0), WARN (3) or BLOCK (4). Changes nothing."`
	Export exportCommand `cmd:"" help:"Write the running kitchen to a workbook."`
	Verify verifyCommand `cmd:"" help:"Check a case's receipts, and name whatever was altered. Needs no server."`

	Backup  backupCommand  `cmd:"" help:"Write all the data and the keys to one file, whether PromisePatch is running or not."`
	Restore restoreCommand `cmd:"" help:"Fill a new data folder from a backup."`
	Version versionCommand `cmd:"" help:"Print the commit and the data format; so does --version."`

	Doctor        doctorCommand        `cmd:"" help:"Say what is wrong with the bot, the mail server, the public address or the order system."`
	Serve         serveCommand         `cmd:"" help:"Run one role by itself."`
	Migrate       migrateCommand       `cmd:"" help:"Prepare an outside PostgreSQL and Temporal for the roles of this version."`
	Approve       approveCommand       `cmd:"" help:"Show a case's plan, and approve it as a signed-in person."`
	ResetPassword resetPasswordCommand `cmd:"" help:"Print a link at which a lost password can be chosen anew."`
}

// A terminal is what a person types, where a command's results go, and everything else that it has to say.
type terminal struct {
	in       io.Reader
	out, err io.Writer
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C ends it at once
	if err := run(ctx, os.Args[1:], terminal{os.Stdin, os.Stdout, os.Stderr}); err != nil {
		fmt.Fprintln(os.Stderr, "promisepatch:", err)
		os.Exit(exitCode(err))
	}
}

func run(ctx context.Context, args []string, term terminal) error {
	parser, err := kong.New(&commands{}, kong.Name("promisepatch"), kong.DefaultEnvars("PROMISEPATCH"), kong.Writers(term.out, term.err),
		kong.Description("Finds the orders that a failed delivery, spoiled stock or a dead oven breaks, and fixes those that it has permission to."),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(term))
	if err != nil {
		return err
	}
	if len(args) == 0 {
		args = []string{"--help"}
	} else if args[0] == "--version" { // as a flag, it would also be set by PROMISEPATCH_VERSION
		args = []string{"version"}
	}
	command, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w (see promisepatch --help)", err)
	}
	return withDiskFullAdvice(command.Run())
}

type versionCommand struct{}

func (versionCommand) Run(term terminal) error {
	text := fmt.Appendf(nil, "PromisePatch\ncommit: %s\ndata format: %s\n", build.Commit(), store.Schema.Known)
	for _, s := range slices.Backward(schemas) {
		if s.Name != schema.Product {
			text = fmt.Appendf(text, "format of %s: %s\n", s.Title, s.Known)
		}
	}
	_, err := term.out.Write(text)
	return err
}
