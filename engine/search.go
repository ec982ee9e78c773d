package engine

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// A search tries the arrangements of some competitors' candidates, order by order and line by line, on the
// allocation itself. It leaves out only what cannot beat the best so far, so if its effort lasts it is exact.
type search struct {
	*allocation
	competitors []*competitor
	candidates  [][][]*candidateFix // by competitor and job, the one that it has first
	minWeights  []Quantity          // the least weight of each competitor
	minTaken    []part              // the least that any candidate takes of each contested good
	effort      int

	picks [][]*pick        // a competitor's are nil while it has no fix
	kinds []int            // of the candidates that are taken
	seen  map[string]score // the best that has reached each state of the allocation

	best      score
	bestPicks [][]pick
}

// A score is how much better an arrangement is than the one that the search began with.
type score struct {
	saved     int
	savedMask uint // a bit for each competitor that had no fix, the highest priority first
	changes   int  // to orders that had one
}

func (s score) beats(other score) bool {
	return cmp.Or(cmp.Compare(s.saved, other.saved), cmp.Compare(s.savedMask, other.savedMask), cmp.Compare(other.changes, s.changes)) > 0
}

// with returns the score once the next competitor that had no fix is saved, or is not.
func (s score) with(saved bool) score {
	s.savedMask <<= 1
	if saved {
		s.saved, s.savedMask = s.saved+1, s.savedMask|1
	}
	return s
}

// search returns the picks of the best arrangement, or nil if none saves another order, and whether it tried all
// that it had to. None of the competitors' fixes is set aside, before or after.
func (alloc *allocation) search(competitors []*competitor, effort int) (best [][]pick, finished bool) {
	s := search{allocation: alloc, competitors: competitors, effort: effort, picks: make([][]*pick, len(competitors)), seen: map[string]score{}}
	for _, order := range competitors {
		var light Quantity
		candidates := make([][]*candidateFix, len(order.candidates))
		for i := range candidates {
			candidates[i] = order.candidates[i]
			if len(candidates[i]) == 0 {
				return nil, true
			}
			if has := slices.IndexFunc(candidates[i], func(cand *candidateFix) bool { return cand.fix.isLike(order.picks[i].fix) }); has > 0 && order.isSaved() {
				candidates[i] = slices.Concat(candidates[i][has:has+1], candidates[i][:has], candidates[i][has+1:])
			}
			light = light.Add(slices.MinFunc(candidates[i], func(a, b *candidateFix) int { return a.weight.Cmp(b.weight) }).weight)
		}
		s.candidates, s.minWeights = append(s.candidates, candidates), append(s.minWeights, light)
		for _, cand := range slices.Concat(candidates...) {
			s.recordMinTaken(cand)
		}
	}
	s.fromCompetitor(0, score{})
	return s.bestPicks, s.effort > 0
}

func (s *search) recordMinTaken(cand *candidateFix) {
	for _, c := range cand.competesFor {
		takes := quantityOf(cand.fixNeeds.parts, c.good)
		if i := slices.IndexFunc(s.minTaken, func(p part) bool { return p.good == c.good }); i >= 0 {
			s.minTaken[i].quantity = least(s.minTaken[i].quantity, takes)
		} else if c.good != nil {
			s.minTaken = append(s.minTaken, part{c.good, takes})
		}
	}
}

// spareTotal returns what is left of all the contested goods together, without remainders that are too small for
// any candidate.
func (s *search) spareTotal() (spareTotal Quantity) {
	for _, p := range s.minTaken {
		spare := &s.inventory.shelf(p.good).spare
		if left := spare.lowest(spare.size-1, spare.size); left.Cmp(p.quantity) >= 0 {
			spareTotal = spareTotal.Add(left)
		}
	}
	return spareTotal
}

// fromCompetitor tries every arrangement of the competitors from index at onwards.
func (s *search) fromCompetitor(at int, sofar score) {
	if s.effort <= 0 || !s.couldWin(at, sofar) {
		return
	}
	if at == len(s.competitors) {
		s.keep(sofar)
		return
	}
	if s.isRepeat(at, sofar) {
		return
	}
	s.picks[at] = make([]*pick, len(s.candidates[at]))
	s.fromJob(at, 0, sofar, pickSummary{})
	s.picks[at] = nil
	if !s.competitors[at].isSaved() {
		s.fromCompetitor(at+1, sofar.with(false))
	}
}

// A pickSummary is what the candidates picked so far for one order add up to. An order cannot both ask its
// customer and have a line that cannot wait for the answer.
type pickSummary struct{ asks, cannotWait, changed bool }

// fromJob tries every candidate for one job of a competitor, and goes on to its next job.
func (s *search) fromJob(at, job int, sofar score, t pickSummary) {
	order := s.competitors[at]
	if job == len(order.jobs) {
		if !order.isSaved() {
			sofar = sofar.with(true)
		} else if t.changed {
			sofar.changes++
		}
		s.fromCompetitor(at+1, sofar)
		return
	}
	for _, cand := range s.candidates[at][job] {
		next := pickSummary{t.asks || cand.verdict() == Ask, t.cannotWait || !cand.canWait, t.changed || !cand.fix.isLike(order.picks[job].fix)}
		pick, ok := s.tryCounted(cand)
		if !ok || next.asks && next.cannotWait || s.effort <= 0 {
			continue
		}
		s.setAside(pick.fixNeeds, 1)
		s.picks[at][job], s.kinds = pick, append(s.kinds, cand.kind)
		s.fromJob(at, job+1, sofar, next)
		s.kinds = s.kinds[:len(s.kinds)-1]
		s.setAside(pick.fixNeeds, -1)
	}
}

// tryCounted is tryCandidate, and deducts from the effort roughly what the candidate costs to work out.
func (s *search) tryCounted(cand *candidateFix) (*pick, bool) {
	s.effort -= 1 + 10*len(cand.fixNeeds.slots)
	if cand.varies {
		s.effort -= 30
	}
	return s.tryCandidate(cand)
}

// couldWin is the bound of the branch-and-bound search. It is optimistic: it tries each remaining competitor
// alone, and treats all the scarce goods as one total.
func (s *search) couldWin(at int, sofar score) bool {
	room, savableWeights, unsaved := s.spareTotal(), make([]Quantity, 0, maxSearchedTogether), 0
	for i := at; i < len(s.competitors); i++ {
		s.effort--
		order := s.competitors[i]
		fits := !order.canChange() || !slices.ContainsFunc(s.candidates[i], func(candidates []*candidateFix) bool {
			return !slices.ContainsFunc(candidates, func(cand *candidateFix) bool { _, ok := s.tryCounted(cand); return ok })
		})
		switch {
		case order.isSaved() && !fits:
			return false
		case order.isSaved():
			room = room.Sub(s.minWeights[i])
		case fits:
			savableWeights = append(savableWeights, s.minWeights[i])
			fallthrough
		default:
			unsaved++
		}
	}
	if room.Sign() < 0 {
		return false
	}
	slices.SortFunc(savableWeights, Quantity.Cmp)
	for i := range unsaved {
		if i < len(savableWeights) {
			room = room.Sub(savableWeights[i])
		}
		sofar = sofar.with(i < len(savableWeights) && room.Sign() >= 0)
	}
	return sofar.beats(s.best)
}

// isRepeat reports whether the competitors so far have taken just the same before, to no worse effect.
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
