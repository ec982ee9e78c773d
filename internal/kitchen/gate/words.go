package gate

import "fmt"

// Meaning says what the outcome means, as a sentence.
func (r Report) Meaning() string {
	switch {
	case r.Outcome == Block:
		return "The new rules make something automatic that needs somebody's say today, or drop an allergen or an exclusion."
	case r.Outcome == Warn:
		return "The new rules would handle some orders otherwise. They take nobody's say away, and drop no allergen."
	case r.ChangeCount == 0:
		return "The rules stay as they are."
	}
	return "The new rules make nothing automatic and drop no allergen, and no replayed order would have gone otherwise."
}

// Scope says how much was replayed, as a sentence. It is empty if there was no call for a replay.
func (r Report) Scope() string {
	switch {
	case r.ChangeCount == 0:
		return ""
	case r.Replayed == 0:
		return "There is no past case to replay."
	case r.Replayed < r.Cases:
		return fmt.Sprintf("Replayed the newest %d of %d past cases, each with up to %d orders.", r.Replayed, r.Cases, MostOrders)
	case r.Replayed == 1:
		return fmt.Sprintf("Replayed the one past case, with up to %d orders.", MostOrders)
	}
	return fmt.Sprintf("Replayed all %d past cases, each with up to %d orders.", r.Replayed, MostOrders)
}

// Causes returns the finding's changes, or what stands for them if they were not traced.
func (f Finding) Causes() []string {
	if len(f.Changes) == 0 {
		return []string{"Changes that could not be told apart; try fewer at a time"}
	}
	return f.Changes
}

// More returns how many of the finding's consequences are not listed.
func (f Finding) More() int { return f.Count - len(f.Consequences) }
