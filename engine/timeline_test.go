package engine

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestATimelineBehavesAsAPlainSlice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		plain := make([]int, rapid.IntRange(1, 70).Draw(t, "size"))
		line := newTimeline(int64(len(plain)))
		span := func() (from, to int) {
			from = rapid.IntRange(0, len(plain)-1).Draw(t, "from")
			return from, rapid.IntRange(from+1, len(plain)).Draw(t, "to")
		}
		for range 20 {
			from, to := span()
			n := rapid.IntRange(-9, 9).Draw(t, "added")
			line.add(int64(from), int64(to), Whole(n))
			for i := from; i < to; i++ {
				plain[i] += n
			}
			from, to = span()
			require.Equal(t, Whole(slices.Min(plain[from:to])).String(), line.lowest(int64(from), int64(to)).String())
		}
	})
}
