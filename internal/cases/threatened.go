package cases

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/messaging"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// An OrderView is one threatened order.
type OrderView struct {
	Order         engine.OrderID  `json:"order"`
	Customer      string          `json:"customer"`
	Due           time.Time       `json:"due,omitzero"`
	State         db.OrderState   `json:"state"`
	Verdict       engine.Verdict  `json:"verdict"`
	Reason        engine.Reason   `json:"reason"`
	Why           string          `json:"why"`
	Fixes         []engine.Fix    `json:"fixes"`
	Evidence      []engine.Threat `json:"evidence"`
	Deadline      time.Time       `json:"deadline,omitzero"`         // while the customer is being waited for
	Request       db.AttemptID    `json:"request,omitempty"`         // likewise: the question that is open
	Outdated      bool            `json:"outdated,omitempty"`        // what that question is about has changed, so a yes will be stale
	IsReady       bool            `json:"ready,omitempty"`           // it is held, and can be released as it is
	Notes         string          `json:"notes,omitempty"`           // the order's
	NotesSeen     engine.Digest   `json:"notes_seen,omitempty"`      // set if only its notes keep its swap from being automatic
	NoteClearedBy string          `json:"note_cleared_by,omitempty"` // who marked its notes as no obstacle
	Unsuitable    *Unsuitability  `json:"unsuitable,omitempty"`
	AskedIn       engine.CaseID   `json:"asked_in,omitempty"` // the case whose open question is this very one
	// CanObject says that a swap is agreed, so that staff can record a NO or a concern. IsYesHeard says that staff heard its yes, and can take that back.
	CanObject  bool           `json:"can_object,omitempty"`
	IsYesHeard bool           `json:"yes_heard,omitempty"`
	Joined     bool           `json:"joined,omitempty"`   // it came into the case after the first plan
	Unneeded   bool           `json:"unneeded,omitempty"` // it was cleared, and its question closed, because the goods turned up
	Pinned     bool           `json:"pinned,omitempty"`
	Stalled    *Stall         `json:"stalled,omitempty"` // while it waits for the order system
	Resolution *db.Resolution `json:"resolution,omitempty"`
	// Uncertain says that nobody can tell whether a write reached the order, whatever has become of the order since.
	Uncertain  bool `json:"uncertain,omitempty"`
	HasReceipt bool `json:"has_receipt,omitempty"`
	// Happened lists what has been done in the outside world, which no withdrawal takes back.
	Happened []db.Event        `json:"happened,omitempty"`
	Mailing  *db.Mailing       `json:"delivery,omitempty"` // of the latest message
	Asides   []ReplyView       `json:"typed_in_chat,omitempty"`
	Replies  []ReplyView       `json:"replies,omitempty"`
	Checks   *engine.Checklist `json:"checks,omitempty"` // the latest

	inherited db.Ending // why an earlier case held it
}

// ending is why the order is with the owner, in whichever case that began.
func (v OrderView) ending() db.Ending { return cmp.Or(v.inherited, db.Ending(v.Reason)) }

// Proposed returns the view of an order that is only planned.
func Proposed(p engine.Proposal) OrderView {
	v := OrderView{
		Order: p.Order, Customer: p.Customer, Due: p.Due, State: db.OrderPlanned,
		Verdict: p.Verdict, Reason: p.Reason, Why: p.Why, Fixes: p.Fixes, Evidence: p.Evidence, NotesSeen: p.NotesSeen,
	}
	if p.Clearance != nil {
		v.NoteClearedBy = p.Clearance.By
	}
	return v
}

var escalations = map[db.Ending]string{
	db.EndUnconfirmed:   "Nobody confirmed the plan in time.",
	db.EndDeclined:      "The customer said no.",
	db.EndExpired:       "The customer did not answer by the deadline.",
	db.EndUnreachable:   "The customer could not be reached.",
	db.EndUnclear:       "The customer replied, but no plain yes or no is on record.",
	db.EndConcern:       "The customer's reply mentions an allergy, a diet or being ill.",
	db.EndRetracted:     "The customer has said no to a swap that was already agreed.",
	db.EndMisheard:      "Staff recorded a yes by mistake, and have taken it back.",
	db.EndReferred:      "Staff want the owner to look at what the customer has said.",
	db.EndUnsuitable:    "The order holds something that its customer cannot have.",
	db.EndStale:         "Something that the fix rested on changed before it could be applied.",
	db.EndUnauthorized:  "The answer did not come from this customer.",
	db.EndInvalidAnswer: "The recorded answer is not a yes to this plan.",
	db.EndOrderSystem:   "The order system did not take the change.",
	db.EndUncertain:     "It is uncertain whether the change reached the order system.",
	db.EndLandedLate:    "The change reached the order system after it had been given up on.",
	db.EndReopened:      "The order was closed while this case had it, and is open again.",
	db.EndChanged:       "The order has changed since its swap was agreed.",
	db.EndUnneeded:      "Its question was closed because no swap was needed after all. It was held before that, and still is.",
	db.EndRestored:      "PromisePatch was restored from a backup made while this fix was under way. Any answer, withdrawal or change after that is not on record, so nothing more is written. See what the order shows, and check with the customer.",
	db.EndHandedOver:    "Staff asked for the owner to decide this one.",
}

// Explain says why an order went to the owner after its plan was made. For any other order it says nothing.
func Explain(escalation db.Ending) string { return escalations[escalation] }

// ExplainHold is [Explain], followed by what has changed since a swap was agreed, if anything has.
func ExplainHold(escalation db.Ending, whatChanged string) string {
	return strings.TrimSpace(Explain(escalation) + " " + whatChanged)
}

func viewOf(row db.CaseOrder) OrderView {
	v := Proposed(row.Proposal)
	if v.State, v.Joined = shown(row.State), row.Joined; row.State == db.OrderWaiting {
		v.Deadline = row.Proposal.Deadline
	}
	if row.State == db.OrderEscalated || row.State == db.OrderResolved || row.State == db.OrderApplying {
		v.Resolution = row.Resolution
	}
	v.IsReady = row.Makeable && row.State == db.OrderEscalated && row.Resolution == nil && !row.Disputed
	if row.Escalation != "" && (row.State == db.OrderEscalated || v.Resolution != nil) {
		v.Verdict, v.Reason, v.Why = engine.Owner, engine.Reason(row.Escalation), ExplainHold(row.Escalation, row.WhatChanged)
	}
	return v
}

func (t tx) orderViews(ctx context.Context, by staff.Actor, id engine.CaseID, rows []db.CaseOrder) ([]OrderView, error) {
	views, byID, ids := make([]OrderView, len(rows)), map[engine.OrderID]*OrderView{}, make([]string, len(rows))
	for i, row := range rows {
		views[i], byID[row.OrderID], ids[i] = viewOf(row), &views[i], string(row.OrderID)
	}
	if err := t.addWords(ctx, by, id, ids, byID); err != nil {
		return nil, err
	}
	if err := t.addInheritedDisputes(ctx, id, rows, byID); err != nil {
		return nil, err
	}
	if err := t.addUnsuitable(ctx, ids, byID); err != nil {
		return nil, err
	}
	if err := t.addStandingQuestions(ctx, id, rows, byID); err != nil {
		return nil, err
	}
	tasks, err := t.Tasks(ctx, ids)
	if err != nil {
		return nil, err
	}
	for _, task := range tasks {
		byID[task.OrderID].Pinned = byID[task.OrderID].Pinned || task.Pinned
	}
	requests, err := t.OpenRequests(ctx, id, ids)
	if err != nil {
		return nil, err
	}
	var asked []engine.Proposal
	for _, r := range requests {
		if v := byID[r.OrderID]; v.State == db.OrderWaiting {
			v.Request, asked = r.AttemptID, append(asked, r.Proposal)
		}
	}
	outdated, err := t.outdated(ctx, asked)
	if err != nil {
		return nil, err
	}
	for _, order := range outdated {
		byID[order].Outdated = true
	}

	stalled, err := t.stalledOrders(ctx)
	if err != nil {
		return nil, err
	}
	for _, s := range stalled {
		if v := byID[s.Order]; v != nil && s.Case == id {
			v.Stalled, v.Deadline, v.Request = &s.Stall, time.Time{}, "" // the customer has answered
		}
	}

	clearings, err := t.CaseEvents(ctx, db.CaseEventsParams{CaseID: id, Events: db.Texts(db.EventCleared), Orders: ids})
	if err != nil {
		return nil, err
	}
	for _, e := range clearings { // the last has the say
		byID[e.OrderID].Unneeded = byID[e.OrderID].State == db.OrderCleared && e.Detail == string(db.EndUnneeded)
	}

	outward := db.Texts(db.EventAsked, db.EventPrompted, db.EventReminded, db.EventNotified, db.EventAnnounced, db.EventWriteSent, db.EventAmended, db.EventMoved, db.EventLandedLate)
	events, err := t.CaseEvents(ctx, db.CaseEventsParams{CaseID: id, Events: outward, Orders: ids})
	if err != nil {
		return nil, err
	}
	for _, e := range events {
		byID[e.OrderID].Happened = slices.Compact(append(byID[e.OrderID].Happened, e.Event))
	}
	if err := t.addOutcomes(ctx, id, ids, byID); err != nil {
		return nil, err
	}
	if err := t.addMailings(ctx, id, ids, byID); err != nil {
		return nil, err
	}
	checklists, err := t.LatestChecklists(ctx, id, ids)
	for _, c := range checklists {
		byID[c.OrderID].Checks = &c.Checklist
	}
	return views, err
}

