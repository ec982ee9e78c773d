package storm

import (
	"fmt"
	"slices"
)

// This file is the rules of docs/rules.md written a second time, as far as the storm's kitchens need them.

type permission int

const (
	automatic permission = iota
	needsYes
	forbidden
)

// permission is the strictest among an order's swaps.
func (k kitchen) permission(o order, made fixes) (strictest permission) {
	c := k.Customers[o.ID]
	for id, name := range made {
		swap := k.Recipes[name]
		isAuthored := swap.InsteadOf != "" && !slices.ContainsFunc(o.Lines, func(l line) bool { return l.ID == id && l.Item != swap.InsteadOf })
		isStranger := c.Rule == "" && len(c.Allows) == 0
		switch {
		case !isAuthored, c.Rule == "never", isStranger && !k.AsksStrangers, c.Rule == "exclude" && swap.Good == pecans, o.Notes == allergyNote, o.State == "cancelled":
			return forbidden
		case swap.Good == pecans:
			strictest = needsYes
		case slices.Contains(c.Allows, name), c.Rule == "ask_if_visible" && !swap.IsVisible:
		default:
			strictest = needsYes
		}
	}
	return strictest
}

// describe is what a question about a swap has to say.
func (k kitchen) describe(made cake) string {
	swap := k.Recipes[made]
	return fmt.Sprintf("%s: %s instead of", swap.InsteadOf, swap.Good)
}

// isStruck reports whether any incident is about a line's fruit or its oven.
func (k kitchen) isStruck(l line) bool {
	r := k.Recipes[l.Item]
	return slices.ContainsFunc(k.Incidents, func(f fact) bool {
		return f.Ingredient == r.Good || f.Delivery == r.Good || f.Equipment != "" && f.Equipment == r.Oven
	})
}
