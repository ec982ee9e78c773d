package cases

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/google/uuid"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/intake"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/problem"
	"github.com/promisepatch/promisepatch/internal/step"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// A Report is what a worker says has happened: a sentence, or facts.
type Report struct {
	Text  string          `json:"text"`
	Facts json.RawMessage `json:"facts"`
}

// Report opens a case. Its workflow reads the report.
func (d *Desk) Report(ctx context.Context, by Caller, r Report) (engine.CaseID, error) {
	id, err := transact(ctx, d, func(t tx) (string, error) {
		return once(ctx, t, by, r, func() (string, error) {
			facts, err := t.checkReport(ctx, r)
			if err != nil {
				return "", err
			}
			id := engine.CaseID(uuid.NewString())
			if err := t.CreateCase(ctx, db.CreateCaseParams{CaseID: id, OpenedAt: t.now, ReportedBy: by.Name(), ReportText: r.Text, ReportFacts: facts}); err != nil {
				return "", err
			}
			if err := t.auditCase(ctx, id, entry{db.EventReported, by.Name(), ""}); err != nil {
				return "", err
			}
			return string(id), t.ringCase(ctx, id)
		})
	})
	return engine.CaseID(id), err
}

// checkReport refuses at once what could never be recorded, and returns the facts if there are any.
func (t tx) checkReport(ctx context.Context, r Report) ([]engine.Fact, error) {
	k, err := kitchen.Supply(ctx, t.Queries)
	if err != nil {
		return nil, err
	}
	hasFacts := len(r.Facts) > 0 && string(r.Facts) != "null"
	if hasFacts == (r.Text != "") {
		return nil, problem.New(problem.Invalid, "text_or_facts", `Say what happened with either "text" or "facts".`)
	}
	if !hasFacts {
		return nil, checkText(r.Text)
	}
	facts, err := intake.ParseFacts(r.Facts, k, t.now)
	if err == nil {
		_, _, err = k.Apply(facts, t.now)
	}
	if _, willAsk := errors.AsType[*engine.CountNeededError](err); err != nil && !willAsk {
		return nil, problem.New(problem.Invalid, "bad_facts", "%s", err)
	}
	return facts, nil
}

const mostAnswers = 20

// Clarify takes the worker's answer to the case's question.
func (d *Desk) Clarify(ctx context.Context, by Caller, id engine.CaseID, text string) error {
	if err := checkText(text); err != nil {
		return err
	}
	return d.onCase(ctx, id, func(t *caseTx) error {
		_, err := once(ctx, t.tx, by, []string{string(id), text}, func() (string, error) {
			switch {
			case t.c.Phase != db.PhaseClarifying:
				return "", problem.New(problem.Conflict, "no_question", "This case has no question open.")
			case len(t.c.Answers) >= mostAnswers:
				return "", problem.New(problem.Conflict, "too_many_answers", `This is not getting through. Withdraw the case, and report it again with "facts".`)
			}
			t.c.Phase, t.c.Question, t.c.Answers, t.c.SaidAt = db.PhaseReading, "", append(t.c.Answers, text), t.now
			return "", t.ringCase(ctx, id)
		})
		return err
	})
}

// Read reads a case's report. It records the facts, or asks one question and records nothing.
func (d *Desk) Read(ctx context.Context, id engine.CaseID) (step.Standing, error) {
	return d.thenReview(ctx, id, func(t *caseTx) error {
		if t.c.Phase != db.PhaseReading {
			return nil
		}
		k, err := kitchen.Supply(ctx, t.Queries)
		if err != nil {
			return err
		}
		said := t.c.SaidAt.UTC()
		reading := intake.Read(k, intake.Report{Text: t.c.ReportText, Facts: t.c.ReportFacts, Answers: t.c.Answers}, said)
		if reading.Question != "" {
			t.c.Phase, t.c.Question = db.PhaseClarifying, reading.Question
			return nil
		}
		if k, t.c.Impact, err = k.Apply(reading.Facts, said); err != nil {
			return err
		}
		if err := kitchen.SaveFacts(ctx, t.Queries, reading.Facts, k, said); err != nil {
			return err
		}
		for _, fact := range reading.Facts {
			if err := t.AddFact(ctx, db.AddFactParams{CaseID: id, Fact: fact, AttestedBy: t.c.ReportedBy}); err != nil {
				return err
			}
		}
		if err := t.auditCase(ctx, id, entry{db.EventRecorded, t.c.ReportedBy, ""}); err != nil {
			return err
		}
		t.c.Phase = db.PhaseRecorded
		return t.RingPlanningCases(ctx)
	})
}
