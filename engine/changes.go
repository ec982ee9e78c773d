package engine

import (
	"slices"
	"time"
)

// A Fix is what is to be done about one line: one or more changes, each of a different kind. The
// kinds are embedded because that is the fix's JSON; [Fix.Changes] gives them as a list.
type Fix struct {
	Line LineID `json:"line"`
	Item string `json:"item"` // as it was sold

	Substitution
	Move
	Retiming
}

// kinds lists every kind of change, whether or not the fix has one. The order goes into a plan's id.
func (f *Fix) kinds() [3]Change { return [...]Change{&f.Substitution, &f.Move, &f.Retiming} }

// Changes returns the changes that the fix makes. If there are none it is of no known kind, and the checks refuse it.
func (f Fix) Changes() []Change {
	all := f.kinds()
	return slices.DeleteFunc(all[:], Change.isAbsent)
}

// A Change is one kind of thing that a fix does to a line. All that depends on the kind is here, so
// nothing else has to tell kinds apart by their fields.
type Change interface {
	// ConcernsCustomer reports whether it changes what the customer gets. If so it needs their
	// preference or their consent, is part of the question, and holds only on the [Terms] that were agreed.
	ConcernsCustomer() bool
	// Write adds it to what is written to the order system, if it is written there at all.
	Write(edit *LineEdit)
	// IsShownBy reports whether a line that has been read back from the order system has it.
	IsShownBy(line Line) bool
	// Describe says it in a sentence, and Name in a word or two. Both are empty if it goes without saying.
	Describe(item string) Message
	Name() Message

	isAbsent() bool
	reschedule(t Task) Task
	addToPlanID(h *hasher)
	// isPermitted is check 9 of an automatic fix: whether it may still be made without a question.
	isPermitted(c checker, j *job, f Fix) bool
	// whyNotServed is check 5, apart from machine time, which is checked for the fix as a whole. It updates what f reserves.
	whyNotServed(c checker, j *job, f *Fix) Message
}

// A LineEdit is what is written to one line in the order system.
type LineEdit struct {
	Line   LineID `json:"line"`
	Recipe Name   `json:"recipe"`
}

// IsSwap reports whether the fix makes the line as another recipe.
func (f Fix) IsSwap() bool { return !f.Substitution.isAbsent() }

// IsMove reports whether the fix puts the line's work on another machine.
func (f Fix) IsMove() bool { return !f.Move.isAbsent() }

// IsRetiming reports whether the fix gives the line's work other times.
func (f Fix) IsRetiming() bool { return !f.Retiming.isAbsent() }

// Edit returns what the fix writes to its line, and whether that is anything.
func (f Fix) Edit() (edit LineEdit, isWritten bool) {
	for _, change := range f.Changes() {
		change.Write(&edit)
	}
	isWritten = edit != LineEdit{}
	edit.Line = f.Line
	return edit, isWritten
}

// ConcernsCustomer reports whether any of the fix's changes does.
func (f Fix) ConcernsCustomer() bool {
	return slices.ContainsFunc(f.Changes(), Change.ConcernsCustomer)
}

// IsShownBy reports whether an order that has been read back has all that the fix writes.
func (f Fix) IsShownBy(order Order) bool {
	var line Line // one that is gone shows nothing
	if i := slices.IndexFunc(order.Lines, func(l Line) bool { return l.ID == f.Line }); i >= 0 {
		line = order.Lines[i]
	}
	changes := f.Changes()
	return len(changes) > 0 && !slices.ContainsFunc(changes, func(c Change) bool { return !c.IsShownBy(line) })
}

// With returns the task as it is once a fix has been applied.
func (t Task) With(f Fix) Task {
	for _, change := range f.kinds() {
		t = change.reschedule(t)
	}
	return t
}

// ConcernsCustomer reports whether any of the proposal's fixes does.
func (p Proposal) ConcernsCustomer() bool { return slices.ContainsFunc(p.Fixes, Fix.ConcernsCustomer) }

// Edits returns what the proposal writes to the order system, which may be nothing.
func (p Proposal) Edits() (edits []LineEdit) {
	for _, f := range p.Fixes {
		if edit, isWritten := f.Edit(); isWritten {
			edits = append(edits, edit)
		}
	}
	return edits
}

// IsShownBy reports whether an order has all that the proposal writes, by whoever's doing.
func (p Proposal) IsShownBy(order Order) bool {
	return !slices.ContainsFunc(p.Fixes, func(f Fix) bool { return !f.IsShownBy(order) })
}

