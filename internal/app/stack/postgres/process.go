package postgres

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"go.uber.org/zap"
)

// process is a running child. err and output may be read once done is closed.
type process struct {
	cmd    *exec.Cmd
	done   chan struct{}
	err    error
	output output
}

func spawn(cmd *exec.Cmd, log *zap.Logger) (*process, error) {
	p := &process{cmd: cmd, done: make(chan struct{}), output: output{log: log}}
	cmd.Stdout, cmd.Stderr = &p.output, &p.output
	cmd.WaitDelay = time.Second // a killed postmaster's children keep its output open
	stopWithParent(cmd.SysProcAttr)

	started := make(chan error)
	go func() {
		// To the kernel the parent is this thread, so it must live as long as the child.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		started <- err
		if err == nil {
			p.err = cmd.Wait()
			close(p.done)
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return p, nil
}

// endWith sends a signal and reports whether the process ended in time.
func (p *process) endWith(signal os.Signal, patience time.Duration) bool {
	_ = p.cmd.Process.Signal(signal) // fails only if it has ended already
	select {
	case <-p.done:
		return true
	case <-time.After(patience):
		return false
	}
}

// failure tells how the process ended, with its last words.
func (p *process) failure() error {
	return fmt.Errorf("%s ended (%s):\n%s",
		filepath.Base(p.cmd.Path), p.cmd.ProcessState, strings.Join(p.output.last, "\n"))
}

// output logs a child's lines and keeps the last few.
type output struct {
	log     *zap.Logger
	partial []byte
	last    []string
}

func (o *output) Write(text []byte) (int, error) {
	o.partial = append(o.partial, text...)
	for {
		line, rest, whole := bytes.Cut(o.partial, []byte("\n"))
		if !whole {
			return len(text), nil
		}
		o.partial = rest
		if len(line) > 0 {
			o.line(string(line))
		}
	}
}

func (o *output) line(line string) {
	const keep = 8
	o.last = append(o.last[max(0, len(o.last)-keep+1):], line)

	// An ERROR or a FATAL concerns one client, which is told and knows whether it matters.
	if strings.HasPrefix(line, "PANIC:") || strings.Contains(line, "was terminated by signal") {
		o.log.Error(line)
	} else {
		o.log.Debug(line)
	}
}
