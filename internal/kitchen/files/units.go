package files

import (
	"cmp"

	"github.com/promisepatch/promisepatch/engine"
)

var one = engine.Whole(1)

func (l *loader) readUnits() {
	type measured struct {
		row  row
		good *good
		engine.Measure
	}
	var added []measured
	for r := range l.each(unitsTable) {
		r.need("ingredient", "unit", "equals")
		g, unit := l.goodIn(r, "ingredient"), unitIn(r, "unit")
		size, of, ok := r.amount("equals", "", g.ownUnit())
		if g == nil {
			r.incomplete = true // any unit that is missing may be this one
			continue
		}
		m := engine.Measure{Unit: unit, Equals: size, Of: cmp.Or(of, g.unit)}
		if !ok || unit == "" || g.unit == "" || !g.addMeasure(r, m) {
			g.doubtfulUnits = true
			continue
		}
		added = append(added, measured{r, g, m})
	}
	for _, m := range added { // a case may be given in punnets before a punnet is given in grams
		if _, err := m.good.convert(one, m.Of, m.good.unit); err != nil && !m.good.doubtfulUnits && !m.row.incomplete {
			m.row.fail("equals", "%v; give the size in %s, or add a row for %s", err, m.good.unit, m.Of.Canonical())
			m.good.doubtfulUnits = true
		}
	}
}

// addMeasure refuses a second way between two units that gives another answer than the first.
func (g *good) addMeasure(r row, m engine.Measure) bool {
	already, err := g.convert(one, m.Unit, m.Of)
	switch {
	case m.Equals.IsZero():
		r.fail("equals", "a %s cannot hold nothing; write its size, such as 125 g", m.Unit.Canonical())
	case err != nil:
		*g.measures = append(*g.measures, m)
		return true
	case already.Equal(m.Equals):
		return true
	default:
		r.fail("equals", "a %s of %s is already %s %s; keep one size for each unit", m.Unit.Canonical(), g.name, already, m.Of)
	}
	return false
}
