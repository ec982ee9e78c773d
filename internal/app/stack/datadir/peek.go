package datadir

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/promisepatch/promisepatch/internal/app/keys"
)

// What another process may read of a folder, without its lock.

const addressName = "address"

// RecordAddress notes where the folder's PromisePatch is served.
func (d *Dir) RecordAddress(url string) error {
	return writeDurably(d.Path(addressName), []byte(url+"\n"))
}

// Peek returns where a folder's PromisePatch was last served, and its secret key. It makes nothing.
func Peek(path string) (url string, key keys.Root, err error) {
	address, err := os.ReadFile(filepath.Join(path, addressName))
	if err == nil {
		key, err = readKey(path)
	}
	if os.IsNotExist(err) {
		return "", key, fmt.Errorf("PromisePatch has never run in %s; name its folder with --data", path)
	}
	return strings.TrimSpace(string(address)), key, err
}
