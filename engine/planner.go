package engine

import (
	"cmp"
	"maps"
	"time"
)

// Plan works out which orders are threatened and what may be done about each. The kitchen is the
// one after the facts. The only error is a catalog that [NewCookbook] refuses.
func (k Kitchen) Plan(r Request) (Plan, error) {
	alloc, err := newAllocation(k, r.Now)
	if err != nil {
		return Plan{}, err
	}
	blame := alloc.blame(r.Impact)
	threatened := blame.threatened(r.Only)

	plan := Plan{Orders: make([]Proposal, len(threatened)), Untouched: -len(threatened), Advice: blame.advise(threatened)}
	if r.Excerpt > 0 {
		plan.Excerpt = alloc.excerpt(threatened, r.Excerpt)
	}
	p, drafts := planner{alloc, maps.Clone(blame.touched), r.ForOwner}, make([]*draft, len(threatened))
	for i, jobs := range threatened {
		for _, j := range jobs {
			if j.order.Standing != Amending { // a write that may still land keeps its reservation
				p.dropReservation(j)
			}
		}
		order := jobs[0].order
		drafts[i] = &draft{rank: i, jobs: jobs, customerRules: p.customerRulesFor(order)}
		drafts[i].customerRules.clearance = r.ClearedNotes[order.ID]
		p.assignFixes(drafts[i])
	}
	p.rearrange(drafts)
	for i, d := range drafts {
		plan.Orders[i] = p.propose(d)
	}
	for i := range k.Orders {
		if k.Orders[i].State == Open {
			plan.Untouched++
		}
	}
	plan.ID, plan.Doubts = planID(r, plan.Orders), p.doubts(r.Impact)
	return plan, nil
}

// A planner assigns substitutes and machine time, one order after another.
type planner struct {
	*allocation
	involved map[*good]bool // whose supply the plan rests on
	forOwner []OrderID
}

// A draft is what is planned so far for one order's threatened jobs.
type draft struct {
	rank              int // in the priority order
	jobs              []*job
	customerRules     customerRules
	picks             []pick    // one a job
	ruling            ruling    // on the whole order. Unless it is for the owner, what the picks need is set aside.
	secondChoiceNotes []Message // why it does not have its first choices, if rearranging is the cause
}

// A pick is the ruling on one job and, unless that is for the owner, its fix.
type pick struct {
	ruling
	fix      Fix
	fixNeeds fixNeeds
}

func (d *draft) isSaved() bool { return d.ruling.verdict() != Owner }

// assignFixes gives each of an order's jobs the best fix that is left, and keeps them unless it goes to the owner.
func (p *planner) assignFixes(d *draft) {
	d.picks = make([]pick, len(d.jobs))
	for i, j := range d.jobs {
		pick := &d.picks[i]
		pick.ruling, pick.fix = p.chooseFix(j, d.customerRules)
		if pick.verdict() != Owner {
			pick.fixNeeds = p.setAsideFix(j, pick.fix)
		}
	}
	p.ruleOn(d)
	if !d.isSaved() {
		p.setAllAside(d, -1)
	}
}

func (p *planner) setAllAside(d *draft, times int) {
	for _, pick := range d.picks {
		p.setAside(pick.fixNeeds, times)
	}
}

// ruleOn gives an order the strictest ruling among its jobs, unless time has run out.
func (p *planner) ruleOn(d *draft) {
	for i, pick := range d.picks {
		if i == 0 || pick.stricterThan(d.ruling) {
			d.ruling = pick.ruling
		}
	}
	if d.isSaved() {
		d.ruling = p.applyDeadlines(d.ruling, d.jobs, &Proposal{Fixes: d.fixes()})
	}
}

func (d *draft) fixes() []Fix {
	fixes := make([]Fix, len(d.picks))
	for i, pick := range d.picks {
		fixes[i] = pick.fix
	}
	return fixes
}

func (p *planner) propose(d *draft) Proposal {
	order := d.jobs[0].order
	proposal := Proposal{
		Order: order.ID, Customer: cmp.Or(order.Customer.Name, d.customerRules.match.Customer.Name), Due: order.Due,
		Verdict: d.ruling.verdict(), Reason: d.ruling.reason, Why: d.ruling.why.followedBy(d.secondChoiceNotes...), Fixes: []Fix{},
	}
	for i, j := range d.jobs {
		proposal.Evidence, proposal.Starts = append(proposal.Evidence, p.evidence(j, d.picks[i].ruling)), earlier(proposal.Starts, j.task.Start)
	}
	if d.isSaved() {
		proposal.Fixes = d.fixes()
		p.applyDeadlines(d.ruling, d.jobs, &proposal)
	}
	if d.ruling.reason == ReasonHasNote {
		proposal.NotesSeen = d.customerRules.notes.digest()
	} else if proposal.Verdict == Auto && d.customerRules.isClearedFor(proposal.Fixes) {
		proposal.Clearance = new(d.customerRules.clearance)
		proposal.Why = proposal.Why.followedBy(say(SaysNoteCleared, Literal(d.customerRules.clearance.By)))
	}
	proposal.Basis = p.basis(order, d.customerRules, proposal.Fixes)
	return proposal
}

// applyDeadlines sets a proposal's times, and overrules it if they have run out. Every job has its fix.
func (p *planner) applyDeadlines(r ruling, jobs []*job, proposal *Proposal) ruling {
	margin, deadline := p.Settings.AnswerMargin, p.now.Add(p.Settings.AnswerWindow)
	for i, j := range jobs {
		task := j.task.With(proposal.Fixes[i])
		latest := task.latestStart(j.order.Due)
		if !latest.After(p.now) {
			return rule(ReasonNoTime, SaysTooLateToStart)
		}
		firstAhead := func(by time.Duration) time.Time {
			if t := earlier(task.Start, latest).Add(-by); t.After(p.now) {
				return t
			}
			return latest.Add(-by)
		}
		deadline, proposal.NeededBy = earlier(deadline, firstAhead(margin)), earlier(proposal.NeededBy, firstAhead(0))
	}
	if r.verdict() == Ask {
		if !deadline.After(p.now) {
			return rule(ReasonNoTime, SaysTooLateToAsk)
		}
		proposal.Deadline = deadline
	}
	return r
}

func (p *planner) evidence(j *job, r ruling) Threat {
	t := j.threat()
	t.Verdict, t.Reason, t.Why = r.verdict(), r.reason, r.why
	for _, s := range j.own.short {
		p.involved[s.good] = true
		t.Short = append(t.Short, j.shortage(s))
	}
	if p.isOut(j) {
		t.Out = j.task.Machine
	}
	return t
}

func (j *job) threat() Threat {
	t := Threat{Line: j.line.ID, Item: j.line.Item}
	if j.recipe != nil {
		t.Recipe = j.recipe.name
	}
	return t
}

func (j *job) shortage(s shortfall) Shortage {
	return Shortage{s.good.name, s.good.unit, s.quantity, s.available, j.own.at}
}
