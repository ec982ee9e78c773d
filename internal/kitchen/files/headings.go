package files

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/cell"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/grid"
	"github.com/promisepatch/promisepatch/internal/text/names"
)

// A heading is a cell that names a column.
type heading struct {
	meaning
	at   int
	text string
}

// A mend moves into a row's own cells what its table says elsewhere.
type mend func(*grid.Record)

func (t *table) findHeadings(records []grid.Record) (at int) {
	most := 0
	for i, r := range records[:min(len(records), grid.HeadingsWithin)] {
		// Of two rows that name as many columns, the shorter is a title such as "Recipes".
		if n := t.schema.headings(r.Cells); n > most || n == most && n > 0 && records[at].Filled() == 1 && r.Filled() > 1 {
			at, most = i, n
		}
	}
	return at
}

func (t *table) readHeadings(head grid.Record) (mends []mend, ok bool) {
	t.position, t.headed = nil, map[string]string{}
	byColumn := map[string][]heading{}
	var strays []string
	for at, text := range head.Cells {
		if m, known := t.schema.meaning(text); known {
			byColumn[m.column] = append(byColumn[m.column], heading{m, at, text})
		} else if text != "" {
			strays = append(strays, text)
		}
	}
	if len(byColumn) == 0 {
		t.refuse(head.Number, "", "there are no headings; the first row should name the columns: %s", strings.Join(t.schema.required, ", "))
		return nil, false
	}
	if byColumn["due"] == nil {
		for _, h := range byColumn[clockColumn] { // with no date beside it, it holds both
			h.column = "due"
			byColumn["due"] = append(byColumn["due"], h)
		}
		delete(byColumn, clockColumn)
	}
	for _, column := range slices.Concat(t.schema.columns, []string{clockColumn, orderUnitColumn}) {
		if found := byColumn[column]; found != nil {
			mends = append(mends, t.choose(head.Number, found)...)
		}
	}
	for _, h := range byColumn[dietColumn] {
		notes, present := t.position.of("notes")
		if !present {
			notes = len(head.Cells)
			t.position.set("notes", notes)
		}
		mends = append(mends, addNote(notes, h.at, strings.TrimSpace(examples.ReplaceAllString(h.text, ""))+": "))
	}
	if at, present := t.position.of(clockColumn); present {
		due, _ := t.position.of("due")
		mends = append(mends, addClock(due, at))
	}
	t.noteAbsent(head.Number, strays)
	return mends, !t.incomplete
}

// choose gives a column to the surest of its headings.
func (t *table) choose(row int, found []heading) (mends []mend) {
	slices.SortStableFunc(found, func(a, b heading) int { return cmp.Compare(b.certainty, a.certainty) })
	best := found[0]
	t.position.set(best.column, best.at)
	if best.certainty != exact {
		t.headed[best.column] = best.text
	}
	if best.certainty == guessed {
		t.loader.warnings.add(t.problem(row, best.text, fmt.Sprintf("this column is read as %s; call it that if it is, and something else if not", best.column)))
	}
	if best.unit != "" {
		mends = append(mends, addUnit(best.at, best.unit))
	}
	for _, other := range found[1:] {
		switch {
		case other.continues:
			mends = append(mends, func(r *grid.Record) { r.Set(best.at, r.Cell(best.at)+r.Cell(other.at), r.Kind(best.at)) })
		case best.column == "notes":
			mends = append(mends, addNote(best.at, other.at, ""))
		case other.certainty < best.certainty:
		case engine.Squash(other.text) == engine.Squash(best.text):
			t.refuse(row, best.column, "two columns have this heading; keep one of them")
		default:
			t.refuse(row, other.text, "both this and '%s' could be the column %s; keep one of them, or call the right one %[2]s", best.text, best.column)
		}
	}
	return mends
}

func addUnit(at int, unit string) mend {
	return func(r *grid.Record) {
		text := r.Cell(at)
		if strings.ContainsFunc(text, unicode.IsNumber) && !strings.ContainsFunc(text, unicode.IsLetter) && !strings.Contains(text, ":") {
			r.Set(at, text+" "+unit, r.Kind(at))
		}
	}
}

func addClock(date, clock int) mend {
	return func(r *grid.Record) { r.Set(date, cell.At(r.Cell(date), r.Cell(clock)), r.Kind(date)) }
}

var (
	// examples in a heading, as in "Dietary needs (vegan, GF)", are not the customer's words.
	examples  = regexp.MustCompile(` \([^()]*\)`)
	leftEmpty = regexp.MustCompile(`^(?:n/a|-|n|false|0)$`)
)

// addNote leaves out a "none" under a heading such as Allergies, which would read as a mention of one.
func addNote(notes, other int, label string) mend {
	return func(r *grid.Record) {
		text := r.Cell(other)
		if folded := engine.Fold(text); text != "" && !noAllergens.MatchString(folded) && !leftEmpty.MatchString(folded) {
			r.Set(notes, strings.TrimSpace(r.Cell(notes)+"\n"+label+text), max(r.Kind(notes), r.Kind(other)))
		}
	}
}

// noteAbsent speaks of the columns that are needed, and of unknown headings that should not be passed over.
func (t *table) noteAbsent(row int, strays []string) {
	absent := names.New[string]("column")
	for _, column := range t.schema.columns {
		if _, present := t.position.of(column); !present {
			absent.Add(column, strings.ReplaceAll(column, "_", " "))
		}
	}
	warn := func(column, message string) { t.loader.warnings.add(t.problem(row, column, message)) }
	meant := map[string]string{}
	for _, heading := range strays {
		if column, ok := absent.Nearest(strings.ReplaceAll(heading, "_", " ")); ok && meant[column] == "" {
			meant[column] = heading
		} else if m, _ := ordersTable.meaning(heading); (m.column == dietColumn || m.column == "notes") && t.schema == customersTable {
			warn(heading, "this column is not read; give any allergies in it as exclude rules in the preferences table")
		}
	}
	for _, column := range t.schema.columns {
		_, present := t.position.of(column)
		switch required := slices.Contains(t.schema.required, column); {
		case present:
		case required && meant[column] != "":
			t.refuse(row, meant[column], "there is no column '%s'; is this it? Then rename it", column)
		case required:
			t.refuse(row, column, "there is no column '%s'; add it", column)
		case meant[column] != "":
			warn(meant[column], fmt.Sprintf("this column is not read; did you mean %s?", column))
		}
	}
}
