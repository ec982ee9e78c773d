package files

import (
	"regexp"
	"slices"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
)

// otherTitles are what else people call a table. One counts only if the table is otherwise missing,
// and the headings bear it out.
var otherTitles = map[TableName]string{
	Ingredients: "stock, inventory, pantry, raw materials, ingredient list, stock list",
	Units:       "measures, conversions, unit conversions, pack sizes",
	Equipment:   "machines",
	Recipes:     "products, menu, recipe list, product list",
	RecipeLines: "recipe ingredients, bill of materials, bom",
	Swaps:       "substitutions, substitutes",
	Customers:   "clients, customer list",
	Preferences: "customer preferences",
	Deliveries:  "delivery, purchase orders, supplier deliveries, incoming",
	Orders:      "order lines, order list, order book, customer orders, open orders",
	Production:  "schedule, production schedule, production plan",
}

func tableCalled(title string) *schema {
	for _, s := range schemas {
		if engine.Squash(string(s.name)) == engine.Squash(title) {
			return s
		}
	}
	return nil
}

// decoration is what programs add to a name: "Kitchen - orders" from Google Sheets, "orders-Table 1"
// from Numbers, and "orders (2)" from a browser.
var decoration = regexp.MustCompile(`^.+ - |-Table \d+$| ?\(\d+\)$`)

func tableAlsoCalled(title string) *schema {
	key := singular(decoration.ReplaceAllString(title, ""))
	for _, s := range schemas {
		for other := range strings.SplitSeq(string(s.name)+","+otherTitles[s.name], ",") {
			if key != "" && singular(other) == key {
				return s
			}
		}
	}
	return nil
}

func singular(name string) string { return strings.TrimSuffix(engine.Squash(name), "s") }

// These columns are no part of a table. What they hold is added to the cell that they complete.
const (
	clockColumn     = "time"
	orderUnitColumn = "order_unit"
	dietColumn      = "diet"
)

// otherHeadings are what else people call a column; the table "" is any that has the column. A
// heading with a question mark could mean something else, and so is read with a warning.
var otherHeadings = map[TableName]map[string]string{
	"": {
		"quantity":  "qty",
		"unit":      "uom, unit of measure, measure",
		"aliases":   "alias, other names, also known as, aka",
		"equipment": "machine, equipment name",
		"customer":  "customer name, client, client name",
		"order":     "order id, order no, order number, order nr, order ref, order reference",
		"line":      "line id, line no, line number",
		"email":     "email address, customer email",
		"phone":     "phone number, phone no, telephone, tel, customer phone",
		"sku":       "product code, item code, product sku, item sku",
		"on_hand":   "in stock, stock, inventory, stock on hand, quantity on hand, qty on hand, quantity in stock, current stock, stock level",
		"recipe":    "recipe name",
	},
	Settings:    {"setting": "key, option"},
	Ingredients: {"ingredient": "ingredient name, name, item, item name, product", "allergens": "allergies, contains?", "suits": "suitable for", "on_hand": "quantity?, qty?, amount?"},
	Units:       {"ingredient": "ingredient name, item", "equals": "size, equal to"},
	Equipment:   {"equipment": "name", "alternatives": "backup"},
	Recipes:     {"recipe": "name, product, product name, item, item name, dish", "yield": "makes", "diets": "suitable for"},
	RecipeLines: {"recipe": "product, product name, dish", "ingredient": "ingredient name, component", "quantity": "amount"},
	Swaps:       {"recipe": "product", "instead_of": "ingredient, original", "use": "substitute, replacement, replace with"},
	Customers:   {"customer": "name, full name", "id": "customer id, customer no, customer number", "phone": "mobile?", "telegram": "telegram id, chat id"},
	Deliveries: {
		"delivery": "delivery id, delivery no, delivery number, po, po number, purchase order, reference", "supplier": "supplier name, vendor",
		"ingredient": "ingredient name, item, product", "quantity": "amount?", clockColumn: "time, due time, delivery time",
		"due": "due date, due at, delivery date, expected, expected date, eta, date?",
	},
	Orders: {
		"item": "product, product name, item name, recipe, dish", "quantity": "quantity ordered, qty ordered, amount?", "customer": "name?", "phone": "mobile?",
		"due":       "due date, due at, due by, needed by, ready by, delivery date, pickup date, collection date, event date, date?",
		clockColumn: "time, due time, delivery time, pickup time, collection time, event time",
		"notes":     "comments, remarks, instructions, special instructions, special requests, order notes, customer notes",
		dietColumn:  "allergies, allergy, allergens, dietary, dietary requirements, diet", orderUnitColumn: "unit, uom",
	},
	Production: {"start": "start time, starts at", "end": "end time, ends at, finish", "state": "status"},
}

