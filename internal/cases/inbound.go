package cases

import (
	"cmp"
	"context"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// Whatever a customer writes or says takes the one path of this file, whichever way it came.

// inbound is words as they came.
type inbound struct {
	via  db.Via
	text string

	link               engine.Digest // by a link: the customer that it is bound to
	heardBy, enteredBy string        // by staff
	isNoYes            bool          // by staff: they were entered as other words
	update             int64         // by the bot
}

// decision is what the words decide. A yes counts only on the page, or as an answer that staff heard.
func (w inbound) decision() engine.Decision {
	said := engine.Decide(w.text)
	if said == engine.Yes && (w.via.Channel() != "" || w.isNoYes) {
		return engine.Undecided
	}
	return said
}

func (w inbound) isConcern() bool { return engine.MentionsDiet(w.text) }

// most raises a limit on messages for one that must not be turned away for being late in a long exchange.
func (w inbound) most(usual int) int {
	if w.isConcern() || w.decision() == engine.No {
		return 2 * usual
	}
	return usual
}

// keep stores words about an order. Unless they decide a question or staff heard them, they are unread, and the owner is told.
func (t tx) keep(ctx context.Context, id engine.CaseID, w inbound, row db.AddReplyParams) error {
	row.At, row.Words, row.Via, row.Link, row.HeardBy, row.UpdateID = t.now, w.text, w.via, w.link, w.heardBy, w.update
	row.IsUnread = !row.Decides && w.via != db.ViaStaff
	if err := t.AddReply(ctx, row); err != nil || row.Decides {
		return err
	}
	if row.IsUnread {
		if err := t.AddNeed(ctx, id, db.NeedWords); err != nil {
			return err
		}
	}
	if order := db.Texts(row.OrderID); row.OrderID != "" {
		// A plan that is on offer, or being confirmed, must not swap this order as if nothing had been said.
		if err := t.TakeTurnOnOrders(ctx, order); err != nil {
			return err
		}
		return t.RingPlanningCases(ctx)
	}
	return nil
}

// receiveUnasked keeps words about orders on which they answer no question. A concern sends any that a case
// has to the owner, and so any other that holds what the words warn against.
func (t tx) receiveUnasked(ctx context.Context, id engine.CaseID, w inbound, orders ...engine.OrderID) error {
	for _, order := range orders {
		if err := t.keep(ctx, id, w, db.AddReplyParams{OrderID: order}); err != nil {
			return err
		}
	}
	if !w.isConcern() || len(orders) == 0 {
		return nil
	}
	charges, err := t.Charges(ctx, db.Texts(orders...))
	for i := 0; err == nil && i < len(charges); i++ {
		err = t.handBack(ctx, charges[i].CaseID, db.EndConcern, charges[i].OrderID)
	}
	if err != nil {
		return err
	}
	return t.reviewWords(ctx, orders...)
}

// receive keeps words about an attempt's order, and does at once whatever they call for that is not a write.
func (t *attemptTx) receive(ctx context.Context, w inbound) error {
	_, wasDecided := t.decision()
	decides := w.decision() != engine.Undecided && !wasDecided && t.a.State == db.AttemptOpen
	if err := t.keep(ctx, t.a.CaseID, w, db.AddReplyParams{AttemptID: t.a.AttemptID, PlanID: t.a.PlanID, OrderID: t.a.OrderID, Decides: decides}); err != nil {
		return err
	}
	if err := t.audit(ctx, entry{db.EventReplied, cmp.Or(w.enteredBy, byCustomer), string(w.decision())}); err != nil {
		return err
	}
	if err := t.heed(ctx, w, wasDecided); err != nil {
		return err
	}
	if w.isConcern() {
		if err := t.reviewWords(ctx, t.a.OrderID); err != nil {
			return err
		}
	}
	return t.ring(ctx)
}

func (t *attemptTx) ring(ctx context.Context) error {
	_, err := t.Ring(ctx, []db.RingParams{{CaseID: t.a.CaseID, AttemptID: t.a.AttemptID, Batch: t.a.Batch}})
	return err
}

// heed leaves a YES to the ten checks.
func (t *attemptTx) heed(ctx context.Context, w inbound, wasDecided bool) error {
	said, isConcern := w.decision(), w.isConcern()
	if said == engine.No || isConcern {
		if err := t.dropWishes(ctx, isConcern); err != nil {
			return err
		}
	}
	isOpen, isUnclear := t.a.State == db.AttemptOpen, said == engine.Undecided && w.via == db.ViaStaff
	isAsking := isOpen && !wasDecided
	if isAsking && said == engine.Undecided && w.via == db.ViaLink { // the first such reply earns a prompt
		isUnclear = slices.ContainsFunc(t.replies, func(r db.Reply) bool { return r.Via == db.ViaLink })
	}
	switch {
	case isOpen && isConcern:
		return t.end(ctx, db.EndConcern)
	case isOpen && isUnclear:
		return t.end(ctx, db.EndUnclear)
	case isAsking && said == engine.No:
		return t.end(ctx, db.EndDeclined)
	case isAsking && w.via.Channel() == "": // the bot has its own answer
		t.a.PromptDue = said == engine.Undecided
	case isConcern:
		return t.object(ctx, db.EndConcern)
	case isUnclear:
		return t.object(ctx, db.EndReferred)
	case said == engine.No:
		return t.object(ctx, db.EndRetracted)
	}
	return nil
}

// object holds an order for a NO or a concern that comes after its request was decided or closed.
func (t *attemptTx) object(ctx context.Context, why db.Ending) error {
	if t.order.State != engine.Open {
		return nil
	}
	if t.a.State == db.AttemptRecovered || t.a.State == db.AttemptClosed {
		return t.objectLater(ctx, why)
	}
	if t.a.SecondWord != db.EndConcern {
		t.a.SecondWord = why
	}
	if err := t.AddNeed(ctx, t.a.CaseID, db.Need(why)); err != nil {
		return err
	}
	switch err := t.Dispute(ctx, db.DisputeParams{CaseID: t.a.CaseID, OrderID: t.a.OrderID, Escalation: t.a.SecondWord}); {
	case err != nil || why == db.EndRetracted: // the yes stands, so the attempt goes on, with the order held
		return err
	case t.a.Writes == 0:
		return t.end(ctx, why)
	}
	return t.abandon(ctx)
}

// objectLater finds the case that an objection concerns: customers do use an old link for a newer question.
func (t *attemptTx) objectLater(ctx context.Context, why db.Ending) error {
	order := db.Texts(t.a.OrderID)
	agreements, err := t.Agreements(ctx, order)
	if err != nil {
		return err
	}
	charges, err := t.Charges(ctx, order)
	if err != nil {
		return err
	}
	if len(charges) > 0 { // the owner's swap may be under way on a yes that this takes back
		row, err := t.CaseOrder(ctx, charges[0].CaseID, t.a.OrderID)
		if err != nil {
			return err
		}
		if row.State == db.OrderApplying && row.Resolution != nil && row.Resolution.Action == db.ActSwap {
			return t.handBack(ctx, row.CaseID, why, t.a.OrderID)
		}
	}
	own, err := t.charge(ctx)
	isSwapped := len(agreements) > 0 || t.a.State == db.AttemptRecovered || t.a.Ending == db.EndUncertain
	switch {
	case err != nil || why == db.EndRetracted && !isSwapped || why != db.EndConcern && len(charges) > 0 && charges[0].Disputed:
		return err // no yes to take back, or the owner already has a better reason
	case len(charges) > 0:
		return t.handBack(ctx, charges[0].CaseID, why, t.a.OrderID)
	case len(agreements) > 0:
		return t.handBack(ctx, agreements[len(agreements)-1].CaseID, why, t.a.OrderID)
	case own.withdrawn && !isSwapped && why != db.EndConcern:
		return nil // nothing was changed, and no case is about to change anything
	}
	return t.handBack(ctx, t.a.CaseID, why, t.a.OrderID)
}
