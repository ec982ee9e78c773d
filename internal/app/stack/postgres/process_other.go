//go:build !linux

package postgres

import "syscall"

// stopWithParent can do nothing here. An orphan runs until the next start stops it.
func stopWithParent(*syscall.SysProcAttr) {}
