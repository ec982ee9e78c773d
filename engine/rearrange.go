package engine

import (
	"cmp"
	"iter"
	"slices"
)

// Serving orders one after another can leave a later one with nothing, where an earlier one would have
// been as well off with its second choice. Rearranging saves such orders, and takes from nobody.

const (
	// dozen is the most contested orders that are searched together.
	dozen = 12
	// Effort is counted in tries of a way, so that the plan never depends on the machine that makes it.
	effortForAGroup   = 30_000_000
	effortForAnOrder  = 3_000
	failuresForARival = 3
)

// A rival is an order that has a fix or could have one, with the ways that are open to each of its jobs.
type rival struct {
	*draft
	ways     [][]*way
	first    []Fix     // its first choices: what the priority order gave it, or else would have liked to
	madeWay  []OrderID // those that were saved by its giving them up
	failures int       // of searches that it was drawn into
}

func (r *rival) contests() iter.Seq[*contest] {
	return func(yield func(*contest) bool) {
		for _, w := range slices.Concat(r.ways...) {
			for _, c := range w.wants {
				if !yield(c) {
					return
				}
			}
		}
	}
}

// holds reports whether the fixes that a rival has take part in a contest.
func (r *rival) holds(c *contest) bool {
	for i, ways := range r.ways {
		if slices.ContainsFunc(ways, func(w *way) bool { return w.fix.isLike(r.picks[i].fix) && slices.Contains(w.wants, c) }) {
			return r.isSaved()
		}
	}
	return false
}

func (r *rival) isOpen() bool {
	return !r.isSaved() || slices.ContainsFunc(r.ways, func(ways []*way) bool { return len(ways) > 1 })
}

func isUnsaved(r *rival) bool { return !r.isSaved() }

func (p *planner) rearrange(drafts []*draft) {
	if !slices.ContainsFunc(drafts, func(d *draft) bool { return slices.Contains(forWant, d.ruling.reason) }) {
		return
	}
	for _, group := range groupsOf(p.rivalsAmong(drafts)) {
		if !slices.ContainsFunc(group, isUnsaved) {
			continue
		}
		p.sortIntoKinds(group)
		open := slices.DeleteFunc(slices.Clone(group), func(r *rival) bool { return !r.isOpen() })
		improved, isBest := false, false
		if len(open) <= dozen {
			improved, isBest = p.improve(group, effortForAGroup)
		}
		if !isBest && p.improveOneByOne(open) || improved {
			p.explain(group)
		}
	}
}

// forWant lists the reasons that another order's fix can be the cause of. The last two are given when
// the only swap that is left is one that the notes mention, or that there is no time to ask about.
var forWant = []Reason{ReasonNoStock, ReasonNoEquipment, ReasonNote, ReasonNoTime}

// rivalsAmong returns the orders whose outcome is open to change, and finds what they compete for.
func (p *planner) rivalsAmong(drafts []*draft) (rivals []*rival) {
	for _, d := range drafts {
		if d.isSaved() || slices.Contains(forWant, d.ruling.reason) {
			rivals = append(rivals, &rival{draft: d})
		}
	}
	p.setSavedAside(rivals, -1)
	for _, r := range rivals {
		for _, j := range r.jobs {
			ways := p.waysOf(j, r.wishes)
			if r.ruling.verdict() == Auto { // nobody is asked who would not have been
				ways = slices.DeleteFunc(ways, func(w *way) bool { return w.verdict() != Auto })
			}
			r.ways = append(r.ways, ways)
			if len(ways) > 0 {
				r.first = append(r.first, ways[0].fix)
			}
		}
		if r.isSaved() {
			r.first = r.fixes()
		}
	}
	// An order with no choice keeps what it has, which may leave others with none.
	for range 2 {
		rivals = slices.DeleteFunc(rivals, func(r *rival) bool {
			isSettled := !r.isOpen() && !slices.ContainsFunc(slices.Concat(r.ways...), func(w *way) bool { return w.varies })
			if isSettled {
				p.setAllAside(r.draft, 1)
			}
			return isSettled
		})
		rivals = slices.DeleteFunc(rivals, func(r *rival) bool {
			for i := range r.ways {
				r.ways[i] = slices.DeleteFunc(r.ways[i], func(w *way) bool { _, ok := p.try(w); return !ok })
			}
			return !r.isSaved() && slices.ContainsFunc(r.ways, func(ways []*way) bool { return len(ways) == 0 })
		})
	}
	p.findContests(rivals)
	p.setSavedAside(rivals, 1)
	return rivals
}

