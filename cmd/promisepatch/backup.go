package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/app"
	"github.com/promisepatch/promisepatch/internal/app/keys"
	"github.com/promisepatch/promisepatch/internal/app/stack"
	"github.com/promisepatch/promisepatch/internal/app/stack/datadir"
	"github.com/promisepatch/promisepatch/internal/app/stack/postgres"
	"github.com/promisepatch/promisepatch/internal/app/stack/temporal"
	"github.com/promisepatch/promisepatch/internal/store/backup"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/store/schema"
	"github.com/promisepatch/promisepatch/internal/text/names"
)

// schemas are in the order of a backup's snapshots. Temporal's come first: a workflow that is behind the
// database only repeats steps that find their work done.
var schemas = slices.Concat(temporal.Schemas, app.Schemas)

type backupCommand struct {
	File string `arg:"" help:"The file to write, or a folder in which to write one that is named for the time."`
	dataFlag
	DatabaseURL string `help:"The outside PostgreSQL, if up is given one." placeholder:"URL"`
	SecretKey   string `help:"The roles' secret key, where there is no data folder." placeholder:"KEY"`
	Overwrite   bool   `help:"Replace the file if it exists, once the new one is whole."`
}

func (c *backupCommand) Run(ctx context.Context, term terminal) error {
	path := c.File
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "promisepatch-"+time.Now().UTC().Format("20060102T150405Z")+".zip")
	} else if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("no backup was made: there is no folder %s", filepath.Dir(path))
	}
	manifest, err := c.save(ctx, path)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and is left as it is; choose another name, or add --overwrite", path)
	} else if err != nil {
		return fmt.Errorf("no backup was made: %w", err)
	}
	_, err = fmt.Fprintf(term.out, "Backed up %s to %s.\nIt holds the keys and customers' details: keep it as safe as the data folder, and on another disk.\n", contentsOf(manifest), path)
	return err
}

func (c *backupCommand) save(ctx context.Context, path string) (manifest backup.Manifest, err error) {
	if c.SecretKey != "" {
		return c.saveRoles(ctx, path)
	}
	secrets := func() (map[string][]byte, error) { return datadir.Secrets(c.Data) }
	if err := stack.CheckFolder(c.Data, c.DatabaseURL); err != nil {
		return manifest, err
	}
	if _, err := secrets(); err != nil {
		return manifest, err
	}
	err = withDatabase(ctx, c.Data, c.DatabaseURL, func(url string) error {
		if err := stack.CheckDatabases(ctx, c.Data, url, app.Schemas); err != nil {
			return err
		}
		manifest, err = backup.Save(ctx, path, c.Overwrite, backup.Source{DatabaseURL: url, Schemas: schemas, Keys: secrets})
		return err
	})
	return manifest, err
}

func (c *backupCommand) saveRoles(ctx context.Context, path string) (backup.Manifest, error) {
	key, err := keys.Parse(c.SecretKey)
	if err != nil || c.DatabaseURL == "" {
		return backup.Manifest{}, cmp.Or(err, errors.New("--secret-key needs --database-url"))
	}
	if err := app.CheckKey(ctx, c.DatabaseURL, key); err != nil {
		return backup.Manifest{}, err
	}
	return backup.Save(ctx, path, c.Overwrite, backup.Source{
		DatabaseURL: c.DatabaseURL, Schemas: schemas, Keys: func() (map[string][]byte, error) { return datadir.SecretsOf(key), nil },
	})
}

func contentsOf(m backup.Manifest) string {
	var parts []string
	for _, s := range slices.Concat(app.Schemas, temporal.Schemas) {
		if m.Has(s.Name) {
			parts = append(parts, s.Title)
		}
	}
	return names.Join(append(parts, "the keys"), "and")
}

// withDiskFullAdvice adds the next step to a full disk's error, which may be the system's or PostgreSQL's.
func withDiskFullAdvice(err error) error {
	if err != nil && strings.Contains(strings.ToLower(err.Error()), "no space left on device") {
		return fmt.Errorf("%w\nA disk is full. Free some space on it, but delete nothing inside the data folder, and try again", err)
	}
	return err
}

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

// withDatabase uses an outside PostgreSQL, or the one that up is running in a data folder, or else starts that one
// until use returns.
func withDatabase(ctx context.Context, folder, outsideURL string, use func(url string) error) error {
	if outsideURL != "" {
		return use(outsideURL)
	}
	if !postgres.Exists(stack.PostgresDir(folder)) {
		return fmt.Errorf("%s holds no database; if it runs on an outside PostgreSQL, give --database-url", folder)
	}
	dir, err := datadir.Open(folder)
	if errors.Is(err, datadir.ErrInUse) {
		url, err := postgres.RunningURL(stack.PostgresDir(folder))
		if err != nil {
			return fmt.Errorf("%s is in use, and %w", folder, err)
		}
		return use(url)
	} else if err != nil {
		return err
	}
	defer dir.Close()
	return withEmbedded(ctx, dir, use)
}

func withEmbedded(ctx context.Context, dir *datadir.Dir, use func(url string) error) error {
	server, err := postgres.Start(ctx, stack.PostgresDir(dir.Path()), zap.NewNop())
	if err != nil {
		return err
	}
	return errors.Join(use(server.URL()), server.Stop())
}
