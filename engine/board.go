package engine

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"
)

// A board is a kitchen with all its unfinished work laid out, and every claim served that can be.
// Planning and checking both start from one, so they cannot disagree about what is possible.
type board struct {
	Kitchen
	book      *Cookbook
	now       time.Time
	jobs      []*job // by start, order and line
	turns     []turn // as they were served
	pantry    *pantry
	diary     diary
	customers func() Directory

	preferences preferenceCache
	digests     map[*good]Digest
}

// A job is one unfinished line of an open order.
type job struct {
	order    *Order
	line     *Line
	recipe   *good // nil if the line matches none
	task     Task
	due      time.Time // its task's end, or its order's if that is earlier
	quantity Quantity
	measured bool // its needs are known
	lacks    bool // as its line does
	tier     tier
	reserved *Fix
	holding
}

// A holding is what a job got when the pantry was shared out.
type holding struct{ own, reservation claims }

// A turn is some of a job's claims, at their place in the priority order.
type turn struct {
	job   *job
	parts []part
	of    *claims // the job's own, or its reservation's
}

// Tiers come before start times in the priority order.
type tier uint8

const (
	tierStarted tier = iota
	tierSwapped      // reserved and agreed swaps
	tierPinned
	tierOrdinary
	tierUntimed // a line with no start still keeps its stock from substitutes, but displaces nobody
)

func (j *job) known() bool { return j.measured && !j.task.Start.IsZero() }

func (j *job) neededAt() time.Time {
	if j.task.Start.IsZero() {
		return j.order.Due
	}
	return j.task.Start
}

// reservedTier is where a job stands for its reservation and for being planned. Its own claims keep
// their ordinary place until the swap is agreed.
func (j *job) reservedTier() tier {
	if j.reserved != nil {
		return min(j.tier, tierSwapped)
	}
	return j.tier
}

func newBoard(k Kitchen, now time.Time) (*board, error) {
	book, err := k.Cookbook()
	if err != nil {
		return nil, err
	}
	return layOut(k, book, now), nil
}

func layOut(k Kitchen, book *Cookbook, now time.Time) *board {
	b := &board{
		Kitchen: k, book: book, now: now,
		preferences: preferenceCache{}, digests: map[*good]Digest{},
		pantry:    newPantry(k, book, now, Impact{}),
		diary:     diary{now, book.machines, k.Outages, map[MachineName][]slot{}, map[MachineName]*timeline{}},
		customers: sync.OnceValue(k.Directory),
	}
	b.lineUp()
	b.turns = b.share(b.pantry, func(j *job) *holding { return &j.holding })
	return b
}

// lineUp makes the jobs. They lie in memory in the order of their starts, in which every later pass visits
// them: in a large kitchen, waiting for memory is most of the cost.
func (b *board) lineUp() {
	type entry struct {
		order  *Order
		line   *Line
		recipe *good
	}
	type place struct {
		second int64
		nano   int
		entry  int
	}
	entries, places := make([]entry, 0, len(b.Orders)), make([]place, 0, len(b.Orders))
	for i := range b.Orders {
		for l, order := 0, &b.Orders[i]; l < len(order.Lines) && order.State == Open; l++ {
			line := &order.Lines[l]
			if recipe := b.book.madeAs(*line); line.Task.State != Done && (recipe == nil || !recipe.recipe.NotProduced) {
				start := b.taskOf(order, line, recipe).Start
				entries, places = append(entries, entry{order, line, recipe}), append(places, place{start.Unix(), start.Nanosecond(), len(entries)})
			}
		}
	}
	slices.SortFunc(places, func(x, y place) int {
		if c := cmp.Or(cmp.Compare(x.second, y.second), cmp.Compare(x.nano, y.nano)); c != 0 {
			return c
		}
		if c := strings.Compare(string(entries[x.entry].order.ID), string(entries[y.entry].order.ID)); c != 0 {
			return c
		}
		return cmp.Compare(entries[x.entry].line.ID, entries[y.entry].line.ID)
	})

	jobs, ranks := make([]job, len(places)), make([]int, len(places))
	b.jobs = make([]*job, len(places))
	for rank, p := range places {
		b.jobs[rank], ranks[p.entry] = &jobs[rank], rank
	}
	for i, e := range entries {
		jobs[ranks[i]] = b.newJob(e.order, e.line, e.recipe)
	}
	for _, j := range b.jobs {
		b.enter(j)
	}
}

// showsReservation reports whether the order system shows a reserved swap. The line's own claims and task then stand for it.
func (b *board) showsReservation(line *Line, recipe *good) bool {
	r := line.Reserved
	return r != nil && r.Recipe != "" && recipe == b.book.recipeNamed(string(r.Recipe))
}

func (b *board) taskOf(order *Order, line *Line, recipe *good) Task {
	task := schedule(recipe, order.Due, line.Task)
	if b.showsReservation(line, recipe) {
		return task.With(*line.Reserved)
	}
	return task
}

