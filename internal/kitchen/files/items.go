package files

// readItems reads what the owner has said of the items that match no recipe by themselves.
func (l *loader) readItems() {
	seen := register{}
	for r := range l.each(itemsTable) {
		item, g := r.name("item"), l.recipeIn(r, "recipe")
		if r.need("item", "recipe") && g != nil && seen.first(r, "item", item) {
			g.recipe.SoldAs = append(g.recipe.SoldAs, item)
		}
	}
}
