// Package cases holds every transaction that moves a case on. The gateway calls the ones that people
// start, and activities call the ones that the workflow starts; neither has any authority of its own.
//
// Each transaction first takes its turn on the row that it competes for, the case or the attempt, and
// rings the workflow's doorbell if it leaves something to do.
package cases

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases/receipt"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/store/pgtext"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// A Service is where cases are dealt with.
type Service struct {
	store  *store.Store
	signer receipt.Signer
}

// NewService returns a Desk that keeps its cases in s, and signs their receipts.
func NewService(s *store.Store, signer receipt.Signer) *Service { return &Service{s, signer} }

// Changes returns a channel that receives whenever something that staff look at may have changed.
func (d *Service) Changes() (wake <-chan struct{}, stop func()) { return d.store.Watch(store.Changes) }

// Actors in the audit who are not staff.
const (
	byRules    = "promisepatch"
	byCustomer = "customer"
)

// A tx is one transaction, and the moment at which all of it happens.
type tx struct {
	*db.Queries
	now time.Time
}

func transact[T any](ctx context.Context, d *Service, fn func(t tx) (T, error)) (T, error) {
	return store.Tx(ctx, d.store, func(q *db.Queries) (T, error) {
		return fn(tx{q, d.store.Now()})
	})
}

func (d *Service) do(ctx context.Context, fn func(t tx) error) error {
	_, err := transact(ctx, d, func(t tx) (struct{}, error) { return struct{}{}, fn(t) })
	return err
}

// A caseTx is a transaction that has its turn on a case.
type caseTx struct {
	tx
	c db.Case
}

// onCase runs fn, and stores what it made of the case's row.
func (d *Service) onCase(ctx context.Context, id engine.CaseID, fn func(t *caseTx) error) error {
	return d.do(ctx, func(t tx) error {
		c, err := t.TakeTurnOnCase(ctx, id)
		if err != nil {
			return orNoSuchCase(err, id)
		}
		turn := caseTx{t, c}
		if err := fn(&turn); err != nil {
			return err
		}
		c = turn.c
		return t.SaveCase(ctx, db.SaveCaseParams{
			CaseID: id, Phase: c.Phase, Answers: c.Answers, SaidAt: c.SaidAt, Question: c.Question, Impact: c.Impact,
			Round: c.Round, Planned: c.Planned, PlanID: c.PlanID, ConfirmBy: c.ConfirmBy, Untouched: c.Untouched, Doubts: c.Doubts,
			Choices: c.Choices, HandedOver: c.HandedOver, ReportFacts: c.ReportFacts, Suggestion: c.Suggestion, OfferForm: c.OfferForm,
			Advice: c.Advice, Lasting: c.Lasting, Watching: c.Watching, LookedAt: c.LookedAt, ClearedNotes: c.ClearedNotes,
		})
	})
}

func orNoSuchCase(err error, id engine.CaseID) error {
	if store.IsMissing(err) {
		return problem.New(problem.NotFound, "no_such_case", "There is no case %q.", id)
	}
	return err
}

// An entry is what the audit is told.
type entry struct {
	event  db.Event
	actor  string
	detail string
}

func (t tx) auditOrders(ctx context.Context, id engine.CaseID, e entry, orders ...engine.OrderID) error {
	if len(orders) == 0 {
		return nil
	}
	return t.Audit(ctx, db.AuditParams{CaseID: id, Orders: db.Texts(orders...), Event: e.event, Actor: e.actor, Detail: e.detail})
}

func (t tx) auditCase(ctx context.Context, id engine.CaseID, e entry) error {
	return t.auditOrders(ctx, id, e, "")
}

func (t tx) ringCase(ctx context.Context, id engine.CaseID) error {
	_, err := t.Ring(ctx, []db.RingParams{{CaseID: id}})
	return err
}

// A Caller is who asks for a write, and the Idempotency-Key that they sent, if any.
type Caller struct {
	staff.Actor
	Key string
}

// A request is a body with the case and the order that it was sent to, so that a key fits no other.
type request[Body any] struct {
	Case  engine.CaseID
	Order engine.OrderID
	Body  Body
}

func about[Body any](id engine.CaseID, order engine.OrderID, body Body) request[Body] {
	return request[Body]{id, order, body}
}

// once runs write unless this caller's key has been used before, and returns what it returned the first time.
func once[Request any](ctx context.Context, t tx, by Caller, request Request, write func() (string, error)) (string, error) {
	if by.Key == "" {
		return write()
	}
	text, err := json.Marshal(request)
	if err != nil {
		return "", err
	}
	digest := sha256.Sum256(text)
	switch seen, err := t.IdempotencyKey(ctx, by.Name(), by.Key); {
	case err == nil && bytes.Equal(seen.Request, digest[:]):
		return seen.Result, nil
	case err == nil:
		return "", problem.New(problem.Invalid, "key_reused", "That Idempotency-Key was used for a different request. Send a new one.")
	case !store.IsMissing(err):
		return "", err
	}
	result, err := write()
	if err != nil {
		return "", err
	}
	return result, t.SaveIdempotencyKey(ctx, db.SaveIdempotencyKeyParams{Actor: by.Name(), Key: by.Key, Request: digest[:], Result: result})
}

// longestText is the most characters in a report, an answer to a question, or a customer's reply.
const longestText = 2000

func checkText(text, field string) error {
	switch {
	case strings.TrimSpace(text) == "":
		return problem.New(problem.Invalid, "empty_text", "The text is empty.").In(field)
	case utf8.RuneCountInString(text) > longestText:
		return problem.New(problem.Invalid, "text_too_long", "The text is longer than %d characters.", longestText).In(field)
	case !pgtext.Valid(text):
		return problem.New(problem.Invalid, "unreadable_text", "The text has characters in it that cannot be stored.").In(field)
	}
	return nil
}
