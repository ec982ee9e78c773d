package postgres

import "syscall"

// stopWithParent has the kernel ask for a fast shutdown if we are killed.
func stopWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGINT }
