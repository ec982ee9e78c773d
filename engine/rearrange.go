package engine

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"iter"
	"slices"
	"time"
)

// Serving orders one after another can leave a later one with nothing, where an earlier one would have
// been as well off with its second choice. Rearranging saves such orders, and takes from nobody.

const (
	// maxSearchedTogether is the most contested orders that are searched together.
	maxSearchedTogether = 12
	// Effort is counted in tries of a candidate and not in time, so that the plan never depends on the speed of
	// the computer.
	effortForAGroup   = 30_000_000
	effortForAnOrder  = 3_000
	maxFailedSearches = 3
)

// A competitor is an order that has a fix or could have one, with the candidates for each of its jobs.
type competitor struct {
	*draft
	candidates   [][]*candidateFix
	firstChoices []Fix     // its first choices: what the priority order gave it, or else would have liked to
	savedOrders  []OrderID // the orders that got a fix because it gave those up
	failures     int       // how many failed searches it was part of
}

func (order *competitor) resources() iter.Seq[*scarceResource] {
	return func(yield func(*scarceResource) bool) {
		for _, cand := range slices.Concat(order.candidates...) {
			for _, c := range cand.competesFor {
				if !yield(c) {
					return
				}
			}
		}
	}
}

// holds reports whether the fixes that a competitor has use a scarce resource.
func (order *competitor) holds(c *scarceResource) bool {
	for i, candidates := range order.candidates {
		if slices.ContainsFunc(candidates, func(cand *candidateFix) bool {
			return cand.fix.isLike(order.picks[i].fix) && slices.Contains(cand.competesFor, c)
		}) {
			return order.isSaved()
		}
	}
	return false
}

// canChange reports whether a search could give the order anything else: it has no fix, or has a choice.
func (order *competitor) canChange() bool {
	return !order.isSaved() || slices.ContainsFunc(order.candidates, func(candidates []*candidateFix) bool { return len(candidates) > 1 })
}

func isUnsaved(order *competitor) bool { return !order.isSaved() }

// rearrange gives fixes to orders that have none, by moving other orders to their second choices. A small group of
// competitors is searched exhaustively, and a large one order by order.
func (p *planner) rearrange(drafts []*draft) {
	if !slices.ContainsFunc(drafts, func(d *draft) bool { return slices.Contains(reasonsOfCompetition, d.ruling.reason) }) {
		return
	}
	for _, group := range independentGroups(p.competitorsAmong(drafts)) {
		if !slices.ContainsFunc(group, isUnsaved) {
			continue
		}
		p.numberEquivalentCandidates(group)
		open := slices.DeleteFunc(slices.Clone(group), func(order *competitor) bool { return !order.canChange() })
		improved, isBest := false, false
		if len(open) <= maxSearchedTogether {
			improved, isBest = p.improve(group, effortForAGroup)
		}
		if !isBest && p.improveOneByOne(open) || improved {
			p.explain(group)
		}
	}
}

// reasonsOfCompetition lists the reasons that another order's fix can be the cause of. The last two are given when
// the only swap that is left is one that the notes mention, or that there is no time to ask about.
var reasonsOfCompetition = []Reason{ReasonNoStock, ReasonNoEquipment, ReasonNote, ReasonNoTime}