// addOutcomes says of which orders a fix is proved, and of which a write cannot be.
func (t tx) addOutcomes(ctx context.Context, id engine.CaseID, ids []string, byID map[engine.OrderID]*OrderView) error {
	proved, err := t.OrdersWithReceipts(ctx, id, ids)
	if err != nil {
		return err
	}
	for _, order := range proved {
		byID[order].HasReceipt = true
	}
	uncertain, err := t.UncertainOrders(ctx, id)
	for _, order := range uncertain {
		v := byID[order]
		if v == nil {
			continue
		}
		// The owner's reason stays, since it may be an allergy. Any other is only the plan's, and says that all is well.
		if v.Uncertain = true; v.State != db.OrderEscalated && v.State != db.OrderPlanned && v.State != db.OrderWaiting && v.Resolution == nil {
			v.Reason, v.Why = engine.Reason(db.EndUncertain), Explain(db.EndUncertain)
		}
	}
	return err
}

func (t tx) addMailings(ctx context.Context, id engine.CaseID, ids []string, byID map[engine.OrderID]*OrderView) error {
	mailings, err := t.LatestMailings(ctx, id, ids)
	for _, row := range mailings {
		m := row.Mailing
		for i := range m.Tries { // it was given up, or another channel took it
			if m.Tries[i].State == messaging.Retrying && (!row.IsLive || m.Tries.State() == messaging.Sent) {
				m.Tries[i].State = messaging.Refused
			}
		}
		if len(m.Tries) > 0 || row.IsLive && !m.HeldUntil.IsZero() {
			byID[row.OrderID].Mailing = &m
		}
	}
	return err
}

func (t tx) outdated(ctx context.Context, asked []engine.Proposal) ([]engine.OrderID, error) {
	if len(asked) == 0 {
		return nil, nil
	}
	catalog, err := kitchen.Catalog(ctx, t.Queries)
	if err != nil {
		return nil, err
	}
	k := engine.Kitchen{Catalog: catalog}
	if k.Orders, err = kitchen.Orders(ctx, t.Queries, ordersOf(asked)...); err != nil {
		return nil, err
	}
	if err := kitchen.AddCustomers(ctx, t.Queries, &k, kitchen.ContactsOf(k.Orders)...); err != nil {
		return nil, err
	}
	return k.Outdated(asked)
}

// addInheritedDisputes says why an order was held before this case took it over.
func (t tx) addInheritedDisputes(ctx context.Context, id engine.CaseID, rows []db.CaseOrder, byID map[engine.OrderID]*OrderView) error {
	if !slices.ContainsFunc(rows, func(row db.CaseOrder) bool { return row.Disputed && row.Escalation == "" }) {
		return nil
	}
	origins, err := t.InheritedDisputes(ctx, db.Texts(disputes...), id)
	for _, origin := range origins {
		if v := byID[origin.OrderID]; v != nil && v.State == db.OrderEscalated {
			v.Why, v.inherited = Explain(origin.Escalation)+" "+v.Why, origin.Escalation
		}
	}
	return err
}
