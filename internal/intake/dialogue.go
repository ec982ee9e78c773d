package intake

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
)

// A dialogue reads a report as if the worker were there to be asked. [ask] uses up the answers that were already
// given. When there are none left, it returns its question as an error, which ends the reading.
type dialogue struct {
	*kitchenIndex
	*lexicon
	answers []string
	last    string // the answer that was taken most recently
	stuck   bool
}

const triesBeforeForm = 2

// A questionError is a question about one detail, which has no answer yet.
type questionError struct {
	text    string
	choices []Choice
}

func (e questionError) Error() string { return e.text }

// literalChoices returns choices whose buttons say just what they answer.
func literalChoices(answers ...string) []Choice {
	choices := make([]Choice, len(answers))
	for i, answer := range answers {
		choices[i] = Choice{answer, answer}
	}
	return choices
}

// An unreadableError says why nothing can be made of a report. The next answer takes the report's place.
type unreadableError struct {
	text     string
	sentence string // the report, if it may hold news that the rules cannot read
}

func (e unreadableError) Error() string { return e.text }

// askToRephrase returns an [unreadableError] that asks for the whole report again.
func askToRephrase(format string, args ...any) error {
	return unreadableError{text: fmt.Sprintf(format, args...) + " Nothing is recorded yet. What happened?"}
}

// errUnexpectedAct refuses a statement whose act has no meaning where it has arrived. The grammar produces
// none today; this keeps a new act from being recorded as some other kind of fact.
var errUnexpectedAct = askToRephrase("I could not follow all of that.")

func (d *dialogue) nextAnswer() string {
	d.last, d.answers = d.answers[0], d.answers[1:]
	return d.last
}

// ask returns the first answer that is understood. After one that is not, the hint is added.
func ask[T any](d *dialogue, text, hint string, choices []Choice, understand func(answer string) (T, bool)) (T, error) {
	asked := text
	for tries := 1; len(d.answers) > 0; tries++ {
		if value, ok := understand(d.nextAnswer()); ok {
			return value, nil
		}
		asked = "I did not understand that. " + text + " " + hint
		d.stuck = d.stuck || tries >= triesBeforeForm
	}
	var nothing T
	return nothing, questionError{asked, choices}
}

// read takes facts as they are if there are any, and otherwise reads the text.
func (d *dialogue) read(text string, facts []engine.Fact) ([]engine.Fact, error) {
	if len(facts) == 0 {
		tokens := d.tokenize(text)
		statements, ok := parse(tokens, reportRules())
		if !ok {
			return nil, d.unreadable(text, tokens)
		}
		var err error
		facts, err = d.resolve(statements)
		if err != nil {
			return nil, err
		}
	}
	facts, err := d.askMissingCounts(slices.Clone(facts))
	if err != nil {
		return nil, err
	}
	// An answer that no question used was given when the kitchen was different. It may report something, so it is
	// not ignored.
	for taken := d.last; len(d.answers) > 0; {
		if d.nextAnswer() != taken {
			return nil, askToRephrase("I cannot tell what %q is an answer to, so please say it all once more.", shorten(d.last))
		}
	}
	return facts, nil
}

// askMissingCounts asks what is left of each ingredient that the facts touch and the books do not count.
func (d *dialogue) askMissingCounts(facts []engine.Fact) ([]engine.Fact, error) {
	for {
		_, _, err := d.Apply(facts, d.calendar.Now)
		needed, isCount := errors.AsType[*engine.CountNeededError](err)
		switch {
		case err == nil:
			return facts, nil
		case !isCount:
			return nil, askToRephrase("That does not fit the kitchen's records (%v).", err)
		}
		left, err := d.askAmount(needed.Ingredient, actCounted)
		if err != nil {
			return nil, err
		}
		facts = append(facts, engine.Fact{Kind: engine.FactCount, Ingredient: needed.Ingredient, Quantity: left})
	}
}

// answerTokens returns the tokens of a short answer, without the words that may surround any answer.
func (d *dialogue) answerTokens(answer string, alsoWithout ...string) []token {
	return slices.DeleteFunc(d.tokenize(answer), func(t token) bool {
		return t.symbol == "." || t.symbol == "," || t.symbol == "the" || slices.Contains(alsoWithout, t.symbol)
	})
}

// isOneOf reports whether an answer is one of a few fixed phrases.
func (d *dialogue) isOneOf(answer string, phrases ...string) bool {
	var words []string
	for _, t := range d.answerTokens(answer) {
		words = append(words, t.text)
	}
	return slices.Contains(phrases, strings.Join(words, " "))
}
