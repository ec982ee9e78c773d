package intake

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/sheets/cell"
	"github.com/promisepatch/promisepatch/internal/sheets/names"
)

// A dialogue reads a report as if the worker were there to be asked: [ask] takes the answers that
// were given, and when they run out, its question unwinds the reading as an error.
type dialogue struct {
	*pantry
	*lexicon
	answers []string
	last    string // the answer that was taken most recently
	stuck   bool
}

const triesBeforeForm = 2

// A questionError waits for an answer about one detail.
type questionError struct {
	text    string
	choices []Choice
}

func (e questionError) Error() string { return e.text }

// plainly returns choices whose buttons say just what they answer.
func plainly(answers ...string) []Choice {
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

func sayAgain(format string, args ...any) error {
	return unreadableError{text: fmt.Sprintf(format, args...) + " Nothing is recorded yet. What happened?"}
}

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
		tokens := d.scan(text)
		statements, ok := parse(tokens, reportRules())
		if !ok {
			return nil, d.unreadable(text, tokens)
		}
		var err error
		if facts, err = d.resolve(statements); err != nil {
			return nil, err
		}
	}
	facts, err := d.complete(slices.Clone(facts))
	if err != nil {
		return nil, err
	}
	// An answer that no question took was given when the kitchen looked different. It may hold news.
	for taken := d.last; len(d.answers) > 0; {
		if d.nextAnswer() != taken {
			return nil, sayAgain("I cannot tell what %q is an answer to, so please say it all once more.", shorten(d.last))
		}
	}
	return facts, nil
}

// complete asks what is left of each ingredient that the facts touch and the books do not count.
func (d *dialogue) complete(facts []engine.Fact) ([]engine.Fact, error) {
	for {
		_, _, err := d.Apply(facts, d.calendar.Now)
		needed, isCount := errors.AsType[*engine.CountNeededError](err)
		switch {
		case err == nil:
			return facts, nil
		case !isCount:
			return nil, sayAgain("That does not fit the kitchen's records (%v).", err)
		}
		left, err := d.askAmount(needed.Ingredient, actCounted)
		if err != nil {
			return nil, err
		}
		facts = append(facts, engine.Fact{Kind: engine.FactCount, Ingredient: needed.Ingredient, Quantity: left})
	}
}

var doubts = strings.Fields("? maybe might may perhaps probably possibly think if could should would apparently yesterday ago")

// unreadable points at the first word that no form has a use for.
func (d *dialogue) unreadable(sentence string, tokens []token) error {
	why := "I could not follow all of that."
	stray := slices.IndexFunc(tokens, func(t token) bool { return !isGrammar(t.symbol) })
	switch {
	case len(tokens) == 0:
		why, sentence = "The report is empty.", ""
	case slices.ContainsFunc(tokens, func(t token) bool { return slices.Contains(doubts, t.symbol) }):
		why, sentence = "I record only what is certain and true now.", ""
	case stray >= 0:
		why = fmt.Sprintf("I did not understand %q.", shorten(tokens[stray].text))
		if text := tokens[stray].text; '0' <= text[0] && text[0] <= '9' && text == shorten(text) {
			if _, err := cell.DecimalPoint.Number(text); err != nil {
				why = fmt.Sprintf("I cannot use that number: %v.", err)
			}
		}
		if near, ok := d.goodNames.Nearest(tokens[stray].text); ok && slices.Contains(d.stocked(), near) {
			why += fmt.Sprintf(" If you mean %s, use that name.", near)
		}
	}
	return unreadableError{why + " Nothing is recorded yet. What happened? Say it plainly, like " + names.Join(d.examples(), "or") + ".", sentence}
}

func (d *dialogue) examples() []string {
	thing := engine.Name("milk")
	if len(d.Ingredients) > 0 {
		thing = d.Ingredients[0].Name
	}
	all := []string{fmt.Sprintf(`"the %s didn't arrive"`, thing), fmt.Sprintf(`"the %s went off"`, thing)}
	if len(d.Machines) > 0 {
		all = append(all, fmt.Sprintf(`"the %s is down until 3pm"`, d.Machines[0].Name))
	}
	return all
}

func shorten(text string) string {
	const longest = 60
	if letters := []rune(text); len(letters) > longest {
		return string(letters[:longest]) + "…"
	}
	return text
}

// gistOf returns the tokens of a short answer, without the words that may surround any answer.
func (d *dialogue) gistOf(answer string, alsoWithout ...string) []token {
	return slices.DeleteFunc(d.scan(answer), func(t token) bool {
		return t.symbol == "." || t.symbol == "," || t.symbol == "the" || slices.Contains(pleasantries, t.symbol) || slices.Contains(alsoWithout, t.symbol)
	})
}

// says reports whether an answer is one of a few fixed phrases.
func (d *dialogue) says(answer string, phrases ...string) bool {
	var words []string
	for _, t := range d.gistOf(answer) {
		words = append(words, t.text)
	}
	return slices.Contains(phrases, strings.Join(words, " "))
}

var noneOfThese = Choice{"No, something else", "no"}

// which settles a name that could mean several things, or that is only part of one.
func (d *dialogue) which(m meaning, symbol string) (string, error) {
	// A kitchen has few machines, so "the oven" is safe where "water" for rose water is not.
	if len(m.names) == 1 && (!m.partial || symbol == symMachine) {
		return m.names[0], nil
	}
	name, err := ask(d, "Do you mean "+names.Join(m.names, "or")+"?", `Answer with the full name, or "no".`, append(plainly(m.names...), noneOfThese), func(answer string) (string, bool) {
		if len(m.names) == 1 && PlainYes(answer) {
			return m.names[0], true
		}
		if name, ok := d.oneName(answer, symbol); ok {
			return name, true
		}
		fitting := slices.DeleteFunc(slices.Clone(m.names), func(name string) bool { return !d.says(answer, firstWord(name), firstWord(name)+" one") })
		if len(fitting) == 1 {
			return fitting[0], true
		}
		return "", d.says(answer, "no", "neither", "none")
	})
	if err == nil && name == "" {
		err = sayAgain("Then I do not know it by that name.")
	}
	return name, err
}

func firstWord(name string) string {
	if words := splitWords(name); len(words) > 0 {
		return words[0]
	}
	return name
}

// oneName understands an answer that is a whole name and nothing else.
func (d *dialogue) oneName(answer, symbol string) (string, bool) {
	tokens := d.gistOf(answer, "of", "yes")
	if len(tokens) != 1 || tokens[0].symbol != symbol || len(tokens[0].names) != 1 || tokens[0].partial {
		return "", false
	}
	return tokens[0].names[0], true
}
