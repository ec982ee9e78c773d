package engine

import (
	"cmp"
	"fmt"
	"slices"
)

// An Unsuitable is an open order that, as it is made, is known to hold what its customer excludes or has
// written of as an allergy, or not to suit their diet or one that it was sold as suiting. What
// nobody has recorded does not count.
type Unsuitable struct {
	Order    OrderID   `json:"order"`
	Customer string    `json:"customer"`
	Findings []Finding `json:"findings"`
}

// A Finding is one thing in one line that is unsuitable.
type Finding struct {
	Line       LineID `json:"line"`
	Ingredient Name   `json:"ingredient"`
	Against    string `json:"against"` // the exclusion or the diet
	Why        string `json:"why"`     // all of it, as a sentence
}

// Sentences returns each finding's Why.
func (u Unsuitable) Sentences() (all []string) {
	for _, f := range u.Findings {
		all = append(all, f.Why)
	}
	return distinct(all)
}

// IsNewSince reports whether it has a finding that is not among some earlier ones, however that is worded.
func (u Unsuitable) IsNewSince(earlier []Finding) bool {
	return slices.ContainsFunc(u.Findings, func(f Finding) bool {
		return !slices.ContainsFunc(earlier, func(e Finding) bool {
			return e.Line == f.Line && e.Ingredient == f.Ingredient && e.Against == f.Against
		})
	})
}

// Unsuitable returns the kitchen's unsuitable orders, by id. Finished work counts until its order has gone out.
func (k Kitchen) Unsuitable() ([]Unsuitable, error) {
	book, err := k.Cookbook()
	if err != nil {
		return nil, err
	}
	isAnyRestricted := slices.ContainsFunc(k.Customers, func(c Customer) bool { return slices.ContainsFunc(c.Preferences, Preference.IsDietary) })
	directory, cache, warningsOf, all := k.Directory(), preferenceCache{}, map[string][]Preference{}, []Unsuitable(nil)
	for i := range k.Orders {
		order, match, preferences := &k.Orders[i], Match{}, []Preference(nil)
		if order.State != Open {
			continue
		}
		if isAnyRestricted {
			match = directory.Find(order.Customer)
			preferences = cache.of(match, order.ID)
		}
		var findings []Finding
		written := notesOf(order, k.Settings).all()
		warnings, isKnown := warningsOf[written]
		if !isKnown {
			warnings = book.warningsIn(written)
			warningsOf[written] = warnings
		}
		for l := range order.Lines {
			findings = append(findings, book.findingsIn(&order.Lines[l], preferences, warnings, match)...)
		}
		if len(findings) > 0 {
			all = append(all, Unsuitable{order.ID, order.Customer.Name, findings})
		}
	}
	slices.SortFunc(all, func(a, b Unsuitable) int { return cmp.Compare(a.Order, b.Order) })
	return all, nil
}

func (b *Cookbook) findingsIn(line *Line, preferences, warnings []Preference, customer Match) (findings []Finding) {
	made := b.madeAs(*line)
	if made == nil {
		return nil
	}
	add := func(g *good, remark, against, why string) {
		if !slices.ContainsFunc(findings, func(f Finding) bool { return f.Ingredient == g.name && f.Against == against }) {
			findings = append(findings, Finding{line.ID, g.name, against, fmt.Sprintf("%s has %s%s in it, and %s.", made.name, g.name, remark, why)})
		}
	}
	keepOut := func(word Name, who string) {
		e := b.exclusionOf(word)
		e.isAllergen = e.isAllergen && !e.isOnlyASource
		for _, g := range only(made.inside, e.rulesOut) {
			add(g, g.remarkOn(e.allergen), string(word), who+string(word))
		}
	}
	for _, p := range preferences {
		if p.Rule == RuleExclude {
			keepOut(p.Ingredient, customer.whoRestricts()+" excludes ")
		}
	}
	for _, p := range warnings {
		if p.Rule == RuleExclude {
			keepOut(p.Ingredient, "what the customer wrote warns against ")
		}
	}
	for _, need := range b.dietNeeds(line, slices.Concat(preferences, warnings)) {
		for _, g := range made.inside {
			if g.recipe == nil && b.suitabilityOf(g, need.diet) == unsuited {
				add(g, cmp.Or(g.remarkOn(need.diet.allergen()), g.remarkOnDiets()), string(need.diet), need.String())
			}
		}
	}
	return findings
}

// remarkOn gives what an ingredient's label says of an allergen, where its name does not: "dark chocolate (nuts)".
func (g *good) remarkOn(a Allergen) string {
	if listed := only(g.label.allergens, a.overlaps); len(listed) > 0 && !g.asAllergen.overlaps(a) {
		return fmt.Sprintf(" (%s)", list(listed))
	}
	return ""
}

func (g *good) remarkOnDiets() string {
	if len(g.diets) == 0 {
		return ""
	}
	return fmt.Sprintf(" (recorded as suiting only %s)", list(g.diets))
}

// whoRestricts says whose an exclusion is, without naming anybody.
func (m Match) whoRestricts() string {
	if m.Kind == Known {
		return "the customer"
	}
	return "a customer with the same name, phone or e-mail"
}

func (n dietNeed) String() string {
	if n.soldAs == "" {
		return fmt.Sprintf("the customer's diet is %s", n.diet)
	}
	return fmt.Sprintf("%s is sold as %s", n.soldAs, n.diet)
}
