package engine

import "slices"

// A way is one fix that a job is permitted, and that could be had if no other fix were planned.
type way struct {
	pick
	job     *job
	variant *variant // nil for a move
	// varies is set if it could use a made component that is on hand, so that what it takes depends on
	// who came first. Its portion is then only the least that it can take.
	varies  bool
	canWait bool // there is time to ask the customer, about this line or another

	wants  []*contest // what it competes for
	weight Quantity   // the sum of the contested goods that it is sure to take
	kind   int        // ways of one kind take just the same
}

// waysOf returns a job's ways, the automatic ones first and then in the tables' order.
func (p *planner) waysOf(j *job, w wishes) (ways []*way) {
	add := func(r ruling, v *variant, fix Fix) {
		timely := func(r ruling) bool { return p.inTime(r, []*job{j}, &Proposal{Fixes: []Fix{fix}}).verdict() != Owner }
		if r.verdict() != Owner && timely(r) {
			ways = append(ways, &way{
				pick: pick{r, fix, p.portionFor(j, fix)}, job: j, variant: v,
				varies: v != nil && p.hasComponentsOf(v.recipe), canWait: timely(ruling{reason: ReasonNeedsConsent}),
			})
		}
	}
	if _, barred := p.bar(j, w); barred {
		return nil
	}
	if len(j.own.short) == 0 {
		for fix := range p.onAlternatives(j, Fix{Line: j.line.ID, Item: j.line.Item}) {
			add(moved(j, fix), nil, fix)
		}
		return ways
	}
	for _, v := range p.book.variantsOf(j.recipe) {
		if !v.helps(j) {
			continue
		}
		switch fix, obstacle := p.fit(j, v, w); {
		case obstacle != nil:
		case p.isOut(j) && ownMachine(j, v.recipe.recipe) == "":
			for fix := range p.onAlternatives(j, fix) {
				add(w.permit(v, j.line), v, fix)
			}
		default:
			add(w.permit(v, j.line), v, fix)
		}
	}
	slices.SortStableFunc(ways, func(a, b *way) int { return a.nearness() - b.nearness() })
	return ways
}

// hasComponentsOf reports whether there is a counted stock of a recipe, or of any recipe in it.
func (b *board) hasComponentsOf(recipe *good) bool {
	isStocked := func(g *good) bool {
		return g.recipe != nil && g.index >= 0 && (b.Stock[g.name].OnHand.Sign() > 0 || len(b.pantry.shelf(g).dues) > 0)
	}
	return isStocked(recipe) || slices.ContainsFunc(recipe.inside, isStocked)
}

// try returns a way as it would be picked now, and whether it can be had.
func (b *board) try(w *way) (*pick, bool) {
	if w.varies {
		now := w.pick
		if !b.stock(w.job, w.variant, &now.fix).IsZero() {
			return nil, false
		}
		now.portion = b.portionFor(w.job, now.fix)
		return &now, b.diary.areFree(now.portion.slots)
	}
	for _, need := range w.portion.parts {
		if !b.pantry.shelf(need.good).available(need.quantity, w.portion.at).Equal(need.quantity) {
			return nil, false
		}
	}
	return &w.pick, b.diary.areFree(w.portion.slots)
}

// mostOf returns the most that a way could take, whoever comes before it, each part with its time.
func (b *board) mostOf(w *way) (most []portion) {
	if !w.varies {
		return []portion{w.portion}
	}
	j, at := w.job, w.portion.at
	own := portion{at: at, slots: w.portion.slots}
	needs := w.variant.recipe.explode(j.quantity, func(component *good, wanted Quantity) Quantity {
		s, held := b.pantry.shelf(component), least(wanted, b.pantry.own(component, at, &j.own))
		if s.level == Plenty {
			return wanted
		}
		own.parts = append(own.parts, part{component, s.available(wanted.Sub(held), at)})
		if s.lent.Sign() > 0 { // see displacementBy
			most = append(most, portion{parts: component.explode(least(wanted.Sub(held), s.lent), nil), at: b.now})
		}
		return held
	})
	for _, need := range needs {
		own.parts = addPart(own.parts, part{need.good, atLeastZero(need.quantity.Sub(b.pantry.own(need.good, at, &j.own)))})
	}
	return append(most, own)
}
