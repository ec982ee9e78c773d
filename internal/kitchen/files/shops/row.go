package shops

import (
	"regexp"
	"slices"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/cell"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/grid"
)

type columns struct {
	headings []string
	byKey    map[string]int
	byName   map[string]int // the memory of row.get
	// Apps, plug-ins and owners add columns of their own for these.
	dues, freeText []int
	// slots are for the lines of an export that has all of an order in one row.
	slots []slot
}

// handover allows a plug-in's prefix, but not before "due", where it would be an invoice's.
const handover = `(?:[a-z]*(?:delivery|pickup|collection)|fulfill?ment|due|event)`

var (
	dueDate  = regexp.MustCompile(`^(?:meta)?(?:` + handover + `date(?:time|andtime)?|dateof(?:delivery|pickup|collection)|due)$`)
	dueClock = regexp.MustCompile(`^(?:meta)?(?:` + handover + `(?:time|slot|timeslot|window)|timeslot)$`)
	freeText = regexp.MustCompile(`allerg|intoleran|diet|instruction|request|comment|message|note|^tags$`)
)

// namedNotes are the columns that a shop's own reader deals with.
var namedNotes = []string{"notes", "noteattributes", "fulfillmentnotes", "customernote", "ordernotes"}

func columnsOf(headings []string) *columns {
	c := &columns{headings: headings, byKey: map[string]int{}, byName: map[string]int{}, slots: slotsIn(headings)}
	for at, heading := range headings {
		k := engine.Squash(heading)
		if _, twice := c.byKey[k]; !twice {
			c.byKey[k] = at
		}
		switch {
		case slotHeading.MatchString(heading):
		case dueDate.MatchString(k), dueClock.MatchString(k):
			c.dues = append(c.dues, at)
		case freeText.MatchString(k) && !slices.Contains(namedNotes, k), strings.HasPrefix(heading, "meta:") && !strings.HasPrefix(heading, "meta:_"):
			c.freeText = append(c.freeText, at)
		}
	}
	return c
}

type row struct {
	grid.Record
	*columns
}

// find returns -1 for a column that the export lacks.
func (c *columns) find(heading string) int {
	at, known := c.byName[heading]
	if !known {
		at, known = c.byKey[engine.Squash(heading)]
		if !known {
			at = -1
		}
		c.byName[heading] = at
	}
	return at
}

// get returns the first of these cells that is not blank.
func (r row) get(headings ...string) string {
	for _, heading := range headings {
		if text := r.Cell(r.find(heading)); text != "" {
			return text
		}
	}
	return ""
}

// A Field is a value that a customer or an app has attached to an order.
type Field struct{ Name, Value string }

func fieldIn(text string) Field {
	name, value, named := strings.Cut(text, ":")
	if !named {
		name, value = "", text
	}
	return Field{strings.TrimSpace(name), strings.TrimSpace(value)}
}

func (f Field) String() string { return strings.TrimPrefix(f.Name+": "+f.Value, ": ") }

func (r row) fields() (found []Field) {
	for _, at := range slices.Concat(r.dues, r.freeText) {
		if text := r.Cell(at); text != "" {
			found = append(found, Field{strings.TrimPrefix(r.headings[at], "meta:"), text})
		}
	}
	return found
}

// saysNone is strict, because "No 🥜" is an allergy.
var saysNone = regexp.MustCompile(`(?i)^(none|no|n[/.]?a)[.!]?$`)

// attach takes the due time from fields, and keeps the others as notes.
func (e *entry) attach(fields []Field, due DueFields) {
	var dates, clocks []string
	for _, f := range fields {
		switch k := engine.Squash(f.Name); {
		case f.Value == "":
		case due.isDate(k):
			dates = append(dates, f.Value)
		case due.isClock(k):
			clocks = append(clocks, f.Value)
		case f.Name != "" && saysNone.MatchString(f.Value) && freeText.MatchString(k):
			// "Allergies: none" would read as a mention of one.
		default:
			e.notes = append(e.notes, f.String())
		}
	}
	if len(clocks) == 0 {
		clocks = []string{""}
	}
	// Each is paired with one of the others, which is enough to show any disagreement.
	for _, date := range dates {
		e.dues = append(e.dues, cell.At(date, clocks[0]))
	}
	for i := 1; i < len(clocks) && len(dates) > 0; i++ {
		e.dues = append(e.dues, cell.At(dates[0], clocks[i]))
	}
}

// isPositive reports whether a sum of money or a count is more than nothing, however it is written.
func isPositive(amount string) bool { return strings.ContainsAny(amount, "123456789") }
