package datadir

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// What another process may read of a folder, without its lock.

const addressName = "address"

// RecordAddress notes where the folder's PromisePatch is served.
func (d *Dir) RecordAddress(url string) error {
	return writeDurably(d.Path(addressName), []byte(url+"\n"))
}

// Peek returns where a folder's PromisePatch was last served, and one of its secrets. It makes nothing.
func Peek(path, secretName string) (url string, secret []byte, err error) {
	address, err := os.ReadFile(filepath.Join(path, addressName))
	if err == nil {
		secret, err = os.ReadFile(filepath.Join(path, "secrets", secretName))
	}
	if os.IsNotExist(err) {
		return "", nil, fmt.Errorf("PromisePatch has never run in %s; name its folder with --data", path)
	}
	return strings.TrimSpace(string(address)), secret, err
}
