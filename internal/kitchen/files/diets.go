package files

import (
	"regexp"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/text/names"
)

var (
	noDiets    = regexp.MustCompile(`^(?:none|nil)$`)
	notADiet   = regexp.MustCompile(`^(?:yes|y|n|x|true|false|[\d.]+)$|^(?:no|not|non)\b`)
	aDoubt     = regexp.MustCompile(`\?|\b(?:check|maybe|perhaps|probably|unsure|tb[cd])\b`)
	dietJoiner = regexp.MustCompile(` ?(?:[/&+()]|\band\b) ?`)
)

// dietsIn reads a list of diets. A word that is not known is a diet of the kitchen's own.
func dietsIn(r row, column string) (all []engine.Diet, isRecorded bool) {
	listed := r.list(column)
	if len(listed) == 0 || len(listed) == 1 && notRecorded.MatchString(engine.Fold(listed[0])) {
		return nil, false
	}
	if len(listed) == 1 && noDiets.MatchString(engine.Fold(listed[0])) {
		return nil, true
	}
	for _, item := range listed {
		item = engine.Fold(item)
		if _, isKnown := engine.Diet(item).Canonical(); aDoubt.MatchString(item) || !isKnown && (notRecorded.MatchString(item) || noDiets.MatchString(item) || notADiet.MatchString(item)) {
			r.fail(column, "'%s' is not a diet; list those that it suits, such as vegan | halal, write none, or leave the cell blank if nobody knows", item)
			continue
		}
		for _, text := range dietJoiner.Split(item, -1) {
			d, isKnown := engine.Diet(text).Canonical()
			if d == "" || slices.Contains(all, d) {
				continue
			}
			if all = append(all, d); isKnown {
				continue
			}
			if near, ok := names.New("diet", engine.KnownDiets()...).Nearest(string(d)); ok {
				r.warn(column, "'%s' is taken for a diet of the kitchen's own; did you mean %s?", d, near)
			}
		}
	}
	return all, len(all) > 0
}

// dietNames indexes the diets that a customer may keep to.
func (l *loader) dietNames() *names.Index[engine.Name] {
	index := names.New[engine.Name]("diet")
	for _, d := range l.kitchen.Diets() {
		index.Add(engine.Name(d))
	}
	return index
}

func customersDietsIn(r row, known *names.Index[engine.Name]) (all []engine.Name) {
	listed := r.list("ingredient")
	if len(listed) == 0 || !r.blank("substitute") {
		r.fail("ingredient", "diet names a diet; write one such as vegan or halal under ingredient, and leave substitute blank")
		return nil
	}
	for _, text := range listed {
		usual, isKnown := engine.Diet(text).Canonical()
		if !isKnown {
			refer(r, "ingredient", text, known, ingredientsTable, recipesTable)
		}
		all = append(all, engine.Name(usual))
	}
	return all
}
