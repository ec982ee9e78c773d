package engine

import "slices"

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
