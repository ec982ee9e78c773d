package storm

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"time"

	"github.com/promisepatch/promisepatch/internal/testkit/rig"
)

// A process is one role, which is started again whenever it ends.
type process struct {
	binary  string
	args    []string
	log     string
	ready   *regexp.Regexp // the line that says so; its last group is the address
	onReady func(address string)

	mu      sync.Mutex
	life    *life // nil unless it is up
	crashes []string
}

type life struct {
	*os.Process
	address string
	since   time.Time
	over    chan struct{}
}

func (p *process) keepAlive(ctx context.Context, d *dice) {
	for goOn := true; goOn; goOn = pause(ctx, d.between(100*time.Millisecond, 1500*time.Millisecond)) {
		if err := p.live(ctx); err != nil && ctx.Err() == nil {
			p.noteCrash(err.Error())
		}
	}
}

var goCrash = regexp.MustCompile(`^(panic|fatal error): |\[TMPRL1100]`) // the last is a workflow that does not replay

func (p *process) live(ctx context.Context) error {
	log, err := os.OpenFile(p.log, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.CommandContext(ctx, p.binary, p.args...)
	cmd.Env = rig.Environ()
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return err
	}
	over := make(chan struct{})
	defer close(over)
	for lines := bufio.NewScanner(out); lines.Scan(); {
		fmt.Fprintln(log, lines.Text())
		if found := p.ready.FindStringSubmatch(lines.Text()); found != nil {
			p.setLife(&life{cmd.Process, found[len(found)-1], time.Now(), over})
		} else if goCrash.MatchString(lines.Text()) {
			p.noteCrash(lines.Text())
		}
	}
	p.setLife(nil)
	// It may well exit at its start, if a server is down then.
	_, err = fmt.Fprintln(log, time.Now().Format(time.RFC3339Nano), "ended:", cmd.Wait())
	return err
}

func (p *process) setLife(l *life) {
	if l != nil && p.onReady != nil {
		p.onReady(l.address)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.life = l
}

func (p *process) noteCrash(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.crashes = append(p.crashes, filepath.Base(p.log)+": "+line)
}

func (p *process) address() (address string, isUp bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.life == nil {
		return "", false
	}
	return p.life.address, true
}

// kill sends SIGKILL and waits for the end. It spares a process that has only just started, since a
// tap may still be passing on the last words of the one before.
func (p *process) kill() (killed bool) {
	p.mu.Lock()
	l := p.life
	killed = l != nil && time.Since(l.since) > 300*time.Millisecond
	if killed {
		p.life = nil
	}
	p.mu.Unlock()
	killed = killed && l.Kill() == nil
	if killed {
		<-l.over
	}
	return killed
}
