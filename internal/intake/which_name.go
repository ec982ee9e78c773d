package intake

import (
	"slices"

	"github.com/promisepatch/promisepatch/internal/text/names"
)

var noneOfThese = Choice{"No, something else", "no"}

// which settles a name that could mean several things, is only part of one, or may be misspelt.
func (d *dialogue) which(m meaning, symbol string) (string, error) {
	meant, err := d.whichOnes(m, symbol)
	if err != nil {
		return "", err
	}
	return meant[0], nil
}

// whichOnes returns one name, or several if they are machines and the answer is "both".
func (d *dialogue) whichOnes(m meaning, symbol string) ([]string, error) {
	// A kitchen has few machines, so "the oven" is safe where "water" for rose water is not.
	if len(m.names) == 1 && !m.guess && (!m.partial || symbol == symMachine) {
		return m.names, nil
	}
	meant, err := ask(d, "Do you mean "+names.Join(m.names, "or")+"?", `Answer with the full name, or "no".`, append(plainly(m.names...), noneOfThese), func(answer string) ([]string, bool) {
		if len(m.names) == 1 && PlainYes(answer) ||
			symbol == symMachine && (d.says(answer, "all", "all of them") || len(m.names) == 2 && d.says(answer, "both", "both of them")) {
			return m.names, true
		}
		if name, ok := d.oneName(answer, symbol); ok {
			return []string{name}, true
		}
		fitting := slices.DeleteFunc(slices.Clone(m.names), func(name string) bool { return !d.says(answer, firstWord(name), firstWord(name)+" one") })
		if len(fitting) == 1 {
			return fitting, true
		}
		return nil, d.says(answer, "no", "nope", "neither", "none")
	})
	if err == nil && meant == nil {
		err = sayAgain("Then I do not know it by that name.")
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
	tokens := d.gistOf(answer, "of", "yes", "it", "is", "'s")
	if len(tokens) != 1 || tokens[0].symbol != symbol || len(tokens[0].names) != 1 || tokens[0].partial || tokens[0].guess {
		return "", false
	}
	return tokens[0].names[0], true
}
