// Package paging cuts lists that are worked out whole into pages.
package paging

// A Page is one page of one or more lists that are paged together.
type Page struct {
	number, size int
	// Next is the following page's number, once a list has been cut that goes on after this one.
	Next *int
}

// Of returns a page. The first is 1.
func Of[N int | int32](number N, size N) *Page {
	return &Page{number: max(int(number), 1), size: int(size)}
}

func (p *Page) bounds(length int) (from, to int) {
	from = min((p.number-1)*p.size, length)
	to = min(from+p.size, length)
	if to < length {
		p.Next = new(p.number + 1)
	}
	return from, to
}

// Cut returns what a page has of a list.
func Cut[T any](p *Page, all []T) []T {
	from, to := p.bounds(len(all))
	return all[from:to]
}

// CutFromEnd is for a list in order of time, whose first page is its latest.
func CutFromEnd[T any](p *Page, all []T) []T {
	from, to := p.bounds(len(all))
	return all[len(all)-to : len(all)-from]
}
