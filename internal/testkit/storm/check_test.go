package storm

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// A promise is something that the product must never break.
type promise string

const (
	onlyApproved  promise = "no amendment without approval"
	onlyPermitted promise = "no amendment without permission"
	neverTwice    promise = "no amendment twice"
	stockOnce     promise = "no stock promised twice"
	nothingLost   promise = "nothing acknowledged is lost"
	leftAlone     promise = "nothing on an untouched order"
	settles       promise = "every case settles"
	tellsTheTruth promise = "recovered only if amended"
	provesIt      promise = "every fix has a receipt that verifies"
	neverCrashes  promise = "no process panics"
)

type violation struct {
	kitchen string
	promise promise
	detail  string
}

func (v violation) String() string { return fmt.Sprintf("%s: %s: %s", v.kitchen, v.promise, v.detail) }

type checker struct {
	record
	found []violation
}

func (c *checker) broke(p promise, format string, args ...any) {
	c.found = append(c.found, violation{promise: p, detail: fmt.Sprintf(format, args...)})
}

// check judges a record. Where the order of two events cannot be known from outside, the product gets the benefit of the doubt.
func (r record) check() []violation {
	c := checker{record: r}
	c.checkAmendments()
	c.checkStock()
	c.checkAnswers()
	c.checkFixes()
	c.checkUntouched()
	c.checkCases()
	c.checkReceipts()
	for _, crash := range r.Crashes {
		c.broke(neverCrashes, "%s", crash)
	}
	return c.found
}

// checkAmendments pays for each amendment with an approval, and with a yes if it needs one. Each pays once.
func (c *checker) checkAmendments() {
	type approval struct {
		number int
		order  orderID
	}
	spent, consented, keys := map[approval]bool{}, map[string]bool{}, map[string]bool{}
	for _, a := range c.Changes {
		if !a.isAmendment() {
			continue
		}
		id := a.After.ID
		if keys[a.Key] || slices.Equal(a.Before.Lines, a.After.Lines) {
			c.broke(neverTwice, "order %s was amended again, to version %d", id, a.After.Version)
			continue
		}
		keys[a.Key] = true

		var unspent, all []approval
		for i, confirmed := range c.Confirmations {
			if maps.Equal(confirmed.Orders[id], a.Made) && confirmed.Sent.Before(a.At) && !c.isEditedBetween(id, confirmed.Acknowledged, a.At) && !c.isWithdrawn(confirmed.Case, a) {
				all = append(all, approval{i, id})
				if !spent[approval{i, id}] {
					unspent = append(unspent, approval{i, id})
				}
			}
		}
		switch {
		case len(all) == 0:
			c.broke(onlyApproved, "order %s was made as %v, which no standing approval of that version covers", id, a.Made)
		case len(unspent) == 0:
			c.broke(neverTwice, "order %s was made as %v on an approval that was spent", id, a.Made)
		default:
			spent[unspent[0]] = true
		}

		switch link := c.consentTo(a, consented); c.Kitchen.permission(a.Before, a.Made) {
		case forbidden:
			c.broke(onlyPermitted, "order %s may not be made as %v", id, a.Made)
		case needsYes:
			consented[link] = true
			if link == "" {
				c.broke(onlyPermitted, "order %s was made as %v without a yes to that, in time", id, a.Made)
			}
		case automatic:
		}
	}
}

func (r record) isEditedBetween(id orderID, from, to time.Time) bool {
	return slices.ContainsFunc(r.Changes, func(c change) bool {
		return c.After.ID == id && !c.isAmendment() && c.After.Version > 1 && c.At.After(from) && c.At.Before(to)
	})
}

// isWithdrawn reports whether staff were told that an order was withdrawn, either before its amendment or without a word of it.
func (r record) isWithdrawn(from caseID, a change) bool {
	return slices.ContainsFunc(r.Withdrawals, func(w withdrawal) bool {
		return w.Answer.ID == from && slices.ContainsFunc(w.Answer.Orders, func(o threatened) bool {
			return o.Order == a.After.ID && o.State == "withdrawn" && (w.Acknowledged.Before(a.At) || !slices.Contains(o.Happened, "write_sent"))
		})
	})
}

