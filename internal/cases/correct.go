package cases

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/intake"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// An Entry is one line of a case's ledger of facts.
type Entry struct {
	Number   int64        `json:"entry"`
	At       time.Time    `json:"at"`
	By       string       `json:"by"`
	Fact     *engine.Fact `json:"fact"` // null if it only takes another entry back
	Corrects *int64       `json:"corrects,omitempty"`
	Stands   bool         `json:"stands"` // it has a fact, and no later entry corrects it
}

// ledger returns every entry of a case, and those that stand. A correction stands where its mistake did.
func (t tx) ledger(ctx context.Context, id engine.CaseID) (all, standing []Entry, err error) {
	rows, err := t.Ledger(ctx, id)
	all, corrections := make([]Entry, len(rows)), map[int64][]int{}
	for i, row := range rows {
		all[i] = Entry{Number: row.FactNo, At: row.At.UTC(), By: row.AttestedBy, Fact: row.Fact, Corrects: row.Corrects}
		var mistake int64
		if row.Corrects != nil {
			mistake = *row.Corrects
		}
		corrections[mistake] = append(corrections[mistake], i)
	}
	var follow func(mistake int64)
	follow = func(mistake int64) {
		for _, i := range corrections[mistake] {
			if all[i].Stands = all[i].Fact != nil && corrections[all[i].Number] == nil; all[i].Stands {
				standing = append(standing, all[i])
			}
			follow(all[i].Number)
		}
	}
	follow(0)
	return all, standing, err
}

func factsOf(entries []Entry) []engine.Fact {
	facts := make([]engine.Fact, len(entries))
	for i, e := range entries {
		facts[i] = *e.Fact
	}
	return facts
}

// A Correction says what an entry should have said. With an empty list, it did not happen.
type Correction struct {
	Entry int64           `json:"entry"`
	Facts json.RawMessage `json:"facts"`
}

// Correct puts a mistaken fact right with a new entry, and has the books and the plan follow. What
// has been written or sent stays so.
func (d *Service) Correct(ctx context.Context, by Caller, id engine.CaseID, c Correction) error {
	if err := by.May(staff.Work); err != nil {
		return err
	}
	return d.onCase(ctx, id, func(t *caseTx) error {
		_, err := once(ctx, t.tx, by, about(id, "", c), func() (string, error) {
			if err := t.correct(ctx, by.Actor, c); err != nil {
				return "", err
			}
			if err := t.followCorrection(ctx); err != nil {
				return "", err
			}
			if err := t.RingPlanningCases(ctx); err != nil {
				return "", err
			}
			return "", t.ringCase(ctx, id)
		})
		return err
	})
}

func (t *caseTx) correct(ctx context.Context, by staff.Actor, c Correction) error {
	id := t.c.CaseID
	_, standing, err := t.ledger(ctx, id)
	if err != nil {
		return err
	}
	mistake := slices.IndexFunc(standing, func(e Entry) bool { return e.Number == c.Entry })
	if mistake < 0 {
		return problem.New(problem.Conflict, "no_such_entry", "This case has no such fact, or it has been corrected already.")
	}
	k, err := kitchen.Supply(ctx, t.Queries)
	if err != nil {
		return err
	}
	var instead []engine.Fact
	if list := []json.RawMessage(nil); json.Unmarshal(c.Facts, &list) != nil || list == nil || len(list) > 0 {
		if instead, err = intake.ParseFacts(c.Facts, k, t.now); err != nil {
			return badFacts(err)
		}
	}
	before, err := t.BooksBefore(ctx, id)
	if store.IsMissing(err) {
		return kitchen.ErrRecordsChanged
	} else if err != nil {
		return err
	}
	if t.c.Impact, err = kitchen.Correct(ctx, t.Queries, k, kitchen.Correction{
		Before: before, At: t.c.SaidAt.UTC(), Wrong: factsOf(standing), Right: slices.Replace(factsOf(standing), mistake, mistake+1, instead...),
	}); err != nil {
		return err
	}
	for i := range max(len(instead), 1) {
		row := db.AddFactParams{CaseID: id, Corrects: &c.Entry, AttestedBy: by.Witness()}
		if i < len(instead) {
			row.Fact = &instead[i]
		}
		if err := t.AddFact(ctx, row); err != nil {
			return err
		}
	}
	return t.auditCase(ctx, id, entry{db.EventCorrected, by.Name(), strconv.FormatInt(c.Entry, 10)})
}

// followCorrection plans anew. A withdrawn case has only its books put right, and an unplanned one is about to be planned.
func (t *caseTx) followCorrection(ctx context.Context) error {
	if t.c.Phase != db.PhaseRecorded || !t.c.Planned {
		return nil
	}
	k, err := kitchen.Supply(ctx, t.Queries)
	if err != nil {
		return err
	}
	t.c.Lasting, t.c.Watching = k.Began(t.c.Impact), true
	if err := t.AddLookDue(ctx, t.c.CaseID); err != nil {
		return err
	}
	if t.c.Round > 0 {
		if err := t.reconsider(ctx); err != nil {
			return err
		}
	}
	_, err = t.replan(ctx)
	return err
}
