package table

import (
	"regexp"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/text/names"
)

// Lists of allergens and of diets are parsed with care, so that "nobody knows" is never taken for a
// record, nor "gluten free" for gluten.
var (
	notRecorded = regexp.MustCompile(`^(?:[-–—?]+|n/?a|null|nan|unknown|not (?:known|recorded|sure)|tb[cd])$`)

	noAllergens    = regexp.MustCompile(`^(?:none|no|nil|no allergens)$`)
	notAnAllergen  = regexp.MustCompile(`^(?:yes|y|n|x|true|false|[\d.]+)$|\b(?:free|no|not)\b`)
	allergenJoiner = regexp.MustCompile(` ?(?:[/&+()]|\. |\band\b|\bor\b) ?`)
	labelWording   = regexp.MustCompile(`^(?:may contain|traces?)$|^(?:contains:? |may contain:? )?(?:traces of )?|\.$`)

	noDiets    = regexp.MustCompile(`^(?:none|nil)$`)
	notADiet   = regexp.MustCompile(`^(?:yes|y|n|x|true|false|[\d.]+)$|^(?:no|not|non)\b`)
	aDoubt     = regexp.MustCompile(`\?|\b(?:check|maybe|perhaps|probably|unsure|tb[cd])\b`)
	dietJoiner = regexp.MustCompile(` ?(?:[/&+()]|\band\b) ?`)
)

// SaysNoAllergens reports whether a text is a word such as "none".
func SaysNoAllergens(text string) bool { return noAllergens.MatchString(engine.Fold(text)) }

// SplitAllergens cuts a text such as "milk and eggs" into its allergens.
func SplitAllergens(text string) []string { return allergenJoiner.Split(text, -1) }

func isOnly(listed []string, word *regexp.Regexp) bool {
	return len(listed) == 1 && word.MatchString(engine.Fold(listed[0]))
}

func parseAllergens(from Cell) (all []engine.Allergen, isRecorded bool) {
	listed := from.List()
	if isOnly(listed, notRecorded) || isOnly(listed, noAllergens) {
		return nil, isOnly(listed, noAllergens)
	}
	for _, item := range listed {
		item = engine.Fold(item)
		if notRecorded.MatchString(item) || noAllergens.MatchString(item) || notAnAllergen.MatchString(item) {
			from.Fail("'%s' is not an allergen; list those that it contains, write none, or leave the cell blank if nobody knows", item)
			continue
		}
		for _, text := range SplitAllergens(item) {
			if a, _ := engine.Allergen(labelWording.ReplaceAllString(text, "")).Canonical(); a != "" && !slices.Contains(all, a) {
				all = append(all, a)
			}
		}
	}
	return all, len(all) > 0
}

// parseDiets takes a word that is not known for a diet of the kitchen's own.
func parseDiets(from Cell) (all []engine.Diet, isRecorded bool) {
	listed := from.List()
	if isOnly(listed, notRecorded) || isOnly(listed, noDiets) {
		return nil, isOnly(listed, noDiets)
	}
	for _, item := range listed {
		item = engine.Fold(item)
		if _, isKnown := engine.Diet(item).Canonical(); aDoubt.MatchString(item) || !isKnown && (notRecorded.MatchString(item) || noDiets.MatchString(item) || notADiet.MatchString(item)) {
			from.Fail("'%s' is not a diet; list those that it suits, such as vegan | halal, write none, or leave the cell blank if nobody knows", item)
			continue
		}
		for _, text := range dietJoiner.Split(item, -1) {
			d, isKnown := engine.Diet(text).Canonical()
			if d == "" || slices.Contains(all, d) {
				continue
			}
			all = append(all, d)
			if isKnown {
				continue
			}
			if near, ok := names.New("diet", engine.KnownDiets()...).Nearest(string(d)); ok {
				from.Warn("'%s' is taken for a diet of the kitchen's own; did you mean %s?", d, near)
			}
		}
	}
	return all, len(all) > 0
}