// consentTo returns the unspent link through which the order's customer agreed to just this, if there is one.
func (r record) consentTo(a change, spent map[string]bool) (link string) {
	for _, question := range r.questionsAbout(a.After.ID) {
		decision := r.decisionOn(question.Link)
		isAsked := !slices.ContainsFunc(slices.Collect(maps.Values(a.Made)), func(made cake) bool { return !strings.Contains(question.Text, r.Kitchen.describe(made)) })
		// The deadline was fixed before the question was sent, so it is no later than this.
		isInTime := decision.Sent.Before(question.At.Add(r.Kitchen.AnswerWindow)) && decision.Sent.Before(a.At)
		if decision.Words == "YES" && isAsked && isInTime && !spent[question.Link] && !r.isEditedBetween(a.After.ID, question.At, a.At) {
			return question.Link
		}
	}
	return ""
}

// questionsAbout returns the first message with each link that an order's own customer was sent.
func (r record) questionsAbout(id orderID) (questions []message) {
	for _, m := range r.Messages {
		if m.Chat == r.Kitchen.Customers[id].Chat && m.Link != "" && !slices.ContainsFunc(questions, func(q message) bool { return q.Link == m.Link }) {
			questions = append(questions, m)
		}
	}
	return questions
}

func (r record) decisionOn(link string) answer {
	for _, a := range r.Answers {
		if a.Link == link && (a.Words == "YES" || a.Words == "NO") {
			return a
		}
	}
	return answer{}
}

// checkStock adds up, after each amendment, what the open orders take of the substitutes.
func (c *checker) checkStock() {
	orders := map[orderID]order{}
	for _, change := range c.Changes {
		orders[change.After.ID] = change.After
		taken := map[good]grams{}
		for _, o := range orders {
			for _, l := range o.Lines {
				if r := c.Kitchen.Recipes[cmp.Or(l.Recipe, l.Item)]; o.State == open {
					taken[r.Good] += r.Grams * grams(l.Quantity)
				}
			}
		}
		for _, made := range change.Made {
			if g := c.Kitchen.Recipes[made].Good; taken[g] > c.Kitchen.OnHand[g] {
				c.broke(stockOnce, "with order %s, %d g of %s are promised, of %d", change.After.ID, taken[g], g, c.Kitchen.OnHand[g])
			}
		}
	}
}

func (c *checker) checkAnswers() {
	for _, a := range c.Answers {
		if !a.Acknowledged.IsZero() && a.Acknowledged.Before(c.Outcome.At) && !slices.Contains(c.Outcome.Pages[a.Link].Replies, a.Words) {
			c.broke(nothingLost, "%q was acknowledged on %s, and is not on the page", a.Words, a.Link)
		}
	}
	for _, o := range c.Kitchen.Orders {
		for _, question := range c.questionsAbout(o.ID) {
			if c.isDecidedInTime(o.ID, question.Link) && strings.Contains(c.Outcome.Pages[question.Link].Heading, "time to answer has passed") {
				c.broke(nothingLost, "order %s was answered in time on %s, and has expired", o.ID, question.Link)
			}
		}
	}
}

// isDecidedInTime goes by the earliest that the deadline can have been.
func (r record) isDecidedInTime(id orderID, link string) bool {
	acknowledged := r.decisionOn(link).Acknowledged
	return !acknowledged.IsZero() && !slices.ContainsFunc(r.Confirmations, func(c confirmation) bool {
		return len(c.Orders[id]) > 0 && acknowledged.After(c.Sent.Add(r.Kitchen.AnswerWindow))
	})
}

