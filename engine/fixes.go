package engine

import (
	"cmp"
	"iter"
	"slices"
	"time"
)

// chooseFix rules on one threatened job and, unless it goes to the owner, finds its fix. It sets nothing aside.
func (p *planner) chooseFix(j *job, rules customerRules) (ruling, Fix) {
	if r, barred := p.ownerOnlyRuling(j, rules); barred {
		return r, Fix{}
	}
	if len(j.own.short) == 0 {
		return p.chooseMove(j)
	}
	return p.chooseSwap(j, rules)
}

// ownerOnlyRuling returns the ruling, if there is one, that sends a job to the owner whatever is to spare.
func (p *planner) ownerOnlyRuling(j *job, rules customerRules) (ruling, bool) {
	switch stalled := p.stalledComponents(j); {
	case slices.Contains(p.forOwner, j.order.ID):
		return rule(ReasonHandedOver, SaysHandedOver), true
	case !j.isKnown():
		return ruling{ReasonUnknown, whatIsUnknown(j)}, true
	case len(stalled) > 0:
		return rule(ReasonUnknown, SaysComponentMachineOut, stalled[0].name, stalled[0].recipe.Machine), true
	case j.order.Standing == Amending:
		return rule(ReasonUnknown, SaysBeingAmended), true
	case len(j.own.short) > 0 && !rules.isIdentityClear():
		return rule(ReasonUnknown, SaysCustomerUnclear), true
	case j.task.State == Started:
		return rule(ReasonStarted, SaysStarted), true
	case j.order.Standing == Disputed:
		return rule(ReasonConflict, SaysDisputed), true
	case len(j.own.short) == 0:
		return ruling{}, false
	}
	return rules.forbidsAllSwaps(p.Settings)
}

func whatIsUnknown(j *job) Message {
	switch {
	case j.recipe == nil:
		return say(SaysNoRecipe, Literal(cmp.Or(string(j.line.Recipe), j.line.Item)))
	case j.recipe.unknown:
		return say(SaysRecipeIncomplete, j.recipe.name)
	case !j.line.quantityKnown():
		return say(SaysQuantityUnknown)
	}
	return say(SaysStartUnknown)
}

func (p *planner) chooseMove(j *job) (ruling, Fix) {
	fix, ok := p.onAlternative(j, Fix{Line: j.line.ID, Item: j.line.Item})
	if !ok {
		return noEquipment(j), Fix{}
	}
	return moved(j, fix), fix
}

func moved(j *job, fix Fix) ruling {
	return rule(ReasonMoved, SaysMoved, j.task.Machine, fix.Machine)
}

func noEquipment(j *job) ruling {
	return rule(ReasonNoEquipment, SaysNoAlternative, j.task.Machine)
}

// onAlternatives yields a fix on each alternative to its job's machine that is free for it.
func (alloc *allocation) onAlternatives(j *job, fix Fix) iter.Seq[Fix] {
	return func(yield func(Fix) bool) {
		for _, fix.Machine = range cmp.Or(alloc.book.machines[j.task.Machine], &Machine{}).Alternatives {
			if fix.Machine != j.task.Machine && alloc.machineSchedule.areFree(alloc.slotsFor(j, fix)) && !yield(fix) {
				return
			}
		}
	}
}

func (alloc *allocation) onAlternative(j *job, fix Fix) (Fix, bool) {
	for first := range alloc.onAlternatives(j, fix) {
		return first, true
	}
	return Fix{}, false
}

// chooseSwap picks the best permitted of a job's possible swaps. If none is possible, the reason is that
// of the swap which got furthest.
func (p *planner) chooseSwap(j *job, rules customerRules) (ruling, Fix) {
	best, bestFix := rule(ReasonNoSwap, SaysNoSwap, j.own.short[0].good.name, j.recipe.name), Fix{}
	possible := false
	for _, v := range p.book.variantsOf(j.recipe) {
		if !v.helps(j) {
			continue
		}
		fix, obstacle := p.fixForSwap(j, v, rules)
		if obstacle != nil {
			if !possible && best.stricterThan(*obstacle) {
				best = *obstacle
			}
			continue
		}
		r := rules.permit(v, j.line)
		if r.verdict() == Auto {
			return r, fix
		}
		if !possible || r.preferenceRank() < best.preferenceRank() {
			best, bestFix, possible = r, fix, true
		}
	}
	return best, bestFix
}

