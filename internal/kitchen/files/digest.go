package files

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
)

// Digest tells whether files have been seen before, whatever they are called and in whichever order.
func Digest(files []File) engine.Digest {
	each := make([]string, len(files))
	for i, f := range files {
		each[i] = fmt.Sprintf("%x", sha256.Sum256(f.Data))
	}
	slices.Sort(each)
	return engine.Digest(fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, each))))
}
