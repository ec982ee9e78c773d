package paging_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/promisepatch/promisepatch/internal/web/paging"
)

func TestListsThatAreTurnedTogetherGoOnUntilTheLongestEnds(t *testing.T) {
	long, short := []int{1, 2, 3, 4}, []int{1, 2, 3}
	for number, want := range map[int]struct {
		long, latest []int
		next         *int
	}{1: {[]int{1, 2}, []int{2, 3}, new(2)}, 2: {[]int{3, 4}, []int{1}, nil}, 3: {[]int{}, []int{}, nil}} {
		page := paging.Of(number, 2)
		assert.Equal(t, want.long, paging.Cut(page, long))
		assert.Equal(t, want.latest, paging.CutFromEnd(page, short))
		assert.Empty(t, paging.Cut(page, []int{}))
		assert.Equal(t, want.next, page.Next)
	}
}
