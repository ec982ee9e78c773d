package files

import "github.com/promisepatch/promisepatch/engine"

func (l *loader) readDeliveries() {
	seen, firstRows := register{}, map[string]row{}
	for r := range l.each(deliveriesTable) {
		complete := r.need("delivery", "supplier", "due", "ingredient", "quantity")
		g, due := l.goodIn(r, "ingredient"), r.time("due")
		quantity, _ := g.quantityIn(r, "quantity", "unit")
		if !complete {
			continue
		}
		key := engine.Fold(r.text("delivery"))
		first, ok := firstRows[key]
		if !ok {
			first, firstRows[key] = r, r
		}
		id, supplier := first.name("delivery"), first.name("supplier")
		if engine.Fold(supplier) != engine.Fold(r.text("supplier")) {
			r.fail("supplier", "delivery %s is from %s in row %d; use one supplier, or give this row another delivery", id, supplier, first.Number)
		}
		if g != nil && seen.first(r, "ingredient", string(g.name)+" in delivery "+id) {
			l.kitchen.Deliveries = append(l.kitchen.Deliveries, engine.DeliveryLine{
				Delivery: engine.DeliveryID(id), Supplier: supplier, Due: due, Ingredient: g.name, Quantity: quantity,
			})
		}
	}
}
