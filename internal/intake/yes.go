package intake

import (
	"regexp"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
)

var (
	assent = `(?:yes|yeah|yep|go ahead|go for it|do it|that's right|thats right|that is right|that's correct|that is correct|` +
		`correct|confirm|confirmed|i confirm|approve|approved|i approve)`
	courtesy = `(?:ok|okay|please|thanks|thank you)`
	plainYes = regexp.MustCompile(`^(?:` + courtesy + ` )*` + assent + `(?: (?:` + assent + `|` + courtesy + `))*$`)
	// Any other mark, such as "?" or "…", changes what the words mean.
	flatMarks = strings.NewReplacer("..", "…", ",", " ", ".", " ", "!", " ", "—", " ", "–", " ", " - ", " ")
)

// PlainYes reports whether the whole of an utterance is a plain yes, such as "Yes, go ahead."
// A condition, a question or any other word makes it something else. It is for staff: a customer's
// consent has its own, stricter reader.
func PlainYes(text string) bool { return plainYes.MatchString(engine.Fold(flatMarks.Replace(text))) }
