package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	embedded "github.com/fergusstrange/embedded-postgres"
	"go.uber.org/zap"
)

const downloadPatience = 10 * time.Minute

var downloadable = map[int]embedded.PostgresVersion{
	anyMajor: embedded.V18,
	18:       embedded.V18,
	17:       embedded.V17,
	16:       embedded.V16,
	15:       embedded.V15,
	14:       embedded.V14,
}

// download gets PostgreSQL for a machine that has none.
type download struct {
	cache      string
	repository string // the library's own if empty
}

func cacheDir() string {
	if os.Geteuid() == 0 {
		return "/var/cache/promisepatch" // root's own cache is closed to PostgreSQL's account
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "promisepatch")
}

// cached lists the programs of earlier downloads, the newest version first.
func (d download) cached() []string {
	if d.cache == "" {
		return nil
	}
	bins, _ := filepath.Glob(filepath.Join(d.cache, "postgresql-*", "bin"))
	slices.Reverse(bins)
	return bins
}

// fetch downloads a version into the cache and returns the folder of its programs.
func (d download) fetch(ctx context.Context, major int, log *zap.Logger) (string, error) {
	version, ok := downloadable[major]
	if !ok {
		return "", fmt.Errorf("version %d is not on offer", major)
	}
	if d.cache == "" {
		return "", errors.New("this user has no cache folder to keep it in")
	}
	if err := os.MkdirAll(d.cache, 0o755); err != nil { //nolint:gosec // PostgreSQL's account must get in.
		return "", err
	}
	staging, err := os.MkdirTemp(d.cache, "download-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(staging)

	log.Info("Downloading PostgreSQL, as none that fits is installed",
		zap.String("version", string(version)), zap.String("into", d.cache))
	ctx, cancel := context.WithTimeout(ctx, downloadPatience)
	defer cancel()
	unpacked, result := filepath.Join(staging, "unpacked"), make(chan error, 1)
	go func() { result <- d.unpack(version, staging, unpacked) }() // the library takes no context
	select {
	case err = <-result:
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	if err != nil {
		return "", err
	}

	// Only a whole download gets the name. If another process was quicker, theirs will do.
	home := filepath.Join(d.cache, "postgresql-"+string(version))
	if err := os.Rename(unpacked, home); err != nil && !errors.Is(err, os.ErrExist) {
		return "", err
	}
	return filepath.Join(home, "bin"), nil
}

// unpack uses the first half of the library's Start. The second would run a
// server on TCP, so it is given a data path that cannot be cleared, and gives
// up there: after it has made its runtime folder, the sign that unpacking worked.
func (d download) unpack(version embedded.PostgresVersion, staging, into string) error {
	runtimeDir := filepath.Join(staging, "runtime")
	config := embedded.DefaultConfig().Version(version).Port(0).Logger(io.Discard).
		CachePath(staging).BinariesPath(into).RuntimePath(runtimeDir).DataPath(runtimeDir + "/.")
	if d.repository != "" {
		config = config.BinaryRepositoryURL(d.repository)
	}
	err := embedded.NewDatabase(config).Start()
	if _, missing := os.Stat(runtimeDir); missing != nil {
		return err
	}
	return nil
}
