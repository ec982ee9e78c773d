package engine

import (
	"cmp"
	"maps"
	"time"
)

// Plan works out which orders are threatened and what may be done about each. The kitchen is the
// one after the facts. The only error is a catalog that [NewCookbook] refuses.
func (k Kitchen) Plan(r Request) (Plan, error) {
	b, err := newBoard(k, r.Now)
	if err != nil {
		return Plan{}, err
	}
	blame := b.blame(r.Impact)
	threatened := blame.threatened(r.Only)

	p := planner{b, maps.Clone(blame.touched), r.ForOwner}
	plan := Plan{Orders: make([]Proposal, 0, len(threatened)), Untouched: -len(threatened)}
	for _, jobs := range threatened {
		plan.Orders = append(plan.Orders, p.propose(jobs))
	}
	for i := range k.Orders {
		if k.Orders[i].State == Open {
			plan.Untouched++
		}
	}
	plan.ID, plan.Doubts = planID(r, plan.Orders), p.doubts(r.Impact)
	return plan, nil
}

// A planner hands out substitutes and machine time, one order after another.
type planner struct {
	*board
	involved map[*good]bool // whose supply the plan rests on
	forOwner []OrderID
}

// propose plans one order's threatened jobs, and keeps what their fixes take unless it goes to the owner.
func (p *planner) propose(jobs []*job) Proposal {
	order := jobs[0].order
	w := p.wishesOf(order)
	for _, j := range jobs {
		if order.Standing != Amending { // a write that may still land keeps its reservation
			p.dropReservation(j)
		}
	}

	proposal := Proposal{Order: order.ID, Customer: cmp.Or(order.Customer.Name, w.customer.Name), Due: order.Due, Fixes: []Fix{}}
	var strictest ruling
	var undo []func()
	for i, j := range jobs {
		r, fix := p.judge(j, w)
		if r.verdict() != Owner {
			proposal.Fixes, undo = append(proposal.Fixes, fix), append(undo, p.take(j, fix))
		}
		if i == 0 || r.stricterThan(strictest) {
			strictest = r
		}
		proposal.Evidence, proposal.Starts = append(proposal.Evidence, p.evidence(j, r)), earlier(proposal.Starts, j.task.Start)
	}
	if strictest.verdict() != Owner {
		strictest = p.inTime(strictest, jobs, &proposal)
	}
	if strictest.verdict() == Owner {
		proposal.Fixes, proposal.Deadline, proposal.NeededBy = []Fix{}, time.Time{}, time.Time{}
		for _, giveBack := range undo {
			giveBack()
		}
	}
	proposal.Verdict, proposal.Reason, proposal.Why = strictest.verdict(), strictest.reason, strictest.why
	proposal.Basis = p.basis(order, w, proposal.Fixes)
	return proposal
}

// inTime sets a proposal's times, and overrules it if they have run out. Every job has its fix.
func (p *planner) inTime(r ruling, jobs []*job, proposal *Proposal) ruling {
	margin, deadline := p.Settings.AnswerMargin, p.now.Add(p.Settings.AnswerWindow)
	for i, j := range jobs {
		task := j.task.With(proposal.Fixes[i])
		latest := task.latestStart(j.order.Due)
		if !latest.After(p.now) {
			return rule(ReasonNoTime, "It could be fixed, but it is too late to start and still be ready on time.")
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
			return rule(ReasonNoTime, "It could be fixed, but there is no time left to wait for the customer's answer.")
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