// competitorsAmong returns the orders whose outcome is open to change, and finds what they compete for.
func (p *planner) competitorsAmong(drafts []*draft) (competitors []*competitor) {
	for _, d := range drafts {
		if d.isSaved() || slices.Contains(reasonsOfCompetition, d.ruling.reason) {
			competitors = append(competitors, &competitor{draft: d})
		}
	}
	p.setSavedAside(competitors, -1)
	for _, order := range competitors {
		for _, j := range order.jobs {
			candidates := p.candidatesFor(j, order.customerRules)
			if order.ruling.verdict() == Auto { // nobody is asked who would not have been
				candidates = slices.DeleteFunc(candidates, func(cand *candidateFix) bool { return cand.verdict() != Auto })
			}
			order.candidates = append(order.candidates, candidates)
			if len(candidates) > 0 {
				order.firstChoices = append(order.firstChoices, candidates[0].fix)
			}
		}
		if order.isSaved() {
			order.firstChoices = order.fixes()
		}
	}
	// An order with no choice keeps what it has, which may leave others with none.
	for range 2 {
		competitors = slices.DeleteFunc(competitors, func(order *competitor) bool {
			isSettled := !order.canChange() && !slices.ContainsFunc(slices.Concat(order.candidates...), func(cand *candidateFix) bool { return cand.varies })
			if isSettled {
				p.setAllAside(order.draft, 1)
			}
			return isSettled
		})
		competitors = slices.DeleteFunc(competitors, func(order *competitor) bool {
			for i := range order.candidates {
				order.candidates[i] = slices.DeleteFunc(order.candidates[i], func(cand *candidateFix) bool { _, ok := p.tryCandidate(cand); return !ok })
			}
			return !order.isSaved() && slices.ContainsFunc(order.candidates, func(candidates []*candidateFix) bool { return len(candidates) == 0 })
		})
	}
	p.findScarceResources(competitors)
	p.setSavedAside(competitors, 1)
	return competitors
}

func (p *planner) setSavedAside(competitors []*competitor, times int) {
	for _, order := range competitors {
		if order.isSaved() {
			p.setAllAside(order.draft, times)
		}
	}
}

// improve gives some competitors the best arrangement that it finds, while all others keep what they have.
func (p *planner) improve(competitors []*competitor, effort int) (improved, isBest bool) {
	p.setSavedAside(competitors, -1)
	best, isBest := p.search(competitors, effort)
	var saved []OrderID
	for i, picks := range best {
		if picks != nil && !competitors[i].isSaved() {
			saved = append(saved, competitors[i].jobs[0].order.ID)
		}
	}
	for i, picks := range best {
		if order := competitors[i]; picks != nil {
			if order.isSaved() && !slices.EqualFunc(picks, order.picks, func(a, b pick) bool { return a.fix.isLike(b.fix) }) {
				order.savedOrders = append(order.savedOrders, saved...)
			}
			order.picks = picks
			p.ruleOn(order.draft)
		}
	}
	p.setSavedAside(competitors, 1)
	return best != nil, isBest
}

// improveOneByOne is for a group that is too large to search whole. Each order that has no fix is searched with
// the nearest earlier ones that hold what it wants, and those that hold what they could take instead. A competitor
// is part of only a few failed searches, which keeps the whole effort linear.
func (p *planner) improveOneByOne(group []*competitor) (improved bool) {
	holders := map[*scarceResource][]*competitor{}
	for _, order := range group {
		if !order.isSaved() {
			near := neighbours(order, holders)
			helped, _ := p.improve(near, effortForAnOrder)
			for i := 0; !helped && i < len(near); i++ {
				near[i].failures++
			}
			improved = improved || helped
		}
		for c := range order.resources() {
			if held := holders[c]; order.canChange() && order.holds(c) && (len(held) == 0 || held[len(held)-1] != order) {
				holders[c] = append(held, order)
			}
		}
	}
	return improved
}

// neighbours returns an order with the competitors that it is to be searched with. It takes one holder of each
// resource at a time, so that one with many holders does not crowd out the rest.
func neighbours(order *competitor, holders map[*scarceResource][]*competitor) []*competitor {
	near, resources := []*competitor{order}, slices.Collect(order.resources())
	for i := 0; i < len(resources) && len(near) < maxSearchedTogether; i++ {
		c := resources[i]
		for at, other := range slices.Backward(holders[c]) {
			if other.failures >= maxFailedSearches || !other.holds(c) {
				holders[c] = slices.Delete(holders[c], at, at+1)
			} else if !slices.Contains(near, other) {
				near, resources = append(near, other), slices.AppendSeq(resources, other.resources())
				break
			}
		}
	}
	slices.SortFunc(near, func(a, b *competitor) int { return cmp.Compare(a.rank, b.rank) })
	return near
}