// Substitutions returns the swaps among some fixes.
func Substitutions(fixes []Fix) []Fix { return only(fixes, Fix.IsSwap) }

// A Substitution makes the line as another recipe.
type Substitution struct {
	Recipe     Name       `json:"recipe,omitempty"`
	InsteadOf  Name       `json:"instead_of,omitempty"`
	Use        Name       `json:"use,omitempty"`
	Adds       []Allergen `json:"adds_allergens,omitempty"`
	Unrecorded []Name     `json:"unrecorded_allergens,omitempty"` // new ingredients whose allergens nobody recorded
	Reserves   []Need     `json:"reserves,omitempty"`             // what it takes beyond the line's own served claims
	Chosen     bool       `json:"chosen,omitempty"`               // by the owner, so the swaps table need not offer it
}

// ConcernsCustomer implements [Change].
func (*Substitution) ConcernsCustomer() bool { return true }

// Write implements [Change].
func (s *Substitution) Write(edit *LineEdit) { edit.Recipe = s.Recipe }

// IsShownBy implements [Change].
func (s *Substitution) IsShownBy(line Line) bool {
	return Fold(string(line.Recipe)) == Fold(string(s.Recipe))
}

// Describe implements [Change].
func (s *Substitution) Describe(string) Message { return say(SaysMakeAs, s.Recipe) }

// Name implements [Change].
func (s *Substitution) Name() Message { return s.Recipe.message() }

func (s *Substitution) isAbsent() bool        { return s.Recipe == "" }
func (*Substitution) reschedule(t Task) Task  { return t }
func (s *Substitution) addToPlanID(h *hasher) { h.add(string(s.Recipe)) }

func (*Substitution) isPermitted(c checker, j *job, f Fix) bool {
	if j == nil {
		return false
	}
	v := c.book.variantFor(j.recipe, f)
	_, isForbidden := c.customerRules.forbidsAllSwaps(c.Settings)
	return v != nil && c.customerRules.isIdentityClear() && !isForbidden && c.customerRules.ruleOut(v, j.line).IsZero() && c.customerRules.permit(v, j.line).verdict() == Auto
}

func (*Substitution) whyNotServed(c checker, j *job, f *Fix) Message {
	v := c.book.variantFor(j.recipe, *f)
	if v == nil {
		return say(SaysSwapGone)
	}
	return c.reserveStock(j, v, f)
}

// inKitchen is what the kinds of change have in common that never leave the kitchen: they need nobody's
// permission but the plan's approval, take no stock, and are written to no order.
type inKitchen struct{}

func (inKitchen) ConcernsCustomer() bool                   { return false }
func (inKitchen) Write(*LineEdit)                          {}
func (inKitchen) IsShownBy(Line) bool                      { return true }
func (inKitchen) isPermitted(checker, *job, Fix) bool      { return true }
func (inKitchen) whyNotServed(checker, *job, *Fix) Message { return Message{} }

// A Move puts the line's work on another machine.
type Move struct {
	inKitchen
	Machine MachineName `json:"equipment,omitempty"`
}

// Describe implements [Change].
func (m *Move) Describe(item string) Message { return say(SaysMoveTo, Literal(item), m.Machine) }

// Name implements [Change].
func (m *Move) Name() Message { return say(SaysTheMachine, m.Machine) }

func (m *Move) isAbsent() bool        { return m.Machine == "" }
func (m *Move) addToPlanID(h *hasher) { h.add(string(m.Machine)) }

func (m *Move) reschedule(t Task) Task {
	if !m.isAbsent() {
		t.Machine = m.Machine
	}
	return t
}

// A Retiming gives the line's work other times: because its new recipe is timed differently, or because the owner
// puts it off.
type Retiming struct {
	inKitchen
	Start time.Time `json:"start,omitzero"`
	End   time.Time `json:"end,omitzero"`
}

// Describe implements [Change]. The times are shown with the work.
func (*Retiming) Describe(string) Message { return Message{} }

// Name implements [Change].
func (*Retiming) Name() Message { return Message{} }

func (r *Retiming) isAbsent() bool        { return r.Start.IsZero() }
func (r *Retiming) addToPlanID(h *hasher) { h.add(instant(r.Start), instant(r.End)) }

func (r *Retiming) reschedule(t Task) Task {
	if !r.isAbsent() {
		t.Start, t.End = r.Start, r.End
	}
	return t
}