func (p *planner) setSavedAside(rivals []*rival, times int) {
	for _, r := range rivals {
		if r.isSaved() {
			p.setAllAside(r.draft, times)
		}
	}
}

// improve gives some rivals the best arrangement that it finds, while all others keep what they have.
func (p *planner) improve(rivals []*rival, effort int) (improved, isBest bool) {
	p.setSavedAside(rivals, -1)
	best, isBest := p.search(rivals, effort)
	var saved []OrderID
	for i, picks := range best {
		if picks != nil && !rivals[i].isSaved() {
			saved = append(saved, rivals[i].jobs[0].order.ID)
		}
	}
	for i, picks := range best {
		if r := rivals[i]; picks != nil {
			if r.isSaved() && !slices.EqualFunc(picks, r.picks, func(a, b pick) bool { return a.fix.isLike(b.fix) }) {
				r.madeWay = append(r.madeWay, saved...)
			}
			r.picks = picks
			p.ruleOn(r.draft)
		}
	}
	p.setSavedAside(rivals, 1)
	return best != nil, isBest
}

// improveOneByOne is for a group that is too large to search whole. Each order that has no fix is searched
// with the nearest earlier ones that hold what it wants, and those that hold what they could take instead.
// A rival is drawn into only a few failures, which keeps the whole effort linear.
func (p *planner) improveOneByOne(group []*rival) (improved bool) {
	holders := map[*contest][]*rival{}
	for _, r := range group {
		if !r.isSaved() {
			near := neighbours(r, holders)
			helped, _ := p.improve(near, effortForAnOrder)
			for i := 0; !helped && i < len(near); i++ {
				near[i].failures++
			}
			improved = improved || helped
		}
		for c := range r.contests() {
			if held := holders[c]; r.isOpen() && r.holds(c) && (len(held) == 0 || held[len(held)-1] != r) {
				holders[c] = append(held, r)
			}
		}
	}
	return improved
}

// neighbours takes from each contest in turn, so that one with many holders does not crowd out the rest.
func neighbours(r *rival, holders map[*contest][]*rival) []*rival {
	near, contests := []*rival{r}, slices.Collect(r.contests())
	for i := 0; i < len(contests) && len(near) < dozen; i++ {
		c := contests[i]
		for at, other := range slices.Backward(holders[c]) {
			if other.failures >= failuresForARival || !other.holds(c) {
				holders[c] = slices.Delete(holders[c], at, at+1)
			} else if !slices.Contains(near, other) {
				near, contests = append(near, other), slices.AppendSeq(contests, other.contests())
				break
			}
		}
	}
	slices.SortFunc(near, func(a, b *rival) int { return cmp.Compare(a.rank, b.rank) })
	return near
}

// explain brings the reasons of a rearranged group up to date.
func (p *planner) explain(group []*rival) {
	for _, r := range group {
		if !r.isSaved() {
			p.serve(r.draft) // what there is to spare has changed
			continue
		}
		var cause Message
		switch n := len(r.madeWay); {
		case n == 0:
			cause = say(SaysNotEnoughForAll)
		case n == 1:
			cause = say(SaysToFixOrder, r.madeWay[0])
		case n <= 3:
			cause = say(SaysToFixOrders, sayList(r.madeWay))
		default:
			cause = say(SaysToFixManyOrders, r.madeWay[0], number(n-1))
		}
		for i, pick := range r.picks {
			takes, leaves := difference(pick.fix, r.first[i])
			switch {
			case takes.Equal(leaves):
			case len(r.picks) == 1:
				r.asides = append(r.asides, say(SaysSecondChoice, takes, leaves, cause))
			default:
				r.asides = append(r.asides, say(SaysSecondChoiceOfLine, Literal(pick.fix.Item), takes, leaves, cause))
			}
		}
	}
}

// difference names two fixes of one line by the first thing that tells them apart.
func difference(a, b Fix) (Message, Message) {
	switch {
	case a.Use != b.Use:
		return a.Use.message(), b.Use.message()
	case a.Recipe != b.Recipe:
		return a.Substitution.Name(), b.Substitution.Name()
	}
	return a.Move.Name(), b.Move.Name()
}

func (f Fix) isLike(other Fix) bool {
	return f.Recipe == other.Recipe && f.InsteadOf == other.InsteadOf && f.Use == other.Use && f.Machine == other.Machine
}
