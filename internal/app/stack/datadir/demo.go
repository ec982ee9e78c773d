package datadir

import (
	"errors"
	"fmt"
	"os"
	"slices"
)

// demoMark is only ever put into a folder that holds nothing yet.
const demoMark = "demo"

// IsDemo reports whether the folder is a demo's.
func (d *Dir) IsDemo() bool {
	info, err := os.Lstat(d.Path(demoMark))
	return err == nil && info.Mode().IsRegular()
}

// ClaimForDemo marks a new folder as a demo's, and refuses one that holds anything else.
func (d *Dir) ClaimForDemo() error {
	if d.IsDemo() {
		return nil
	}
	contents, err := d.contents()
	if err != nil {
		return err
	}
	if len(contents) > 0 {
		return fmt.Errorf("%s is not a demo's folder, so it is left as it is; choose another", d.path)
	}
	return writeDurably(d.Path(demoMark), []byte("This folder holds a demo. `promisepatch demo --reset` may empty it.\n"))
}

// ResetDemo is ClaimForDemo, and then empties the folder.
func (d *Dir) ResetDemo() error {
	if err := d.ClaimForDemo(); err != nil {
		return err
	}
	contents, err := d.contents()
	for _, entry := range contents {
		err = errors.Join(err, os.RemoveAll(d.Path(entry.Name())))
	}
	return err
}

func (d *Dir) contents() ([]os.DirEntry, error) {
	entries, err := os.ReadDir(d.path)
	return slices.DeleteFunc(entries, func(e os.DirEntry) bool {
		return e.Name() == lockName || e.Name() == demoMark && d.IsDemo() || slices.Contains(litter, e.Name())
	}), err
}
