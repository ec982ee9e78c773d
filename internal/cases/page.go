package cases

import (
	"cmp"
	"context"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/messaging/link"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/text/letter"
)

// A Status is how a request stands, as far as it concerns its customer.
type Status string

// The statuses of a request.
const (
	StatusAsking    Status = "asking"
	StatusChecking  Status = "checking"  // we have the yes and have not acted on it yet
	StatusChanged   Status = "changed"   // the swap is made
	StatusReopened  Status = "reopened"  // the swap is made, and the owner has the order all the same
	StatusRetracted Status = "retracted" // they have objected to a YES that may yet be acted on
	StatusUncertain Status = "uncertain"
	StatusDeclined  Status = "declined"
	StatusExpired   Status = "expired"
	StatusWithOwner Status = "with_owner"
	StatusUnneeded  Status = "unneeded" // the order will be made as it was ordered
	StatusStale     Status = "stale"    // it can no longer be done as it was asked
	StatusClosed    Status = "closed"   // the question, or the order itself, is gone
)

// A Page is what a customer's link shows.
type Page struct {
	letter.Question
	Status  Status
	Replies []string
	// Allowances are the swaps that they may ask to have next time too or, with IsWished, have asked to.
	Allowances []engine.Preference
	IsWished   bool
}

// Page returns a customer's page. It changes nothing, since scanners and previews open links too.
func (d *Service) Page(ctx context.Context, bearer link.Bearer) (Page, error) {
	return transact(ctx, d, func(base tx) (Page, error) {
		t, err := base.loadAttempt(ctx, bearer.Request, base.Attempt)
		if err != nil {
			return Page{}, err
		}
		settings, err := kitchen.Settings(ctx, t.Queries)
		if err != nil {
			return Page{}, err
		}
		c, err := t.charge(ctx)
		if err != nil {
			return Page{}, err
		}
		charges, err := t.Charges(ctx, db.Texts(t.a.OrderID))
		isDisputed := len(charges) > 0 && charges[0].Disputed
		page := Page{Question: letter.Question{Settings: settings, Proposal: t.a.Proposal}, Status: t.status(c, isDisputed)}
		if page.Status == StatusUnneeded {
			if isSo, err := t.isStillGoodNews(ctx); err != nil {
				return page, err
			} else if !isSo {
				page.Status = StatusClosed
			}
		}
		for _, reply := range t.replies {
			page.Replies = append(page.Replies, reply.Words)
		}
		mayWish, failure := t.mayWish(ctx)
		if page.IsWished = t.a.Wish != "" && t.a.State != db.AttemptClosed; page.IsWished || mayWish {
			page.Allowances = allowances(t.a.Proposal)
		}
		return page, cmp.Or(err, failure)
	})
}

// status goes by the order as it is now, since a later case may have changed or held it.
func (t *attemptTx) status(c charge, isDisputed bool) Status {
	decision, decided := t.decision()
	isOver := t.a.State == db.AttemptRecovered || t.a.State == db.AttemptClosed
	switch deadline := t.a.Proposal.Deadline; {
	case t.order.State == engine.Cancelled:
		return StatusClosed
	case isOver && isDisputed && (t.isShown() || t.a.State == db.AttemptRecovered):
		return StatusReopened
	case isOver && t.isShown():
		return StatusChanged
	case isOver:
		return t.statusOfEnding(c, isDisputed)
	case t.a.SecondWord != "":
		return StatusRetracted
	case t.a.Abandoned:
		return StatusUncertain
	case t.order.State != engine.Open:
		return StatusClosed
	case decided && decision.At.After(deadline), !decided && t.now.After(deadline):
		return StatusExpired
	case decided:
		return StatusChecking
	}
	return StatusAsking
}

func (t *attemptTx) statusOfEnding(c charge, isDisputed bool) Status {
	switch ending := t.a.Ending; {
	case ending == db.EndUncertain && (isDisputed || c.State != db.OrderResolved):
		return StatusUncertain
	case isDisputed && ending == db.EndDeclined:
		return StatusDeclined
	case isDisputed:
		return StatusWithOwner
	case ending.IsGoodNews():
		return StatusUnneeded
	case c.withdrawn || c.State == db.OrderCleared || c.State == db.OrderResolved || c.State == db.OrderSuperseded || t.a.State == db.AttemptRecovered:
		return StatusClosed
	case ending == db.EndExpired:
		return StatusExpired
	case ending == db.EndStale:
		return StatusStale
	}
	return StatusWithOwner
}

// isStillGoodNews holds only while nothing has come of any later trouble with the order.
func (t *attemptTx) isStillGoodNews(ctx context.Context) (bool, error) {
	attempts, err := t.AttemptsOn(ctx, t.a.OrderID)
	if err != nil {
		return false, err
	}
	c, err := t.charge(ctx)
	if err != nil {
		return false, err
	}
	charges, err := t.Charges(ctx, db.Texts(t.a.OrderID))
	isLetOff := c.State == db.OrderCleared && len(charges) == 0
	isOnlyHeld := c.Escalation == db.EndUnneeded && (c.InCharge || len(charges) == 0) && (c.Resolution == nil || c.Resolution.Action == db.ActAsOrdered)
	return attempts[len(attempts)-1].AttemptID == t.a.AttemptID && (isLetOff || isOnlyHeld), err
}
