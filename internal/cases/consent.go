package cases

import (
	"cmp"
	"context"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/messaging/link"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/store/pgtext"
	"github.com/promisepatch/promisepatch/internal/web/problem"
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
func (d *Service) Reply(ctx context.Context, r Reply) error {
	if err := checkText(r.Words, "answer"); err != nil {
		return err
	}
	_, err := d.onAttempt(ctx, r.From.Request, func(t *attemptTx) error {
		words := inbound{via: db.ViaLink, text: r.Words, link: r.From.Customer}
		if repeat, err := t.isRepeat(ctx, words, r.Seen); repeat || err != nil {
			return err
		}
		t.a.Asked = true // they have the link, even if its sending seemed to fail
		if words.decision() == engine.Undecided && len(t.replies) >= words.most(mostReplies) {
			return problem.New(problem.Throttled, "too_many_replies", "This page cannot take any more notes. Please get in touch with us directly.")
		}
		return t.receive(ctx, words)
	})
	return err
}

// A Hearing is what a customer told a member of staff, by phone or in person. It has one of Answer, Words and Undo.
type Hearing struct {
	// Request is the question that they were answering. For anything but a yes, it is the order's latest if not given.
	Request db.AttemptID `json:"request,omitempty"`
	Answer  string       `json:"answer,omitempty"`
	Words   string       `json:"words,omitempty"`    // which are never taken for a yes
	Undo    bool         `json:"undo,omitempty"`     // a yes was recorded by mistake
	HeardBy string       `json:"heard_by,omitempty"` // whoever sends it, if not given
}

func (h Hearing) check() (inbound, error) {
	words, field := inbound{via: db.ViaStaff, text: h.Answer}, "answer"
	if h.Words != "" {
		words, field = inbound{via: db.ViaStaff, text: h.Words, isNoYes: true}, "words"
	}
	switch {
	case h.Answer != "" && h.Words != "", h.Undo && words.text != "":
		return words, problem.New(problem.Invalid, "bad_value", `Send only one of "answer", "words" and "undo".`)
	case !pgtext.Valid(string(h.Request)), h.Request == "" && words.decision() == engine.Yes:
		return words, errNoSuchRequest
	case h.Undo:
		return words, nil
	}
	return words, checkText(words.text, field)
}

// Overhear records what did not come through the link. An answer counts as one that did. After other
// words the owner takes over, since whoever heard them could not get a yes or a no.
func (d *Service) Overhear(ctx context.Context, by staff.Actor, id engine.CaseID, order engine.OrderID, h Hearing) error {
	if err := by.May(staff.Vouch); err != nil {
		return err
	}
	words, err := h.check()
	if err != nil {
		return err
	}
	if h.Request == "" {
		latest, err := d.store.LatestSwapAttempts(ctx, db.Texts(order), string(id))
		if err == nil && len(latest) == 0 && !h.Undo {
			return d.overhearUnasked(ctx, by, id, order, h.HeardBy, words)
		}
		if err != nil || len(latest) == 0 {
			return cmp.Or(err, error(errNoSuchRequest))
		}
		h.Request = latest[0].Attempt.AttemptID
	}
	_, err = d.onAttempt(ctx, h.Request, func(t *attemptTx) (err error) {
		switch {
		case t.a.CaseID != id || t.a.OrderID != order || !hasSwap(t.a.Proposal):
			return errNoSuchRequest
		case h.Undo:
			return t.takeBackYes(ctx, by)
		}
		if repeat, err := t.isRepeat(ctx, words, new(0)); repeat || err != nil {
			return err
		}
		if words.decision() == engine.Yes && !t.isUnanswered() {
			return problem.New(problem.Conflict, "question_closed", "That question is no longer open, so the yes was not recorded.")
		}
		words.enteredBy = by.Name()
		if words.heardBy, err = staff.Colleague(ctx, t.Queries, cmp.Or(h.HeardBy, by.Name()), "heard_by"); err != nil {
			return err
		}
		return t.receive(ctx, words)
	})
	return err
}

// overhearUnasked records words about an order that came to the owner without a question.
func (d *Service) overhearUnasked(ctx context.Context, by staff.Actor, id engine.CaseID, order engine.OrderID, heardBy string, words inbound) error {
	return d.do(ctx, func(t tx) error {
		row, err := t.caseOrder(ctx, id, order)
		if err != nil || row.State != db.OrderEscalated {
			return cmp.Or(err, error(errNoSuchRequest))
		}
		said, err := t.SaidAbout(ctx, db.Texts(order))
		if err != nil || len(said) > 0 && said[len(said)-1].Words == words.text { // a double tap
			return err
		}
		if words.heardBy, err = staff.Colleague(ctx, t.Queries, cmp.Or(heardBy, by.Name()), "heard_by"); err != nil {
			return err
		}
		if err := t.auditOrders(ctx, id, entry{db.EventReplied, by.Name(), string(words.decision())}, order); err != nil {
			return err
		}
		return t.receiveUnasked(ctx, id, words, order)
	})
}

// takeBackYes stops the swap if it is not yet written. One that is stays until the owner has decided, with the order held.
func (t *attemptTx) takeBackYes(ctx context.Context, by staff.Actor) error {
	if decision, _ := t.decision(); decision.Via != db.ViaStaff || engine.Decide(decision.Words) != engine.Yes {
		return problem.New(problem.Conflict, "no_yes_heard", "No yes for order %s was recorded by staff, so there is none to take back.", t.a.OrderID)
	}
	if t.a.SecondWord == db.EndMisheard {
		return nil
	}
	if err := t.audit(ctx, entry{db.EventYesTakenBack, by.Name(), ""}); err != nil {
		return err
	}
	if err := t.dropWish(ctx); err != nil {
		return err
	}
	if err := t.object(ctx, db.EndMisheard); err != nil {
		return err
	}
	t.a.SecondWord = cmp.Or(t.a.SecondWord, db.EndMisheard)
	return t.ring(ctx)
}

// isRepeat tells a double tap from news. A second NO is news if a yes to something else came in between.
func (t *attemptTx) isRepeat(ctx context.Context, words inbound, seen *int) (bool, error) {
	said := words.decision()
	if said == engine.Undecided {
		return seen != nil && *seen < len(t.replies) && t.replies[len(t.replies)-1].Words == words.text, nil
	}
	if t.isUnanswered() {
		return false, nil
	}
	for _, earlier := range slices.Backward(t.replies) {
		if engine.Decide(earlier.Words) == said && (said == engine.No || earlier.Decides || earlier.Via == db.ViaLink) {
			overtaken, err := t.IsYesSince(ctx, db.IsYesSinceParams{OrderID: t.a.OrderID, AttemptID: t.a.AttemptID, ReplyNo: earlier.ReplyNo})
			return said == engine.Yes || !overtaken, err
		}
	}
	return false, nil
}
