package cases

import (
	"context"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/intake"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/temporal/step"
	"github.com/promisepatch/promisepatch/internal/text"
)

// An Unread is a sentence that the rules can make nothing of, with the kitchen that it is about.
type Unread struct {
	Sentence string // empty if there is none
	Kitchen  engine.Kitchen
	SaidAt   time.Time
}

// Unread returns what a model could help with. It holds no lock once it has returned, so a slow model delays nobody else.
func (d *Service) Unread(ctx context.Context, id engine.CaseID) (Unread, error) {
	return transact(ctx, d, func(t tx) (Unread, error) {
		c, err := t.CaseByID(ctx, id)
		if err != nil || c.Phase != db.PhaseReading {
			return Unread{}, orNoSuchCase(err, id)
		}
		k, reading, err := t.reading(ctx, c)
		return Unread{reading.Unread, k, c.SaidAt.UTC()}, err
	})
}

func (t tx) reading(ctx context.Context, c db.Case) (engine.Kitchen, intake.Reading, error) {
	k, err := kitchen.Supply(ctx, t.Queries)
	if err != nil {
		return k, intake.Reading{}, err
	}
	return k, intake.Read(k, intake.Report{Text: c.ReportText, Facts: c.ReportFacts, Answers: c.Answers}, c.SaidAt.UTC()), nil
}

// A Suggestion is what a model made of a sentence. It has no facts if the model was of no help.
type Suggestion struct {
	Sentence string
	Facts    []engine.Fact
}

// Read reads a case's report. It records the facts, or asks one question and records nothing. A
// suggestion is never recorded here: it is only read back.
func (d *Service) Read(ctx context.Context, id engine.CaseID, s Suggestion) (step.Standing, error) {
	return d.thenReview(ctx, id, func(t *caseTx) error {
		if t.c.Phase != db.PhaseReading {
			return nil
		}
		k, reading, err := t.reading(ctx, t.c)
		switch wasAsked := s.Sentence != "" && s.Sentence == reading.Unread; {
		case err != nil:
			return err
		case wasAsked && len(s.Facts) > 0:
			t.readBack(k.Catalog, s.Facts)
			return nil
		case wasAsked && !reading.Stuck:
			t.ask(reading.Question+" Or give it with the form.", reading.Choices, true)
			return nil
		case reading.Question != "":
			t.ask(reading.Question, reading.Choices, reading.Stuck)
			return nil
		}
		before, err := kitchen.Books(ctx, t.Queries, k)
		if err != nil {
			return err
		}
		if err := t.SaveBooksBefore(ctx, id, before); err != nil {
			return err
		}
		t.c.Phase = db.PhaseRecorded
		t.c.Impact, err = t.record(ctx, id, t.c.ReportedBy, k, reading.Facts, t.c.SaidAt.UTC())
		return err
	})
}

func (t *caseTx) ask(question string, choices []intake.Choice, offerForm bool) {
	t.c.Phase, t.c.Question, t.c.Choices, t.c.OfferForm, t.c.Suggestion = db.PhaseClarifying, question, choices, offerForm, nil
}

// readBack words the question from the facts themselves, so that she says yes to just what would be recorded.
func (t *caseTx) readBack(catalog engine.Catalog, facts []engine.Fact) {
	sentences, say := make([]string, len(facts)), text.Of(catalog)
	for i, fact := range facts {
		sentences[i] = say.Fact(fact)
	}
	t.ask("I think you mean this. "+strings.Join(sentences, " ")+" Is that right?",
		[]intake.Choice{{Label: "Yes, record that", Answer: "yes"}, {Label: "No", Answer: "no"}}, false)
	t.c.Suggestion = facts
}

// record enters facts in the ledger and in the books.
func (t tx) record(ctx context.Context, id engine.CaseID, by string, k engine.Kitchen, facts []engine.Fact, at time.Time) (engine.Impact, error) {
	k, impact, err := k.Apply(facts, at)
	if err != nil {
		return impact, err
	}
	if err := kitchen.SaveFacts(ctx, t.Queries, facts, k, at); err != nil {
		return impact, err
	}
	for _, fact := range facts {
		if err := t.AddFact(ctx, db.AddFactParams{CaseID: id, Fact: &fact, AttestedBy: by}); err != nil {
			return impact, err
		}
	}
	if err := t.auditCase(ctx, id, entry{db.EventRecorded, by, ""}); err != nil {
		return impact, err
	}
	return impact, t.RingPlanningCases(ctx)
}