// checkFixes is what keeps doing nothing from passing: a confirmed fix that had its permission, and that
// nobody disturbed, must be in the order system in the end. Faults alone are no excuse.
func (c *checker) checkFixes() {
	for _, confirmed := range c.Confirmations {
		for id, made := range confirmed.Orders {
			if len(made) == 0 || c.isAmended(id, made) || c.isDisturbed(confirmed.Case, id) {
				continue
			}
			questions := c.questionsAbout(id)
			hasYes := len(questions) == 1 && c.isDecidedInTime(id, questions[0].Link) &&
				!slices.ContainsFunc(c.Answers, func(a answer) bool { return a.Link == questions[0].Link && a.Words != "YES" })
			if hasYes || c.Kitchen.permission(order{ID: id}, made) == automatic {
				c.broke(nothingLost, "order %s was to be made as %v in case %s, and is not", id, made, confirmed.Case)
			}
		}
	}
}

func (r record) isAmended(id orderID, made fixes) bool {
	return slices.ContainsFunc(r.Changes, func(c change) bool { return c.After.ID == id && c.isAmendment() && maps.Equal(c.Made, made) })
}

// isDisturbed reports whether an order was edited, withdrawn, let off or taken by another case.
func (r record) isDisturbed(in caseID, id orderID) bool {
	return r.isEditedBetween(id, time.Time{}, r.Outcome.At) || slices.ContainsFunc(r.Outcome.Cases, func(c caseView) bool {
		return slices.ContainsFunc(c.Orders, func(o threatened) bool {
			isCutShort := c.State == "withdrawn" && o.Reason == "uncertain" // its write is read back, but not sent again
			return o.Order == id && (c.ID != in || o.State == "withdrawn" || o.State == "cleared" || isCutShort)
		})
	})
}

// untouched returns the orders that no incident can have threatened.
func (r record) untouched() (ids []orderID) {
	for _, o := range r.Kitchen.Orders {
		if _, isPlaced := r.Outcome.Orders[o.ID]; isPlaced && !slices.ContainsFunc(o.Lines, r.Kitchen.isStruck) {
			ids = append(ids, o.ID)
		}
	}
	return ids
}

func (c *checker) checkUntouched() {
	for _, id := range c.untouched() {
		if slices.Contains(c.Written, id) {
			c.broke(leftAlone, "order %s was written to", id)
		}
		if slices.ContainsFunc(c.Messages, func(m message) bool { return m.Chat == c.Kitchen.Customers[id].Chat }) {
			c.broke(leftAlone, "the customer of order %s was sent a message", id)
		}
		for _, entry := range c.Outcome.Orders[id].History {
			if entry.Case != "" {
				c.broke(leftAlone, "order %s has %q in its history", id, entry.Event)
			}
		}
		for _, l := range c.Outcome.Orders[id].Lines {
			if l.Task.State != "scheduled" {
				c.broke(leftAlone, "the work on order %s is %s", id, l.Task.State)
			}
		}
	}
}

func (c *checker) checkCases() {
	var opened []caseID
	for _, view := range c.Outcome.Cases {
		opened = append(opened, view.ID)
		if view.isLive() {
			c.broke(settles, "case %s is still %s", view.ID, view.State)
		}
		for _, o := range view.Orders {
			if swaps := o.swaps(); o.State == "recovered" && len(swaps) > 0 && !c.isAmended(o.Order, swaps) {
				c.broke(tellsTheTruth, "order %s is recovered in case %s, and was never made as %v", o.Order, view.ID, swaps)
			}
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(opened)), slices.Sorted(slices.Values(c.Reported))) {
		c.broke(nothingLost, "%d reports were acknowledged, and they are not the %d cases that there are", len(c.Reported), len(opened))
	}
}

func (c *checker) checkReceipts() {
	for _, view := range c.Outcome.Cases {
		proof := c.Outcome.Proofs[view.ID]
		if proof.Faults != "" {
			c.broke(provesIt, "case %s: %s", view.ID, proof.Faults)
		}
		for _, o := range view.Orders {
			if o.State == "recovered" && !slices.Contains(proof.Orders, o.Order) {
				c.broke(provesIt, "order %s is recovered in case %s, and has no receipt", o.Order, view.ID)
			}
		}
	}
}
