package cases

import (
	"context"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/link"
	"github.com/promisepatch/promisepatch/internal/problem"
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
	if err := checkText(r.Words); err != nil {
		return err
	}
	_, err := d.onAttempt(ctx, r.From.Request, func(t *attemptTx) error {
		said := engine.Decide(r.Words)
		if t.isRepeat(r, said) {
			return nil
		}
		if said == engine.Undecided && len(t.replies) >= mostReplies {
			return problem.New(problem.Throttled, "too_many_replies", "This page cannot take any more notes. Please get in touch with us directly.")
		}
		_, decided := t.decision()
		reply := db.AddReplyParams{
			AttemptID: t.a.AttemptID, PlanID: t.a.PlanID, At: t.now, Words: r.Words, Link: r.From.Customer,
			Decides: said != engine.Undecided && !decided && t.a.State == db.AttemptOpen,
		}
		if err := t.AddReply(ctx, reply); err != nil {
			return err
		}
		if err := t.audit(ctx, entry{db.EventReplied, byCustomer, string(said)}); err != nil {
			return err
		}
		t.a.Asked = true // they have the link, even if its sending seemed to fail
		if err := t.heed(ctx, said, engine.MentionsDiet(r.Words), decided); err != nil {
			return err
		}
		_, err := t.Ring(ctx, []db.RingParams{{CaseID: t.a.CaseID, AttemptID: t.a.AttemptID, Batch: t.a.Batch}})
		return err
	})
	return err
}

func (t *attemptTx) isRepeat(r Reply, said engine.Decision) bool {
	if said != engine.Undecided {
		return slices.ContainsFunc(t.replies, func(earlier db.Reply) bool { return engine.Decide(earlier.Words) == said })
	}
	return r.Seen != nil && *r.Seen < len(t.replies) && t.replies[len(t.replies)-1].Words == r.Words
}

// heed does at once whatever a reply calls for that is not a write. A YES is left to the ten checks.
func (t *attemptTx) heed(ctx context.Context, said engine.Decision, isConcern, decided bool) error {
	open := t.a.State == db.AttemptOpen
	switch {
	case open && isConcern:
		return t.end(ctx, db.EndConcern)
	case open && !decided && said == engine.No:
		return t.end(ctx, db.EndDeclined)
	case open && !decided && said == engine.Undecided && len(t.replies) > 0:
		return t.end(ctx, db.EndUnclear)
	case open && !decided:
		t.a.PromptDue = said == engine.Undecided
		return nil
	case isConcern:
		t.a.SecondWord = db.EndConcern
	case said == engine.No && t.a.State != db.AttemptClosed && t.a.SecondWord == "":
		t.a.SecondWord = db.EndRetracted
	default:
		return nil
	}

	// The yes stands, so an attempt that is under way goes on, and holds the order when it finishes.
	if open || t.a.State == db.AttemptWriting || t.order.State != engine.Open {
		return nil
	}
	if c, err := t.charge(ctx); err != nil || c.withdrawn && t.a.State == db.AttemptClosed {
		return err
	}
	if err := t.escalate(ctx, t.a.CaseID, t.a.SecondWord, t.a.OrderID); err != nil {
		return err
	}
	return t.ringCase(ctx, t.a.CaseID)
}
