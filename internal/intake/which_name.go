package intake

import (
	"slices"

	"github.com/promisepatch/promisepatch/internal/text/names"
)

var noneOfThese = Choice{"No, something else", "no"}

// resolveName asks about a name that could mean several things, is only part of one, or may be misspelt.
func (d *dialogue) resolveName(m meaning, symbol string) (string, error) {
	meant, err := d.resolveNames(m, symbol)
	if err != nil {
		return "", err
	}
	return meant[0], nil
}

// resolveNames returns one name, or several if they are machines and the answer is "both".
func (d *dialogue) resolveNames(m meaning, symbol string) ([]string, error) {
	// A kitchen has few machines, so "the oven" is safe where "water" for rose water is not.
	if len(m.names) == 1 && !m.guess && (!m.partial || symbol == symMachine) {
		return m.names, nil
	}
	meant, err := ask(d, "Do you mean "+names.Join(m.names, "or")+"?", `Answer with the full name, or "no".`, append(literalChoices(m.names...), noneOfThese), func(answer string) ([]string, bool) {
		if len(m.names) == 1 && PlainYes(answer) ||
			symbol == symMachine && (d.isOneOf(answer, "all", "all of them") || len(m.names) == 2 && d.isOneOf(answer, "both", "both of them")) {
			return m.names, true
		}
		if name, ok := d.oneName(answer, symbol); ok {
			return []string{name}, true
		}
		fitting := slices.DeleteFunc(slices.Clone(m.names), func(name string) bool { return !d.isOneOf(answer, firstWord(name), firstWord(name)+" one") })
		if len(fitting) == 1 {
			return fitting, true
		}
		return nil, d.isOneOf(answer, "no", "nope", "neither", "none")
	})
	if err == nil && meant == nil {
		err = askToRephrase("Then I do not know it by that name.")
	}
	return meant, err
}

func firstWord(name string) string {
	if words := splitWords(name); len(words) > 0 {
		return words[0]
	}
	return name
}

// oneName understands an answer that is a whole name and nothing else.
func (d *dialogue) oneName(answer, symbol string) (string, bool) {
	tokens := d.answerTokens(answer, "of", "yes", "it", "is", "'s")
	if len(tokens) != 1 || tokens[0].symbol != symbol || len(tokens[0].names) != 1 || tokens[0].partial || tokens[0].guess {
		return "", false
	}
	return tokens[0].names[0], true
}
