package storm

import (
	"hash/fnv"
	"math/rand/v2"
	"sync"
	"time"
)

// Dice are a seeded source that goroutines can share.
type dice struct {
	mu   sync.Mutex
	rand *rand.Rand
}

// newDice gives each purpose a stream of its own, so that the timing of one does not change another.
func newDice(purpose string) *dice {
	stream := fnv.New64()
	stream.Write([]byte(purpose))
	return &dice{rand: rand.New(rand.NewPCG(*seed, stream.Sum64()))}
}

func (d *dice) below(n int) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.rand.IntN(n)
}

func (d *dice) percent(chance int) bool { return d.below(100) < chance }

func (d *dice) between(least, most time.Duration) time.Duration {
	return least + time.Duration(d.below(int(most-least)))
}

func oneOf[T any](d *dice, choices ...T) T { return choices[d.below(len(choices))] }

// An odds is a fault and its chance in a hundred.
type odds struct {
	fault  figure
	chance int
}

// draw returns one of the faults, or none.
func (d *dice) draw(table []odds) figure {
	roll := d.below(100)
	for _, o := range table {
		roll -= o.chance
		if roll < 0 {
			return o.fault
		}
	}
	return ""
}
