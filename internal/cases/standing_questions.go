package cases

import (
	"context"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// A later case often comes to the very fix that a customer is already being asked about. The order then
// stays with the case that asked, so its question, its link and its deadline stand, and nothing is sent again.

// standingQuestions returns, by order, the open questions of other cases that ask just what these proposals would.
func (t tx) standingQuestions(ctx context.Context, id engine.CaseID, proposals []engine.Proposal) (map[engine.OrderID]db.QuestionsElsewhereRow, error) {
	asks := map[engine.OrderID]engine.Proposal{}
	var orders []string
	for _, p := range proposals {
		if p.Verdict == engine.Ask {
			asks[p.Order], orders = p, append(orders, string(p.Order))
		}
	}
	if len(orders) == 0 {
		return nil, nil
	}
	questions, err := t.QuestionsElsewhere(ctx, orders, id)
	standing := map[engine.OrderID]db.QuestionsElsewhereRow{}
	for _, q := range questions {
		if q.Proposal.Reason != engine.ReasonOwnersSwap && q.Proposal.AsksTheSameAs(asks[q.OrderID]) {
			standing[q.OrderID] = q
		}
	}
	return standing, err
}

// leaveQuestionsStanding lets go of the orders whose question stands, and returns the proposals for the rest.
func (t *caseTx) leaveQuestionsStanding(ctx context.Context, k engine.Kitchen, proposals []engine.Proposal) ([]engine.Proposal, error) {
	standing, err := t.standingQuestions(ctx, t.c.CaseID, proposals)
	if err != nil || len(standing) == 0 {
		return proposals, err
	}
	var rest, left []engine.Proposal
	for _, p := range proposals {
		q, stands := standing[p.Order]
		if !stands {
			rest = append(rest, p)
			continue
		}
		// What it lacks, and so what it has to reserve, may have grown.
		left, q.Proposal.Fixes, q.Proposal.Evidence = append(left, p), p.Fixes, p.Evidence
		if err := t.RestateQuestion(ctx, q.AttemptID, q.Proposal); err != nil {
			return nil, err
		}
	}
	if err := kitchen.Unreserve(ctx, t.Queries, ordersOf(left)...); err != nil {
		return nil, err
	}
	if err := kitchen.Reserve(ctx, t.Queries, k, left); err != nil {
		return nil, err
	}
	return rest, t.release(ctx, t.c.CaseID, db.OrderSuperseded, ordersOf(left)...)
}

func (t tx) addStandingQuestions(ctx context.Context, id engine.CaseID, rows []db.CaseOrder, byID map[engine.OrderID]*OrderView) error {
	var proposals []engine.Proposal
	for _, row := range rows {
		if slices.Contains([]db.OrderState{db.OrderPlanned, db.OrderSuperseded}, row.State) {
			proposals = append(proposals, row.Proposal)
		}
	}
	standing, err := t.standingQuestions(ctx, id, proposals)
	for order, q := range standing {
		byID[order].AskedIn = q.CaseID
	}
	return err
}