func (b *board) newJob(order *Order, line *Line, recipe *good) job {
	j := job{order: order, line: line, recipe: recipe, task: b.taskOf(order, line, recipe), tier: tierOrdinary, lacks: len(line.Lacks) > 0}
	j.due = earlier(j.task.End, order.Due)
	if line.quantityKnown() {
		j.quantity, j.measured = *line.Quantity, recipe != nil && !recipe.unknown
	}
	if !b.showsReservation(line, recipe) {
		j.reserved = line.Reserved
	}
	switch {
	case j.task.State == Started:
		j.tier = tierStarted
	case line.Recipe != "" && recipe != b.book.madeAs(Line{Item: line.Item, SKU: line.SKU}):
		j.tier = tierSwapped
	case j.task.Pinned:
		j.tier = tierPinned
	case j.task.Start.IsZero():
		j.tier = tierUntimed
	}
	return j
}

func (b *board) enter(j *job) {
	if j.task.Start.IsZero() || j.task.Machine == "" && j.reserved == nil {
		return
	}
	for _, s := range append(b.reservedSlots(j), j.task.slot(b.now)) {
		if s.machine != "" {
			b.diary.booked[s.machine] = append(b.diary.booked[s.machine], s)
		}
	}
}

// slotsFor returns the machine time that a fix takes beyond what its job has.
func (b *board) slotsFor(j *job, f Fix) []slot {
	return j.task.With(f).slot(b.now).beyond(j.task.slot(b.now))
}

func (b *board) reservedSlots(j *job) []slot {
	if j.reserved == nil || j.task.Start.IsZero() {
		return nil
	}
	return b.slotsFor(j, *j.reserved)
}

// share serves every claim from a pantry, in priority order, and returns that order.
func (b *board) share(p *pantry, into func(*job) *holding) []turn {
	turns, afterwards := make([]turn, 0, len(b.jobs)), []turn(nil)
	var tiers [tierUntimed + 1][]*job
	for _, j := range b.jobs {
		tiers[j.tier] = append(tiers[j.tier], j)
		if j.reservedTier() != j.tier {
			tiers[j.reservedTier()] = append(tiers[j.reservedTier()], j)
		}
	}
	for t := tierStarted; t <= tierUntimed; t++ {
		for _, j := range tiers[t] {
			if j.reserved != nil && j.reservedTier() == t {
				held := &into(j).reservation
				*held = p.serve(b.partsOf(j.reserved.Reserves), b.claimTime(j, *j.reserved))
				turns = append(turns, turn{j, held.parts, held})
			}
			if j.tier == t && j.measured {
				at, held := later(j.neededAt(), b.now), &into(j).own
				first, last := j.byUrgency(p.needs(batch{j.recipe, j.quantity}, at))
				*held = p.serve(first, at)
				if t > tierSwapped {
					p.lend(*held)
				}
				turns = append(turns, turn{j, first, held})
				if len(last) > 0 {
					afterwards = append(afterwards, turn{j, last, held})
				}
			}
		}
	}
	for _, t := range afterwards {
		t.of.join(p.serve(t.parts, t.of.at))
	}
	return append(turns, afterwards...)
}

// byUrgency sets apart the needs that a job claims after everyone else.
func (j *job) byUrgency(needs []part) (first, last []part) {
	if !j.lacks || j.tier != tierOrdinary {
		return needs, nil
	}
	for _, need := range needs {
		if slices.Contains(j.line.Lacks, need.good.name) {
			last = append(last, need)
		} else {
			first = append(first, need)
		}
	}
	return first, last
}

func (b *board) claimTime(j *job, f Fix) time.Time { return later(j.task.With(f).Start, b.now) }

func (b *board) partsOf(needs []Need) []part {
	var parts []part
	for _, need := range needs {
		if g := b.book.goods[need.Name]; g != nil {
			parts = append(parts, part{g, need.Quantity})
		}
	}
	return parts
}

// A portion is the stock and the machine time that one fix takes.
type portion struct {
	parts     []part
	at        time.Time
	displaced displacement
	slots     []slot
}

func (b *board) portionFor(j *job, f Fix) portion {
	return portion{b.partsOf(f.Reserves), b.claimTime(j, f), b.displacementBy(j, f), b.slotsFor(j, f)}
}

// setAside takes a portion that can be had, or with -1 gives it back.
func (b *board) setAside(p portion, times int) {
	for _, need := range p.parts {
		if times < 0 {
			need.quantity = need.quantity.Neg()
		}
		b.pantry.shelf(need.good).take(need.quantity, p.at)
	}
	b.pantry.bring(p.displaced, times)
	b.diary.book(p.slots, times)
}

// take sets aside what a fix needs.
func (b *board) take(j *job, f Fix) portion {
	p := b.portionFor(j, f)
	b.setAside(p, 1)
	return p
}

// dropReservation frees what an earlier plan set aside for a job.
func (b *board) dropReservation(j *job) {
	b.pantry.release(j.reservation)
	b.diary.book(b.reservedSlots(j), -1)
	j.reservation = claims{}
}

func (b *board) isOut(j *job) bool {
	return len(b.Outages) > 0 && !j.task.Start.IsZero() && b.diary.isOut(j.task.slot(b.now))
}