// explain brings the reasons of a rearranged group up to date.
func (p *planner) explain(group []*competitor) {
	for _, order := range group {
		if !order.isSaved() {
			p.assignFixes(order.draft) // what there is to spare has changed
			continue
		}
		var cause Message
		switch n := len(order.savedOrders); {
		case n == 0:
			cause = say(SaysNotEnoughForAll)
		case n == 1:
			cause = say(SaysToFixOrder, order.savedOrders[0])
		case n <= 3:
			cause = say(SaysToFixOrders, sayList(order.savedOrders))
		default:
			cause = say(SaysToFixManyOrders, order.savedOrders[0], number(n-1))
		}
		for i, pick := range order.picks {
			takes, leaves := difference(pick.fix, order.firstChoices[i])
			switch {
			case takes.Equal(leaves):
			case len(order.picks) == 1:
				order.secondChoiceNotes = append(order.secondChoiceNotes, say(SaysSecondChoice, takes, leaves, cause))
			default:
				order.secondChoiceNotes = append(order.secondChoiceNotes, say(SaysSecondChoiceOfLine, Literal(pick.fix.Item), takes, leaves, cause))
			}
		}
	}
}

// difference names two fixes of one line by the first thing that tells them apart. Both names are empty if nothing
// does.
func difference(a, b Fix) (Message, Message) {
	if a.Use != b.Use {
		return a.Use.message(), b.Use.message()
	}
	others := b.kinds()
	for i, change := range a.kinds() {
		if !change.Name().Equal(others[i].Name()) {
			return change.Name(), others[i].Name()
		}
	}
	return Message{}, Message{}
}

func (f Fix) isLike(other Fix) bool {
	return f.Recipe == other.Recipe && f.InsteadOf == other.InsteadOf && f.Use == other.Use && f.Machine == other.Machine
}

// A candidateFix is one fix that a job is permitted, and that could be had if no other fix were planned.
type candidateFix struct {
	pick
	job     *job
	variant *variant // nil for a move
	// varies is set if it could use a made component that is on hand, so that what it takes depends on who came
	// first. Its fixNeeds are then only the least that it can take.
	varies  bool
	canWait bool // there is time to ask the customer, about this line or another

	competesFor []*scarceResource // what it competes for
	weight      Quantity          // the sum of the contested goods that it is sure to take
	kind        int               // candidates of one kind take just the same
}

// candidatesFor returns a job's candidates, the automatic ones first and then in the tables' order.
func (p *planner) candidatesFor(j *job, rules customerRules) (candidates []*candidateFix) {
	add := func(r ruling, v *variant, fix Fix) {
		timely := func(r ruling) bool {
			return p.applyDeadlines(r, []*job{j}, &Proposal{Fixes: []Fix{fix}}).verdict() != Owner
		}
		if r.verdict() != Owner && timely(r) {
			candidates = append(candidates, &candidateFix{
				pick: pick{r, fix, p.needsOfFix(j, fix)}, job: j, variant: v,
				varies: v != nil && p.hasComponentsOf(v.recipe), canWait: timely(ruling{reason: ReasonNeedsConsent}),
			})
		}
	}
	if _, barred := p.ownerOnlyRuling(j, rules); barred {
		return nil
	}
	if len(j.own.short) == 0 {
		for fix := range p.onAlternatives(j, Fix{Line: j.line.ID, Item: j.line.Item}) {
			add(moved(j, fix), nil, fix)
		}
		return candidates
	}
	for _, v := range p.book.variantsOf(j.recipe) {
		if !v.helps(j) {
			continue
		}
		switch fix, obstacle := p.fixForSwap(j, v, rules); {
		case obstacle != nil:
		case p.isOut(j) && ownMachine(j, v.recipe.recipe) == "":
			for fix := range p.onAlternatives(j, fix) {
				add(rules.permit(v, j.line), v, fix)
			}
		default:
			add(rules.permit(v, j.line), v, fix)
		}
	}
	slices.SortStableFunc(candidates, func(a, b *candidateFix) int { return a.preferenceRank() - b.preferenceRank() })
	return candidates
}

// hasComponentsOf reports whether there is a counted stock of a recipe, or of any recipe in it.
func (alloc *allocation) hasComponentsOf(recipe *good) bool {
	isStocked := func(g *good) bool {
		return g.recipe != nil && g.index >= 0 && (alloc.Stock[g.name].OnHand.Sign() > 0 || len(alloc.inventory.shelf(g).dues) > 0)
	}
	return isStocked(recipe) || slices.ContainsFunc(recipe.inside, isStocked)
}

