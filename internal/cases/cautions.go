package cases

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// Cautions are what whoever makes an order should know before they start or finish it.
type Cautions struct {
	Words      []ReplyView    `json:"words,omitempty"` // its customer's, other than a plain answer to a question
	Unsuitable *Unsuitability `json:"unsuitable,omitempty"`
	// Warnings has a sentence for each thing that Start and Done warn of, and Seen is their digest.
	Warnings []string      `json:"warnings,omitempty"`
	Seen     engine.Digest `json:"seen,omitempty"`
}

// Cautions is [CautionsOn] in a transaction of its own.
func (d *Service) Cautions(ctx context.Context, by staff.Actor, orders ...engine.OrderID) (map[engine.OrderID]Cautions, error) {
	return transact(ctx, d, func(t tx) (map[engine.OrderID]Cautions, error) { return CautionsOn(ctx, t.Queries, by, orders...) })
}

// CautionsOn returns the cautions of those of these orders that have any.
func CautionsOn(ctx context.Context, q *db.Queries, by staff.Actor, orders ...engine.OrderID) (map[engine.OrderID]Cautions, error) {
	all := map[engine.OrderID]Cautions{}
	replies, err := q.OrderReplies(ctx, db.Texts(orders...))
	if err != nil {
		return nil, err
	}
	for _, row := range replies {
		r, c := row.Reply, all[row.Reply.OrderID]
		if r.IsUnread || !r.Decides && engine.Decide(r.Words) != engine.Yes {
			c.Words = append(c.Words, replyView(by, r))
		}
		if r.IsUnread {
			c.Warnings = append(c.Warnings, fmt.Sprintf("The customer wrote: “%s”", Quote(by, r.Words)))
		}
		all[r.OrderID] = c
	}
	unsuitable, err := kitchen.Unsuitable(ctx, q, orders...)
	if err != nil {
		return nil, err
	}
	for order, row := range unsuitable {
		c := all[order]
		if c.Unsuitable = unsuitabilityOf(row); row.AcceptedBy == "" {
			c.Warnings = append(c.Warnings, c.Unsuitable.Why...)
		}
		all[order] = c
	}
	charges, err := q.Charges(ctx, db.Texts(orders...))
	for _, charge := range charges {
		c := all[charge.OrderID]
		if charge.State == db.OrderWaiting {
			c.Warnings = append(c.Warnings, "The customer is being asked about a swap. Once the work has begun, their yes can no longer be acted on.")
		} else if charge.Disputed && charge.Escalation != db.EndUnsuitable {
			c.Warnings = append(c.Warnings, strings.TrimSpace("The order is with the owner. "+Explain(charge.Escalation)))
		}
		all[charge.OrderID] = c
	}
	for order, c := range all {
		if len(c.Warnings) > 0 {
			c.Seen = engine.Digest(fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q", c.Warnings))))
			all[order] = c
		}
	}
	return all, err
}

// warnFirst refuses news of work from somebody who has asked to be warned, and has not seen the order's warnings as they are now.
func (t tx) warnFirst(ctx context.Context, by staff.Actor, order engine.OrderID, seen *engine.Digest) error {
	if seen == nil {
		return nil
	}
	all, err := CautionsOn(ctx, t.Queries, by, order)
	c := all[order]
	switch {
	case err != nil || c.Seen == "":
		return err
	case c.Seen != *seen:
		return problem.New(problem.Conflict, "read_first", "%s", strings.Join(c.Warnings, " ")).In("seen")
	case !by.Has(staff.Vouch):
		return nil
	}
	var read []db.ReplyID
	for _, w := range c.Words {
		read = append(read, w.ID)
	}
	return t.markRead(ctx, by, read)
}
