package cases

import (
	"context"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// The ways in which a person steers a plan before approving it. Each has the new plan on offer when it returns.

// Pin gives an order its stock ahead of those that start earlier, or with false puts it back in its place.
func (d *Service) Pin(ctx context.Context, by staff.Actor, id engine.OrderID, pinned bool) error {
	if err := by.May(staff.Vouch); err != nil {
		return err
	}
	offers, err := transact(ctx, d, func(t tx) ([]engine.CaseID, error) {
		if err := t.TakeTurnOnOrders(ctx, db.Texts(id)); err != nil {
			return nil, err
		}
		order, err := kitchen.Order(ctx, t.Queries, id)
		if err != nil {
			return nil, err
		}
		if err := t.pin(ctx, by.Name(), &order, pinned); err != nil {
			return nil, err
		}
		return t.CasesOnOffer(ctx)
	})
	for i := 0; err == nil && i < len(offers); i++ {
		err = d.onCase(ctx, offers[i], func(t *caseTx) error {
			if _, err := t.refresh(ctx); err != nil {
				return err
			}
			return t.ringCase(ctx, t.c.CaseID)
		})
	}
	return err
}

func (t tx) pin(ctx context.Context, by string, order *engine.Order, pinned bool) error {
	if !slices.ContainsFunc(order.Lines, func(l engine.Line) bool { return l.Task.Pinned != pinned }) {
		return nil
	}
	for i := range order.Lines {
		line := &order.Lines[i]
		line.Task.Pinned = pinned
		if err := kitchen.SaveTask(ctx, t.Queries, order.ID, line.ID, line.Task); err != nil {
			return err
		}
	}
	event := db.EventUnpinned
	if pinned {
		event = db.EventPinned
	}
	if err := t.auditOrders(ctx, "", entry{event, by, ""}, order.ID); err != nil {
		return err
	}
	return t.RingPlanningCases(ctx)
}

// HandOver has the plan send an order to the owner whatever could be done for it, or with false takes
// that back. An order whose customer is being waited for goes to her at once.
func (d *Service) HandOver(ctx context.Context, by staff.Actor, id engine.CaseID, order engine.OrderID, handed bool) error {
	if err := by.May(staff.Vouch); err != nil {
		return err
	}
	return d.onCase(ctx, id, func(t *caseTx) error {
		switch row, err := t.caseOrder(ctx, id, order); {
		case err != nil || handed && row.State == db.OrderEscalated:
			return err
		case handed && row.State == db.OrderWaiting:
			if err := t.auditOrders(ctx, id, entry{db.EventHandedOver, by.Name(), ""}, order); err != nil {
				return err
			}
			return t.handBack(ctx, id, db.EndHandedOver, order)
		case row.State != db.OrderPlanned:
			return problem.New(problem.Conflict, "too_late", "The plan for order %s has already been carried out.", order)
		}
		if t.c.HandedOver = slices.DeleteFunc(t.c.HandedOver, func(o engine.OrderID) bool { return o == order }); handed {
			t.c.HandedOver = append(t.c.HandedOver, order)
			// On the case: an order's own history begins when a plan is confirmed.
			if err := t.auditCase(ctx, id, entry{db.EventHandedOver, by.Name(), string(order)}); err != nil {
				return err
			}
		}
		if _, err := t.refresh(ctx); err != nil {
			return err
		}
		return t.ringCase(ctx, id)
	})
}

// A NoteMark says that an order's notes are no obstacle to its swap, or takes that back.
type NoteMark struct {
	Seen engine.Digest `json:"seen,omitempty"` // the order's notes_seen, to be sure that they are the ones that were read
	Undo bool          `json:"undo,omitempty"`
}

// ClearNote lets a planned swap go ahead without a question, if only the order's notes stood in the way of that.
func (d *Service) ClearNote(ctx context.Context, by staff.Actor, id engine.CaseID, order engine.OrderID, mark NoteMark) error {
	if err := by.May(staff.Vouch); err != nil {
		return err
	}
	return d.onCase(ctx, id, func(t *caseTx) error {
		row, err := t.caseOrder(ctx, id, order)
		p, event := row.Proposal, db.EventNoteCleared
		switch {
		case err != nil || mark.Undo == (p.Clearance == nil):
			return err // it is so already
		case row.State != db.OrderPlanned:
			return problem.New(problem.Conflict, "too_late", "The plan for order %s has already been carried out.", order)
		case mark.Undo:
			event = db.EventNoteUncleared
			delete(t.c.ClearedNotes, order)
		case p.NotesSeen == "":
			return problem.New(problem.Conflict, "not_for_its_note", "It is not only a note that stands in the way of order %s. %s", order, p.Why)
		case mark.Seen != "" && mark.Seen != p.NotesSeen:
			return problem.New(problem.Conflict, "notes_changed", "The notes of order %s are no longer those that you read. Read them again.", order)
		default:
			t.clearNote(by, p)
		}
		if err := t.auditCase(ctx, id, entry{event, by.Name(), string(order)}); err != nil {
			return err
		}
		if _, err := t.refresh(ctx); err != nil {
			return err
		}
		return t.ringCase(ctx, id)
	})
}

func (t *caseTx) clearNote(by staff.Actor, p engine.Proposal) {
	clearance := engine.NoteClearance{By: by.Name(), Notes: p.NotesSeen}
	for _, fix := range p.Fixes {
		if fix.Recipe != "" {
			clearance.Recipes = append(clearance.Recipes, fix.Recipe)
		}
	}
	if t.c.ClearedNotes == nil {
		t.c.ClearedNotes = db.ClearedNotes{}
	}
	t.c.ClearedNotes[p.Order] = clearance
}

func (t tx) caseOrder(ctx context.Context, id engine.CaseID, order engine.OrderID) (db.CaseOrder, error) {
	row, err := t.CaseOrder(ctx, id, order)
	if store.IsMissing(err) {
		err = problem.New(problem.NotFound, "not_in_case", "This case does not threaten an order %q.", order)
	}
	return row, err
}
