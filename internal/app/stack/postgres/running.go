package postgres

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"go.uber.org/zap"
)

// Exists reports whether dir holds a database.
func Exists(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, dataName))
	return !errors.Is(err, os.ErrNotExist)
}

// RunningURL returns the [Server.URL] of the PostgreSQL that another process runs in dir.
func RunningURL(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	text, err := os.ReadFile(filepath.Join(dir, dataName, "postmaster.pid"))
	const socketLine = 4
	lines := strings.Split(string(text), "\n")
	if err != nil || len(lines) <= socketLine || lines[socketLine] == "" {
		return "", errors.Join(errors.New("its PostgreSQL is not running just now"), err)
	}
	if filepath.IsAbs(lines[socketLine]) {
		dir = lines[socketLine]
	}
	return socket{dir: dir}.url(database), nil
}

const longestPause = 5 * time.Second

// Keep starts PostgreSQL again, at the same URL, whenever it stops by itself, as it does on a full disk. It
// returns when ctx ends or the data is gone. Until then, no other method but URL may be called.
func (s *Server) Keep(ctx context.Context) {
	c := s.cluster
	for pause := time.Duration(0); ; {
		select {
		case <-ctx.Done():
			return
		case <-s.Done():
		}
		if pause == 0 {
			c.log.Error("PostgreSQL has stopped by itself, and is started again as soon as it can run. Nothing that was acknowledged is lost.", zap.Error(s.postmaster.failure()))
		}
		pause = min(2*pause+longestPause/20, longestPause)
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		if !Exists(c.dir) {
			return
		}
		if err := s.restart(ctx); err != nil {
			c.log.Debug("PostgreSQL does not start yet", zap.Error(err))
			continue
		}
		c.log.Warn("PostgreSQL is running again.")
		pause = 0
	}
}

func (s *Server) restart(ctx context.Context) error {
	if err := s.cluster.removeStaleLocks(); err != nil {
		return err
	}
	postmaster, err := s.cluster.serve(s.socket)
	if err != nil {
		return err
	}
	s.postmaster = postmaster
	return s.createDatabase(ctx)
}
