package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/internal/app"
	"github.com/promisepatch/promisepatch/internal/app/keys"
	"github.com/promisepatch/promisepatch/internal/app/stack"
	"github.com/promisepatch/promisepatch/internal/app/stack/datadir"
	"github.com/promisepatch/promisepatch/internal/app/stack/temporal"
	"github.com/promisepatch/promisepatch/internal/store/backup"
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