// A meaning is what a heading says of its column.
type meaning struct {
	column    string
	certainty certainty
	unit      string // of the column's bare numbers, as in "Quantity (g)"
	continues bool   // it holds the rest of what was too long for the column
}

type certainty uint8

const (
	guessed certainty = iota
	usual
	exact
)

const continued = "continued"

func meaningsIn(table TableName, columns []string) map[string]meaning {
	all := map[string]meaning{}
	for _, where := range []TableName{"", table} {
		for column, headings := range otherHeadings[where] {
			if where == "" && !slices.Contains(columns, column) {
				continue
			}
			for heading := range strings.SplitSeq(headings, ",") {
				m := meaning{column: column, certainty: usual}
				if strings.HasSuffix(heading, "?") {
					m.certainty = guessed
				}
				all[singular(heading)] = m
			}
		}
	}
	for _, column := range columns {
		all[singular(column)] = meaning{column: column, certainty: exact}
	}
	return all
}

var bracketed = regexp.MustCompile(`^(.+?) ?[(\[](?:in )?(\pL[\pL ./]*)[)\]]$`)

// meaning finds the column that a heading means, in the singular or the plural.
func (s *schema) meaning(heading string) (meaning, bool) {
	const longest = 60
	if heading == "" || len(heading) > longest {
		return meaning{}, false
	}
	if m, ok := s.meanings[singular(heading)]; ok {
		return m, true
	}
	if m, ok := s.bracketedMeaning(heading); ok || s.name != Orders {
		return m, ok
	}
	// What a customer wrote must not be passed over, whatever the order form called it.
	switch {
	case dietHeading.MatchString(heading) || engine.MentionsDiet(heading):
		return meaning{column: dietColumn, certainty: usual}, true
	case noteHeading.MatchString(heading):
		return meaning{column: "notes", certainty: usual}, true
	}
	return meaning{}, false
}

var (
	dietHeading = regexp.MustCompile(`(?i)al+erg|intoleran|(?:\b|_)diet`)
	noteHeading = regexp.MustCompile(`(?i)(?:\b|_)(?:note|message|comment|remark|instruction|request|requirement)s?(?:\b|_)`)
)

func (s *schema) bracketedMeaning(heading string) (meaning, bool) {
	parts := bracketed.FindStringSubmatch(strings.TrimSpace(heading))
	if parts == nil {
		return meaning{}, false
	}
	m, ok := s.meanings[singular(parts[1])]
	switch remark := engine.Squash(parts[2]); {
	case remark == continued:
		m.continues = true
	case slices.Contains([]string{"optional", "required", "yesno", "yn"}, remark):
	case slices.Contains(measuredColumns, m.column):
		m.unit = parts[2]
	default:
		ok = false // "due (UTC)" says something that would be lost
	}
	return m, ok
}

// columnsIn returns the different columns that the cells of a row name.
func (s *schema) columnsIn(cells []string) (found []string) {
	for _, heading := range cells {
		if m, ok := s.meaning(heading); ok && !slices.Contains(found, m.column) {
			found = append(found, m.column)
		}
	}
	return found
}

func (s *schema) headings(cells []string) int { return len(s.columnsIn(cells)) }

func (s *schema) isHeadedBy(cells []string) bool {
	found := s.columnsIn(cells)
	return !slices.ContainsFunc(s.required, func(column string) bool { return !slices.Contains(found, column) })
}