// tryCandidate returns a candidate as it would be picked now, and whether it can be had.
func (alloc *allocation) tryCandidate(cand *candidateFix) (*pick, bool) {
	if cand.varies {
		now := cand.pick
		if !alloc.reserveStock(cand.job, cand.variant, &now.fix).IsZero() {
			return nil, false
		}
		now.fixNeeds = alloc.needsOfFix(cand.job, now.fix)
		return &now, alloc.machineSchedule.areFree(now.fixNeeds.slots)
	}
	for _, need := range cand.fixNeeds.parts {
		if !alloc.inventory.shelf(need.good).available(need.quantity, cand.fixNeeds.at).Equal(need.quantity) {
			return nil, false
		}
	}
	return &cand.pick, alloc.machineSchedule.areFree(cand.fixNeeds.slots)
}

// mostNeedsOf returns the most that a candidate could take, whoever comes before it, each part with its time.
func (alloc *allocation) mostNeedsOf(cand *candidateFix) (most []fixNeeds) {
	if !cand.varies {
		return []fixNeeds{cand.fixNeeds}
	}
	j, at := cand.job, cand.fixNeeds.at
	own := fixNeeds{at: at, slots: cand.fixNeeds.slots}
	needs := cand.variant.recipe.explode(j.quantity, func(component *good, wanted Quantity) Quantity {
		s, held := alloc.inventory.shelf(component), least(wanted, alloc.inventory.heldAt(component, at, &j.own))
		if s.level == Plenty {
			return wanted
		}
		own.parts = append(own.parts, part{component, s.available(wanted.Sub(held), at)})
		if s.displaceable.Sign() > 0 { // see displacementBy
			most = append(most, fixNeeds{parts: component.explode(least(wanted.Sub(held), s.displaceable), nil), at: alloc.now})
		}
		return held
	})
	for _, need := range needs {
		own.parts = addPart(own.parts, part{need.good, atLeastZero(need.quantity.Sub(alloc.inventory.heldAt(need.good, at, &j.own)))})
	}
	return append(most, own)
}

// A scarceResource is a good, or a stretch of one machine's time, of which there is too little for all the
// candidates that need it. Resources are joined in a union-find structure: orders that no chain of them connects
// cannot affect each other.
type scarceResource struct {
	good   *good // nil for a machine
	joined *scarceResource
}

// root returns the one scarceResource that stands for all those that are joined to this one.
func (c *scarceResource) root() *scarceResource {
	for c.joined != nil {
		c.joined, c = cmp.Or(c.joined.joined, c.joined), c.joined
	}
	return c
}

func (c *scarceResource) join(other *scarceResource) {
	if root := c.root(); root != other.root() {
		root.joined = other.root()
	}
}

// A demand is the most that any of one job's candidates takes of one good, or of one machine's time.
type demand struct {
	fixNeeds
	candidates []*candidateFix
}

// findScarceResources records in each candidate what it competes for. It sets aside the most that every job could
// take, and sees what is overdrawn. None of the competitors' fixes may be set aside when it is called.
func (alloc *allocation) findScarceResources(competitors []*competitor) {
	var demands []demand
	for _, order := range competitors {
		for _, candidates := range order.candidates {
			demands = append(demands, alloc.demandsOf(candidates)...)
		}
	}
	for _, d := range demands {
		alloc.setAside(d.fixNeeds, 1)
	}
	contested := slices.DeleteFunc(slices.Clone(demands), func(d demand) bool { return !alloc.isOverdrawn(d.fixNeeds) })
	for _, d := range demands {
		alloc.setAside(d.fixNeeds, -1)
	}

	slices.SortStableFunc(contested, func(a, b demand) int { return a.at.Compare(b.at) })
	goods, stretches, until := map[*good]*scarceResource{}, map[MachineName]*scarceResource{}, map[MachineName]time.Time{}
	for _, d := range contested {
		var c *scarceResource
		if len(d.slots) == 0 {
			g := d.parts[0].good
			c = cmp.Or(goods[g], &scarceResource{good: g})
			goods[g] = c
		} else {
			s := d.slots[0]
			if !s.from.Before(until[s.machine]) {
				stretches[s.machine] = &scarceResource{}
			}
			c, until[s.machine] = stretches[s.machine], later(until[s.machine], s.to)
		}
		for _, cand := range d.candidates {
			cand.competesFor = append(cand.competesFor, c)
			if !cand.varies {
				cand.weight = cand.weight.Add(quantityOf(cand.fixNeeds.parts, c.good))
			}
		}
	}
}

