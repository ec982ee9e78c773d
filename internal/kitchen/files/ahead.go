package files

import (
	"slices"
	"sync"

	"github.com/promisepatch/promisepatch/internal/kitchen/files/grid"
)

// readAhead has another core split the CSV files that are named for tables, from the last one back.
// Each is split once, by whoever comes to it first.
func readAhead(all []*sheet) (wait func()) {
	var reads []func(grid.Reading) (grid.Grid, error)
	for _, s := range all[min(1, len(all)):] {
		if s.sheet != "" || tableCalled(s.title()) == nil {
			continue
		}
		var (
			once sync.Once
			read = s.read
			g    grid.Grid
			err  error
		)
		s.read = func(how grid.Reading) (grid.Grid, error) {
			once.Do(func() { g, err = read(how) })
			return g, err
		}
		reads = append(reads, s.read)
	}
	var ahead sync.WaitGroup
	ahead.Go(func() {
		for _, read := range slices.Backward(reads) {
			_, _ = read(grid.Reading{}) // its result is kept
		}
	})
	return ahead.Wait
}
