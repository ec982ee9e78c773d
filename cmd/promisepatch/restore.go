package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/app"
	"github.com/promisepatch/promisepatch/internal/app/stack/datadir"
	"github.com/promisepatch/promisepatch/internal/app/stack/temporal"
	"github.com/promisepatch/promisepatch/internal/store/backup"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/store/schema"
)

type restoreCommand struct {
	File string `arg:"" help:"The backup."`
	dataFlag
	DatabaseURL string `help:"Restore into this empty outside PostgreSQL instead of an embedded one." placeholder:"URL"`
	Temporal    bool   `default:"true" negatable:"" help:"Restore the embedded Temporal's databases too. Roles do not need them."`
	Check       bool   `help:"Only say whether the file is whole, and what it holds."`
}

const timeLayout = "2 January 2006, 15:04 MST"

func (c *restoreCommand) Run(ctx context.Context, term terminal) error {
	file, err := backup.Open(c.File, schemas)
	if err != nil {
		return err
	}
	defer file.Close()
	if c.Check {
		_, err := fmt.Fprintf(term.out, "%s is whole. It holds %s as of %s, in data format %s, from commit %s.\n",
			c.File, contentsOf(file.Manifest), file.MadeAt.Format(timeLayout), printable(string(file.DataFormat)), printable(file.Commit))
		return err
	}

	if !c.Temporal { // each live case's workflow is started afresh from the database
		file.Databases = slices.DeleteFunc(file.Databases, func(d backup.Database) bool {
			return slices.ContainsFunc(temporal.Schemas, func(s schema.Schema) bool { return s.Name == d.Name })
		})
	}
	dir, err := datadir.Open(c.Data)
	if err != nil {
		return err
	}
	defer dir.Close()
	if c.DatabaseURL != "" {
		if err := file.CheckEmpty(ctx, c.DatabaseURL); err != nil {
			return err
		}
	}
	if err := dir.BeginRestore(); err != nil {
		return err
	}
	restored, err := c.fill(ctx, dir, file)
	if err != nil {
		// BeginRestore again frees the disk space, and leaves the folder marked as unfinished.
		return errors.Join(fmt.Errorf("the restore did not finish, and %s cannot be run until one has: %w", c.Data, err), dir.BeginRestore())
	}
	c.printSummary(term.out, file.Manifest, restored)
	return nil
}

func (c *restoreCommand) fill(ctx context.Context, dir *datadir.Dir, file *backup.File) (restored app.Restored, err error) {
	for _, name := range file.Keys {
		key, err := file.Key(name)
		if err == nil {
			err = dir.PutSecret(name, key)
		}
		if err != nil {
			return restored, err
		}
	}
	var databases []schema.Name
	for _, s := range app.Schemas {
		if file.Has(s.Name) {
			databases = append(databases, s.Name)
		}
	}
	if err := dir.RecordDatabases(databases); err != nil {
		return restored, err
	}
	load := func(url string) (err error) {
		restored, err = app.Restore(ctx, file, url)
		return err
	}
	if c.DatabaseURL != "" {
		err = load(c.DatabaseURL)
	} else {
		err = withEmbedded(ctx, dir, load)
	}
	if err != nil {
		return restored, err
	}
	return restored, dir.FinishRestore()
}

func (c *restoreCommand) printSummary(out io.Writer, m backup.Manifest, r app.Restored) {
	say := func(format string, args ...any) { fmt.Fprintf(out, format+"\n", args...) }
	say("Restored %s into %s, as of %s.\n", contentsOf(m), c.Data, m.MadeAt.Format(timeLayout))
	say("Whatever was done after that is not in it. Do again any withdrawal, erasure, change of password,\nand removal of a user or a token. Everybody has to sign in again.")
	if len(r.Waiting) > 0 {
		say("  Still waiting for their customers, whose links work: %s. A new yes is acted on, so withdraw what was withdrawn.", listFirstOrders(r.Waiting))
	}
	if len(r.Held) > 0 {
		say("  Held for the owner, since their fixes may have been made or taken back meanwhile: %s.", listFirstOrders(r.Held))
	}
	if r.Approvals > 0 {
		say("  A plan that was approved and not yet confirmed has to be approved again.")
	}
	if len(r.Strangers) > 0 {
		say("  Not PromisePatch's own, and so left in the file: %s.", printable(strings.Join(r.Strangers, ", ")))
	}
	say("\nNext: make sure that the old one is stopped, and run promisepatch up --data %s with the settings that it had.", c.Data)
	if c.DatabaseURL != "" {
		say("Or run promisepatch migrate, and the roles with the secret key that is in %s.", filepath.Join(c.Data, "secrets", "key"))
	}
}

func listFirstOrders(orders []engine.OrderID) string {
	const most = 20
	list := printable(strings.Join(db.Texts(orders[:min(len(orders), most)]...), ", "))
	if len(orders) > most {
		list += fmt.Sprintf(" and %d more", len(orders)-most)
	}
	return list
}
