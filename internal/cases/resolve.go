package cases

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/text"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// A Decision is the owner's answer to an escalated order.
type Decision struct {
	Action db.Action `json:"action"`
	// Reason is the one that she was shown. If the order is with her for another by now, nothing is done.
	Reason engine.Reason `json:"reason,omitempty"`
	// Read has the ids of the unread words that she was shown, if it is given. Then any others stop the decision.
	Read *[]db.ReplyID `json:"read,omitempty"`
	// Override goes ahead although the books say that it cannot be made, or it would be late.
	Override bool `json:"override,omitempty"`
	// AcceptUnsuitable goes ahead although the order would hold what its customer excludes, or break a diet.
	AcceptUnsuitable bool `json:"accept_unsuitable,omitempty"`
	Undo             bool `json:"undo,omitempty"` // cancel: she is not cancelling it after all

	Found map[string]string `json:"found,omitempty"` // as_ordered: how much of each ingredient has turned up

	Lines   []Swap `json:"lines,omitempty"`    // swap
	Answer  string `json:"answer,omitempty"`   // swap: the customer's, which must be yes
	HeardBy string `json:"heard_by,omitempty"` // swap: whoever sends it, if not given

	Start string `json:"start,omitempty"` // retime
}

// Resolve carries out the owner's decision. The hold ends at once, unless the order system has to show
// something first: a swap, the undoing of one, or a cancellation.
func (d *Service) Resolve(ctx context.Context, by Caller, id engine.CaseID, order engine.OrderID, decision Decision) error {
	if err := by.May(staff.Decide); err != nil {
		return err
	}
	return d.onCase(ctx, id, func(t *caseTx) error {
		_, err := once(ctx, t.tx, by, about(id, order, decision), func() (string, error) {
			r := resolving{caseTx: t, Decision: decision, by: by.Actor, result: db.Resolution{Action: decision.Action, By: by.Name(), At: t.now}}
			return "", r.resolve(ctx, order)
		})
		return err
	})
}

// resolving is one decision being carried out. Its kitchen is changed as it goes, into what it will be.
type resolving struct {
	*caseTx
	Decision
	escalated
	by     staff.Actor
	before []engine.Trouble
	result db.Resolution
}

// An escalated is an order that is with the owner, in the whole kitchen.
type escalated struct {
	row        db.CaseOrder
	k          engine.Kitchen
	order      *engine.Order
	attempts   []db.Attempt     // of every case
	findings   []engine.Finding // of what is unsuitable in it
	isAccepted bool             // she has said to make it with those
}

func (t tx) escalatedOrder(ctx context.Context, id engine.CaseID, order engine.OrderID) (escalated, error) {
	row, err := t.caseOrder(ctx, id, order)
	if err != nil {
		return escalated{}, err
	}
	k, err := kitchen.Whole(ctx, t.Queries)
	if err != nil {
		return escalated{}, err
	}
	return t.escalatedIn(ctx, k, row)
}

func (t tx) escalatedIn(ctx context.Context, k engine.Kitchen, row db.CaseOrder) (escalated, error) {
	if row.State != db.OrderEscalated {
		return escalated{}, problem.New(problem.Conflict, "not_escalated", "Order %s is not waiting for the owner in this case.", row.OrderID)
	}
	i := slices.IndexFunc(k.Orders, func(o engine.Order) bool { return o.ID == row.OrderID })
	if i < 0 { // it was closed as it came to her, and she can still let it go
		closed, err := kitchen.Order(ctx, t.Queries, row.OrderID)
		if err != nil {
			return escalated{}, err
		}
		i, k.Orders = len(k.Orders), append(slices.Clip(k.Orders), closed)
	}
	attempts, err := t.AttemptsOn(ctx, row.OrderID)
	if err != nil {
		return escalated{}, err
	}
	unsuitable, err := kitchen.Unsuitable(ctx, t.Queries, row.OrderID)
	known := unsuitable[row.OrderID]
	return escalated{row, k, &k.Orders[i], attempts, known.Findings, known.AcceptedBy != ""}, err
}