func (alloc *allocation) demandsOf(candidates []*candidateFix) (demands []demand) {
	on := func(cand *candidateFix, matches func(demand) bool, fresh fixNeeds) *demand {
		i := slices.IndexFunc(demands, matches)
		if i < 0 {
			i, demands = len(demands), append(demands, demand{fixNeeds: fresh})
		}
		if d := &demands[i]; !slices.Contains(d.candidates, cand) {
			d.candidates, d.at = append(d.candidates, cand), earlier(d.at, fresh.at)
		}
		return &demands[i]
	}
	for _, cand := range candidates {
		var total []part
		var from time.Time
		for _, p := range alloc.mostNeedsOf(cand) {
			for _, need := range p.parts {
				total, from = addPart(total, need), earlier(from, p.at)
			}
		}
		for _, need := range total {
			if need.quantity.Sign() > 0 {
				d := on(cand, func(d demand) bool { return len(d.parts) > 0 && d.parts[0].good == need.good }, fixNeeds{parts: []part{need}, at: from})
				d.parts[0].quantity = greatest(d.parts[0].quantity, need.quantity)
			}
		}
		for _, s := range cand.fixNeeds.slots {
			if s.machine != "" {
				d := on(cand, func(d demand) bool { return len(d.slots) > 0 && d.slots[0].machine == s.machine }, fixNeeds{slots: []slot{s}, at: s.from})
				d.at = earlier(d.at, s.from)
				d.slots[0].from, d.slots[0].to = d.at, later(d.slots[0].to, s.to)
			}
		}
	}
	return demands
}

// isOverdrawn reports whether more is set aside than there is, of any stock or machine time that p takes.
func (alloc *allocation) isOverdrawn(p fixNeeds) bool {
	return slices.ContainsFunc(p.slots, func(s slot) bool { return alloc.machineSchedule.freeCapacity(s).Sign() < 0 }) ||
		slices.ContainsFunc(p.parts, func(need part) bool {
			s := alloc.inventory.shelf(need.good)
			return s.level != Plenty && s.spare.lowest(s.period(p.at), s.spare.size).Sign() < 0
		})
}

// independentGroups splits competitors into groups that share no scarce resource, each in priority order.
func independentGroups(competitors []*competitor) (groups [][]*competitor) {
	own := make([]*scarceResource, len(competitors))
	for i, order := range competitors {
		own[i] = &scarceResource{}
		for c := range order.resources() {
			own[i].join(c)
		}
	}
	position := map[*scarceResource]int{}
	for i, order := range competitors {
		root := own[i].root()
		if _, seen := position[root]; !seen {
			position[root], groups = len(groups), append(groups, nil)
		}
		groups[position[root]] = append(groups[position[root]], order)
	}
	return groups
}

// numberEquivalentCandidates gives the same kind to candidates that take the same from the same deliveries and
// machines, so that the search can recognise a state that it has already been in.
func (alloc *allocation) numberEquivalentCandidates(competitors []*competitor) {
	kinds := map[string]int{}
	for _, order := range competitors {
		for line, candidates := range order.candidates {
			for i, cand := range candidates {
				var key []byte
				if cand.varies {
					key = fmt.Append(key, order.rank, line, i)
				}
				for _, need := range cand.fixNeeds.parts {
					key = fmt.Appendf(key, ",%d %d %s", need.good.index, alloc.inventory.shelf(need.good).period(cand.fixNeeds.at), need.quantity)
				}
				for _, s := range cand.fixNeeds.slots {
					key = fmt.Appendf(key, ",%q %d %d", s.machine, s.from.Unix(), s.to.Unix())
				}
				if kinds[string(key)] == 0 {
					kinds[string(key)] = len(kinds) + 1
				}
				cand.kind = kinds[string(key)]
			}
		}
	}
}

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
