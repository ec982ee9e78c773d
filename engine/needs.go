package engine

import (
	"cmp"
	"slices"
)

// A part is a quantity of a good.
type part struct {
	good     *good
	quantity Quantity
}

func addPart(parts []part, p part) []part {
	for i := range parts {
		if parts[i].good == p.good {
			parts[i].quantity = parts[i].quantity.Add(p.quantity)
			return parts
		}
	}
	return append(parts, p)
}

func quantityOf(parts []part, g *good) Quantity {
	for _, p := range parts {
		if p.good == g {
			return p.quantity
		}
	}
	return Quantity{}
}

// Needs returns the ingredients that a line takes when it is made from scratch, sorted by name, and
// whether they are known.
func (b *Cookbook) Needs(line Line) ([]Need, bool) {
	g := b.madeAs(line)
	switch {
	case g != nil && g.recipe.NotProduced:
		return nil, true
	case g == nil || g.unknown || !line.quantityKnown():
		return nil, false
	}
	return needsOf(g.explode(*line.Quantity, nil)), true
}

// Uses returns what making a line takes out of stock, sorted by name: the made components that are
// on hand, and ingredients for the rest. A line whose needs are unknown takes nothing.
func (b *Cookbook) Uses(line Line, stock map[Name]Stock) []Need {
	g := b.madeAs(line)
	if g == nil || g.unknown || !line.quantityKnown() {
		return nil
	}
	return needsOf(g.explode(*line.Quantity, func(component *good, wanted Quantity) Quantity {
		if have := component.stock(stock); have.Level == Counted {
			return least(wanted, have.OnHand)
		}
		return wanted
	}))
}

func needsOf(parts []part) []Need {
	needs := make([]Need, len(parts))
	for i, p := range parts {
		needs[i] = Need{p.good.name, p.quantity}
	}
	slices.SortFunc(needs, func(a, b Need) int { return cmp.Compare(a.Name, b.Name) })
	return needs
}

// explode follows a quantity of a recipe down to its ingredients. If onHand is given, it says how
// much of each component need not be made, and that much of the component itself is in the result.
func (g *good) explode(quantity Quantity, onHand func(component *good, wanted Quantity) Quantity) []part {
	if g.recipe.NotProduced {
		return nil
	}
	all := append([]*good{g}, g.inside...)
	wanted := make([]Quantity, len(all))
	wanted[0] = quantity
	var parts []part
	for i, each := range all {
		taken := wanted[i]
		if each.recipe != nil {
			taken = Quantity{}
			if onHand != nil && each.index >= 0 {
				taken = onHand(each, wanted[i])
			}
			for _, p := range each.parts {
				at := slices.Index(all, p.good)
				wanted[at] = wanted[at].Add(p.quantity.Mul(wanted[i].Sub(taken)).Div(each.yield))
			}
		}
		if taken.Sign() > 0 {
			parts = append(parts, part{each, taken})
		}
	}
	return parts
}