// disputedSwaps returns the unfinished lines that show a swap of ours, while what the customer wants is in doubt.
func (e escalated) disputedSwaps() (lines []*engine.Line) {
	for _, a := range e.attempts {
		for _, fix := range a.Proposal.Fixes {
			isOurs := e.row.Disputed && (a.Writes > 0 || a.Ending == db.EndRestored) && a.Proposal.Reason != engine.ReasonAsOrdered
			if e.row.Escalation == db.EndUnsuitable { // the customer has nothing against the swap
				isOurs = isOurs && slices.ContainsFunc(e.findings, func(f engine.Finding) bool { return f.Line == fix.Line && f.Ingredient == fix.Use })
			}
			if line := kitchen.Line(e.order, fix.Line); isOurs && fix.Recipe != "" && shows(line, fix) && line.Task.State != engine.Done && !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

func (r *resolving) resolve(ctx context.Context, order engine.OrderID) (err error) {
	id := r.c.CaseID
	act := map[db.Action]func(context.Context) error{
		db.ActAsOrdered: r.asOrdered, db.ActSwap: r.swap, db.ActRetime: r.retime,
		db.ActCancel: func(context.Context) error { return nil }, // the hold stays until the order system shows it
	}[r.Action]
	if act == nil {
		return problem.New(problem.Invalid, "bad_action", `The "action" must be as_ordered, swap, retime or cancel.`).In("action")
	}
	if err := r.TakeTurnOnOrders(ctx, db.Texts(order)); err != nil {
		return err
	}
	if r.escalated, err = r.escalatedOrder(ctx, id, order); err != nil {
		return err
	}
	if now := viewOf(r.row); r.Reason != "" && r.Reason != now.Reason {
		return problem.New(problem.Conflict, "escalation_changed", "Something new has come up, so nothing was done. %s", now.Why)
	}
	if err := r.readWords(ctx); err != nil {
		return err
	}
	if r.Undo {
		return r.takeBackCancellation(ctx)
	}
	if r.row.Resolution != nil && r.Action != db.ActCancel {
		return problem.New(problem.Conflict, "being_cancelled", "%s has already decided to cancel order %s, so nothing else was done.", r.row.Resolution.By, order)
	}
	if err := kitchen.TakeTurnOnSupply(ctx, r.Queries, r.k); err != nil {
		return err
	}
	if r.before, err = r.k.Troubles(r.now); err != nil {
		return err
	}
	if err := r.auditOrders(ctx, id, entry{db.EventDecided, r.result.By, string(r.Action)}, order); err != nil {
		return err
	}
	if err := act(ctx); err != nil {
		return err
	}
	if err := r.SaveResolution(ctx, db.SaveResolutionParams{CaseID: id, Orders: db.Texts(order), Resolution: &r.result}); err != nil {
		return err
	}
	if err := r.RingPlanningCases(ctx); err != nil {
		return err
	}
	return r.ringCase(ctx, id)
}

func (r *resolving) readWords(ctx context.Context) error {
	if r.Read == nil {
		return nil
	}
	replies, err := r.OrderReplies(ctx, db.Texts(r.order.ID))
	if err != nil {
		return err
	}
	var read []db.ReplyID
	for _, row := range replies {
		if !row.Reply.IsUnread {
			continue
		}
		if read = append(read, row.Reply.ReplyNo); !slices.Contains(*r.Read, row.Reply.ReplyNo) {
			return problem.New(problem.Conflict, "escalation_changed", "Something new has come up, so nothing was done. The customer wrote: “%s”", Quote(r.by, row.Reply.Words))
		}
	}
	return r.markRead(ctx, r.by, read)
}

func (r *resolving) takeBackCancellation(ctx context.Context) error {
	if r.Action != db.ActCancel {
		return problem.New(problem.Invalid, "bad_action", "Only a cancellation can be undone.").In("undo")
	}
	if r.row.Resolution == nil {
		return nil
	}
	if err := r.SaveResolution(ctx, db.SaveResolutionParams{CaseID: r.c.CaseID, Orders: db.Texts(r.order.ID)}); err != nil {
		return err
	}
	return r.auditOrders(ctx, r.c.CaseID, entry{db.EventDecided, r.result.By, "not_to_cancel"}, r.order.ID)
}

// weigh returns what the books would say is wrong with the order, and the other orders that it would
// newly leave short.
func (r *resolving) weigh() (own []engine.Threat, others []engine.Trouble, err error) {
	was := map[engine.OrderID]bool{}
	for _, trouble := range r.before {
		was[trouble.Order] = true
	}
	for i := range r.order.Lines { // once it is released, it has its place in the priority order again
		r.order.Lines[i].Lacks = nil
	}
	troubles, err := r.k.Troubles(r.now)
	for _, trouble := range troubles {
		if trouble.Order == r.order.ID {
			own = trouble.Evidence
		} else if !was[trouble.Order] {
			others = append(others, trouble)
		}
	}
	return own, others, err
}

// accept goes on only if the books agree or she overrides them, and remembers her answer so that it is not asked again.
func (r *resolving) accept(ctx context.Context) error {
	if err := r.acceptUnsuitable(ctx); err != nil {
		return err
	}
	own, others, err := r.weigh()
	if err != nil {
		return err
	}
	if r.result.Overrode = r.result.Overrode || len(own)+len(others) > 0; len(own)+len(others) > 0 && !r.Override {
		return problem.New(problem.Conflict, "still_short", "The books say that %s. To go ahead, say that you override them.", objections(own, others)).In("override")
	}
	waivers := map[engine.LineID]engine.Waiver{}
	for _, threat := range r.row.Proposal.Evidence {
		if threat.Reason == engine.ReasonUnknown {
			waivers[threat.Line] = engine.Waiver{Goods: slices.Clone(r.c.Impact.Touched), Machines: slices.Clone(r.c.Impact.Machines)}
		}
	}
	for _, threat := range own {
		w := waivers[threat.Line]
		for _, s := range threat.Short {
			w.Goods = append(w.Goods, s.Ingredient)
		}
		if threat.Out != "" {
			w.Machines = append(w.Machines, threat.Out)
		}
		waivers[threat.Line] = w
	}
	for id, waiver := range waivers {
		if line := kitchen.Line(r.order, id); line != nil {
			if err := kitchen.Waive(ctx, r.Queries, r.order.ID, line, waiver); err != nil {
				return err
			}
		}
	}
	return nil
}

func objections(own []engine.Threat, others []engine.Trouble) string {
	var all []string
	for _, threat := range own {
		for _, s := range threat.Short {
			all = append(all, fmt.Sprintf("%s is still %s short", threat.Item, text.Amount(s.Needed.Sub(s.Available), s.Unit, s.Ingredient)))
		}
		if threat.Out != "" {
			all = append(all, fmt.Sprintf("the %s is out", threat.Out))
		}
	}
	if len(others) == 1 {
		all = append(all, fmt.Sprintf("this leaves order %s short", others[0].Order))
	} else if len(others) > 1 {
		all = append(all, fmt.Sprintf("this leaves order %s and %d more short", others[0].Order, len(others)-1))
	}
	return strings.Join(slices.Compact(all), ", and ")
}