// helps reports whether a swap is an authored one that replaces something which a job is short of.
func (v *variant) helps(j *job) bool {
	return !v.swap.OneOff && slices.ContainsFunc(j.own.short, func(s shortfall) bool { return s.good == v.insteadOf || v.insteadOf.contains(s.good) })
}

// fixForSwap returns the fix that a swap makes for a job, or what makes it impossible.
func (p *planner) fixForSwap(j *job, v *variant, rules customerRules) (Fix, *ruling) {
	if why := rules.ruleOut(v, j.line); !why.IsZero() {
		return Fix{}, new(rule(ReasonExcluded, SaysSwapImpossible, v.swap.Use, why))
	}
	for _, g := range v.incoming {
		p.involved[g] = true
	}
	cannot := func(why Message) (Fix, *ruling) {
		return Fix{}, new(rule(ReasonNoStock, SaysSwapImpossible, v.swap.Use, why))
	}
	fix := Fix{
		Line: j.line.ID, Item: j.line.Item,
		Substitution: Substitution{Recipe: v.recipe.name, InsteadOf: v.swap.InsteadOf, Use: v.swap.Use, Adds: v.adds, Unrecorded: v.unsure},
	}
	if !p.adjustTimesFor(j, v.recipe.recipe, &fix) {
		return cannot(say(SaysTakesTooLong))
	}
	if why := p.reserveStock(j, v, &fix); !why.IsZero() {
		return cannot(why)
	}
	if !fix.IsMove() && p.isOut(j) {
		elsewhere, ok := p.onAlternative(j, fix)
		if !ok {
			return Fix{}, new(noEquipment(j))
		}
		return elsewhere, nil
	}
	if !p.machineSchedule.areFree(p.slotsFor(j, fix)) {
		return cannot(say(SaysMachineNotFreeForIt, j.task.With(fix).Machine))
	}
	return fix, nil
}

// reserveStock fills in what a swap reserves, or says why it cannot be served.
func (alloc *allocation) reserveStock(j *job, v *variant, fix *Fix) Message {
	extra, lack := alloc.inventory.extraNeeds(batch{v.recipe, j.quantity}, alloc.claimTime(j, *fix), &j.own)
	switch {
	case lack == nil:
		if g := alloc.inventory.missingEarlier(alloc.displacementBy(j, *fix)); g != nil {
			return say(SaysDisplacesEarlierOrder, g.name)
		}
		fix.Reserves = needsOf(extra)
		return Message{}
	case alloc.inventory.shelf(lack.good).level == Uncounted:
		return say(SaysNotCounted, lack.good.name)
	}
	return say(SaysTooLittle, Literal(lack.quantity.In(lack.good.unit)), lack.good.name, Literal(lack.available.In(lack.good.unit)))
}

// adjustTimesFor fills in the machine and the times that the new recipe calls for, and reports whether there
// is time enough. A quicker recipe keeps the slot that the line has.
func (alloc *allocation) adjustTimesFor(j *job, made *Recipe, fix *Fix) bool {
	old, due := j.recipe.recipe, j.order.Due
	fix.Machine = ownMachine(j, made)
	lead, duration := compareDurations(made.LeadTime, old.LeadTime), compareDurations(made.Duration, old.Duration)
	if lead == 0 && duration == 0 {
		return true
	}
	start, length := j.task.Start, j.task.length()
	if lead > 0 && !due.IsZero() {
		start = earlier(start, due.Add(-*made.LeadTime))
		if due.Add(-*made.LeadTime).Before(alloc.now) {
			return false
		}
	}
	switch {
	case duration > 0:
		length = max(length, *made.Duration)
	case made.Duration == nil && (duration < 0 || start.Before(j.task.Start)): // it lasts until it is due
		length = max(length, due.Sub(start))
	}
	fix.Start, fix.End = start, start.Add(length)
	return length == j.task.length() || !later(start, alloc.now).Add(length).After(due)
}

// ownMachine returns the machine that a new recipe brings a job to, if it does.
func ownMachine(j *job, made *Recipe) MachineName {
	if made.Machine == j.recipe.recipe.Machine || made.Machine == j.task.Machine {
		return ""
	}
	return made.Machine
}

// compareDurations puts one that is not given before any that is.
func compareDurations(a, b *time.Duration) int {
	never := new(time.Duration(-1))
	return cmp.Compare(*cmp.Or(a, never), *cmp.Or(b, never))
}
