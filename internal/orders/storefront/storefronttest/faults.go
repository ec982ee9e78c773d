package storefronttest

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
)

// A Fault is something that a shop does wrong once.
type Fault string

// The faults.
const (
	LosesAnswer    Fault = "applies a write and drops the connection"
	ThrottlesRead  Fault = "answers a read with 429"
	ThrottlesWrite Fault = "answers a write with 429"
	DelaysWrite    Fault = "answers a write with 504, and keeps it for LandLate"
	EmptyPage      Fault = "puts an empty page in a list"
	RunsOutOfCost  Fault = "answers THROTTLED" // only Shopify
)

// RetryAfter is how many seconds a stand-in's 429 asks for.
const RetryAfter = "0.2"

type faults struct {
	pending     []Fault
	beforeWrite func()
	delayed     func()
}

// Will has the shop commit each fault at its next chance.
func (s *Shop) Will(faults ...Fault) { s.Locked(func() { s.pending = append(s.pending, faults...) }) }

// Pending returns the faults that have not had their chance.
func (s *Shop) Pending() (pending []Fault) {
	s.Locked(func() { pending = slices.Clone(s.pending) })
	return pending
}

// Commits reports whether a fault is due, and uses it up. It is for the Format.
func (s *Shop) Commits(f Fault) bool {
	i := slices.Index(s.pending, f)
	if i >= 0 {
		s.pending = slices.Delete(s.pending, i, i+1)
	}
	return i >= 0
}

// BeforeNextWrite has fn run when the next write has arrived and is not yet applied.
func (s *Shop) BeforeNextWrite(fn func()) { s.Locked(func() { s.beforeWrite = fn }) }

// LandLate applies the write that DelaysWrite kept.
func (s *Shop) LandLate() { s.Locked(func() { s.delayed() }) }

func (s *Shop) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	isWrite := s.format.IsWrite(r, body)
	if before := func() {}; isWrite {
		s.Locked(func() {
			if s.beforeWrite != nil {
				before, s.beforeWrite = s.beforeWrite, nil
			}
		})
		before()
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case isWrite && s.Commits(ThrottlesWrite), !isWrite && s.Commits(ThrottlesRead):
		w.Header().Set("Retry-After", RetryAfter)
		http.Error(w, "private words", http.StatusTooManyRequests)
	case isWrite && s.Commits(DelaysWrite):
		late := r.Clone(context.WithoutCancel(r.Context()))
		s.delayed = func() { s.format.ServeHTTP(httptest.NewRecorder(), late) }
		http.Error(w, "private words", http.StatusGatewayTimeout)
	case isWrite && s.Commits(LosesAnswer):
		s.format.ServeHTTP(httptest.NewRecorder(), r)
		panic(http.ErrAbortHandler)
	default:
		s.format.ServeHTTP(w, r)
	}
}
