package cases

import (
	"cmp"
	"context"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/link"
	"github.com/promisepatch/promisepatch/internal/pgtext"
	"github.com/promisepatch/promisepatch/internal/problem"
	"github.com/promisepatch/promisepatch/internal/staff"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// A Reply is what a customer sent through their link.
type Reply struct {
	From  link.Bearer
	Words string
	// Seen is how many replies their page showed, if it said. It tells a double tap from a second reply.
	Seen *int
}

const mostReplies = 20

// Reply stores a customer's words as written. Only a literal YES or NO decides, and the first decision stands.
func (d *Desk) Reply(ctx context.Context, r Reply) error {
	if err := checkText(r.Words, "answer"); err != nil {
		return err
	}
	_, err := d.onAttempt(ctx, r.From.Request, func(t *attemptTx) error {
		if repeat, err := t.isRepeat(ctx, r.Words, r.Seen); repeat || err != nil {
			return err
		}
		t.a.Asked = true // they have the link, even if its sending seemed to fail
		return t.reply(ctx, byCustomer, db.AddReplyParams{Words: r.Words, Link: r.From.Customer})
	})
	return err
}

// A Hearing is what a customer told a member of staff, by phone or in person.
type Hearing struct {
	Request db.AttemptID `json:"request"` // the question that they were answering
	Answer  string       `json:"answer"`
	HeardBy string       `json:"heard_by,omitempty"` // whoever sends it, if not given
}

// Overhear records an answer that did not come through the link. It counts as one that did, but for
// words that decide nothing: whoever heard them could not get a yes or a no, so the owner takes over.
func (d *Desk) Overhear(ctx context.Context, by staff.Actor, id engine.CaseID, order engine.OrderID, h Hearing) error {
	if err := by.May(staff.Vouch); err != nil {
		return err
	}
	if err := checkText(h.Answer, "answer"); err != nil {
		return err
	}
	if !pgtext.Valid(string(h.Request)) {
		return errNoSuchRequest
	}
	_, err := d.onAttempt(ctx, h.Request, func(t *attemptTx) error {
		if t.a.CaseID != id || t.a.OrderID != order || t.a.Proposal.Verdict != engine.Ask {
			return errNoSuchRequest
		}
		if repeat, err := t.isRepeat(ctx, h.Answer, new(0)); repeat || err != nil {
			return err
		}
		if engine.Decide(h.Answer) == engine.Yes && !t.isUnanswered() {
			return problem.New(problem.Conflict, "question_closed", "That question is no longer open, so the yes was not recorded.")
		}
		hearer, err := staff.Colleague(ctx, t.Queries, cmp.Or(h.HeardBy, by.Name()), "heard_by")
		if err != nil {
			return err
		}
		return t.reply(ctx, by.Name(), db.AddReplyParams{Words: h.Answer, HeardBy: hearer})
	})
	return err
}

func (t *attemptTx) reply(ctx context.Context, actor string, reply db.AddReplyParams) error {
	said := engine.Decide(reply.Words)
	if said == engine.Undecided && len(t.replies) >= mostReplies {
		return problem.New(problem.Throttled, "too_many_replies", "This page cannot take any more notes. Please get in touch with us directly.")
	}
	_, decided := t.decision()
	reply.AttemptID, reply.PlanID, reply.At = t.a.AttemptID, t.a.PlanID, t.now
	reply.Decides = said != engine.Undecided && !decided && t.a.State == db.AttemptOpen
	if err := t.AddReply(ctx, reply); err != nil {
		return err
	}
	if err := t.audit(ctx, entry{db.EventReplied, actor, string(said)}); err != nil {
		return err
	}
	if err := t.heed(ctx, reply, decided); err != nil {
		return err
	}
	_, err := t.Ring(ctx, []db.RingParams{{CaseID: t.a.CaseID, AttemptID: t.a.AttemptID, Batch: t.a.Batch}})
	return err
}

// isRepeat tells a double tap from news. A second NO is news if a yes to something else came in between.
func (t *attemptTx) isRepeat(ctx context.Context, words string, seen *int) (bool, error) {
	said := engine.Decide(words)
	if said == engine.Undecided {
		return seen != nil && *seen < len(t.replies) && t.replies[len(t.replies)-1].Words == words, nil
	}
	for _, earlier := range slices.Backward(t.replies) {
		if engine.Decide(earlier.Words) == said {
			overtaken, err := t.IsYesSince(ctx, db.IsYesSinceParams{OrderID: t.a.OrderID, AttemptID: t.a.AttemptID, ReplyNo: earlier.ReplyNo})
			return said == engine.Yes || !overtaken, err
		}
	}
	return false, nil
}

// heed does at once whatever a reply calls for that is not a write. A YES is left to the ten checks.
func (t *attemptTx) heed(ctx context.Context, reply db.AddReplyParams, decided bool) error {
	said, isConcern := engine.Decide(reply.Words), engine.MentionsDiet(reply.Words)
	open := t.a.State == db.AttemptOpen
	if said == engine.No || isConcern {
		if err := t.dropWishes(ctx, isConcern); err != nil {
			return err
		}
	}
	switch {
	case open && isConcern:
		return t.end(ctx, db.EndConcern)
	case open && !decided && said == engine.No:
		return t.end(ctx, db.EndDeclined)
	case open && !decided && said == engine.Undecided && (len(t.replies) > 0 || reply.HeardBy != ""):
		return t.end(ctx, db.EndUnclear)
	case open && !decided:
		t.a.PromptDue = said == engine.Undecided
		return nil
	case isConcern:
		return t.object(ctx, db.EndConcern)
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
	case err != nil || why == db.EndRetracted && (!isSwapped || len(charges) > 0 && charges[0].Disputed):
		return err // no yes to take back, or the owner already has a better reason
	case len(charges) > 0:
		return t.handBack(ctx, charges[0].CaseID, why, t.a.OrderID)
	case len(agreements) > 0:
		return t.handBack(ctx, agreements[len(agreements)-1].CaseID, why, t.a.OrderID)
	case own.withdrawn && !isSwapped:
		return nil // nothing was changed, and no case is about to change anything
	}
	return t.handBack(ctx, t.a.CaseID, why, t.a.OrderID)
}
