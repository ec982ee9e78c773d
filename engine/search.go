package engine

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// A search tries the arrangements of some rivals' ways, order by order and line by line, on the board
// itself. It leaves out only what cannot beat the best so far, so if its effort lasts it is exact.
type search struct {
	*board
	rivals []*rival
	ways   [][][]*way // by rival and job, the one that it has first
	light  []Quantity // the least weight of each rival
	least  []part     // the least that any way takes of each contested good
	effort int

	picks [][]*pick        // a rival's are nil while it has no fix
	kinds []int            // of the ways that are taken
	seen  map[string]score // the best that has reached each state of the board

	best      score
	bestPicks [][]pick
}

// A score is how much better an arrangement is than the one that the search began with.
type score struct {
	saved   int
	who     uint // a bit for each rival that had no fix, the highest priority first
	changes int  // to orders that had one
}

func (s score) beats(other score) bool {
	return cmp.Or(cmp.Compare(s.saved, other.saved), cmp.Compare(s.who, other.who), cmp.Compare(other.changes, s.changes)) > 0
}

// with returns the score once the next rival that had no fix is saved, or is not.
func (s score) with(saved bool) score {
	s.who <<= 1
	if saved {
		s.saved, s.who = s.saved+1, s.who|1
	}
	return s
}

// search returns the picks of the best arrangement, or nil if none saves another order, and whether
// it tried all that it had to. None of the rivals' portions is set aside, before or after.
func (b *board) search(rivals []*rival, effort int) (best [][]pick, finished bool) {
	s := search{board: b, rivals: rivals, effort: effort, picks: make([][]*pick, len(rivals)), seen: map[string]score{}}
	for _, r := range rivals {
		var light Quantity
		ways := make([][]*way, len(r.ways))
		for i := range ways {
			ways[i] = r.ways[i]
			if len(ways[i]) == 0 {
				return nil, true
			}
			if has := slices.IndexFunc(ways[i], func(w *way) bool { return w.fix.isLike(r.picks[i].fix) }); has > 0 && r.isSaved() {
				ways[i] = slices.Concat(ways[i][has:has+1], ways[i][:has], ways[i][has+1:])
			}
			light = light.Add(slices.MinFunc(ways[i], func(a, b *way) int { return a.weight.Cmp(b.weight) }).weight)
		}
		s.ways, s.light = append(s.ways, ways), append(s.light, light)
		for _, w := range slices.Concat(ways...) {
			s.noteLeast(w)
		}
	}
	s.fromRival(0, score{})
	return s.bestPicks, s.effort > 0
}

func (s *search) noteLeast(w *way) {
	for _, c := range w.wants {
		takes := quantityOf(w.portion.parts, c.good)
		if i := slices.IndexFunc(s.least, func(p part) bool { return p.good == c.good }); i >= 0 {
			s.least[i].quantity = least(s.least[i].quantity, takes)
		} else if c.good != nil {
			s.least = append(s.least, part{c.good, takes})
		}
	}
}

// room returns what is left of all the contested goods together, without the scraps that nobody could use.
func (s *search) room() (room Quantity) {
	for _, p := range s.least {
		spare := &s.pantry.shelf(p.good).spare
		if left := spare.lowest(spare.size-1, spare.size); left.Cmp(p.quantity) >= 0 {
			room = room.Add(left)
		}
	}
	return room
}

func (s *search) fromRival(at int, sofar score) {
	if s.effort <= 0 || !s.couldWin(at, sofar) {
		return
	}
	if at == len(s.rivals) {
		s.keep(sofar)
		return
	}
	if s.isRepeat(at, sofar) {
		return
	}
	s.picks[at] = make([]*pick, len(s.ways[at]))
	s.fromJob(at, 0, sofar, terms{})
	s.picks[at] = nil
	if !s.rivals[at].isSaved() {
		s.fromRival(at+1, sofar.with(false))
	}
}

// terms are what an order's ways so far add up to.
type terms struct{ asks, cannotWait, changed bool }

func (s *search) fromJob(at, job int, sofar score, t terms) {
	r := s.rivals[at]
	if job == len(r.jobs) {
		if !r.isSaved() {
			sofar = sofar.with(true)
		} else if t.changed {
			sofar.changes++
		}
		s.fromRival(at+1, sofar)
		return
	}
	for _, w := range s.ways[at][job] {
		next := terms{t.asks || w.verdict() == Ask, t.cannotWait || !w.canWait, t.changed || !w.fix.isLike(r.picks[job].fix)}
		pick, ok := s.try(w)
		if !ok || next.asks && next.cannotWait || s.effort <= 0 {
			continue
		}
		s.setAside(pick.portion, 1)
		s.picks[at][job], s.kinds = pick, append(s.kinds, w.kind)
		s.fromJob(at, job+1, sofar, next)
		s.kinds = s.kinds[:len(s.kinds)-1]
		s.setAside(pick.portion, -1)
	}
}

// try charges for a way roughly what it costs to work out.
func (s *search) try(w *way) (*pick, bool) {
	s.effort -= 1 + 10*len(w.portion.slots)
	if w.varies {
		s.effort -= 30
	}
	return s.board.try(w)
}

// couldWin is optimistic: it takes the remaining rivals each alone, and their goods as all one heap.
func (s *search) couldWin(at int, sofar score) bool {
	room, hopefuls, unsaved := s.room(), make([]Quantity, 0, dozen), 0
	for i := at; i < len(s.rivals); i++ {
		s.effort--
		r := s.rivals[i]
		fits := !r.isOpen() || !slices.ContainsFunc(s.ways[i], func(ways []*way) bool {
			return !slices.ContainsFunc(ways, func(w *way) bool { _, ok := s.try(w); return ok })
		})
		switch {
		case r.isSaved() && !fits:
			return false
		case r.isSaved():
			room = room.Sub(s.light[i])
		case fits:
			hopefuls = append(hopefuls, s.light[i])
			fallthrough
		default:
			unsaved++
		}
	}
	if room.Sign() < 0 {
		return false
	}
	slices.SortFunc(hopefuls, Quantity.Cmp)
	for i := range unsaved {
		if i < len(hopefuls) {
			room = room.Sub(hopefuls[i])
		}
		sofar = sofar.with(i < len(hopefuls) && room.Sign() >= 0)
	}
	return sofar.beats(s.best)
}

// isRepeat reports whether the rivals so far have taken just the same before, to no worse effect.
func (s *search) isRepeat(at int, sofar score) bool {
	s.effort -= len(s.kinds)
	key := binary.AppendVarint(nil, int64(at))
	for _, kind := range slices.Sorted(slices.Values(s.kinds)) {
		key = binary.AppendVarint(key, int64(kind))
	}
	if before, seen := s.seen[string(key)]; seen && !sofar.beats(before) {
		return true
	}
	s.seen[string(key)] = sofar
	return false
}

func (s *search) keep(better score) {
	s.best, s.bestPicks = better, make([][]pick, len(s.picks))
	for i, picks := range s.picks {
		for _, pick := range picks {
			s.bestPicks[i] = append(s.bestPicks[i], *pick)
		}
	}
}
