package console

import (
	"github.com/promisepatch/promisepatch/internal/kitchen/edit/records"
	"github.com/promisepatch/promisepatch/internal/kitchen/files"
)

// A stationery is how one kind of record is put to staff.
type stationery struct {
	Title, One, About string
	RowsTitle, AddRow string
	fields, row       []blank
	after, more       []blank // below the rows; more is folded away
}

// A blank is one field of a record. With choices it is a menu; with suggestions, a box that offers them.
type blank struct {
	column, label, hint string
	as                  string // the type of its control, if not text
	choices, offers     list
	preset              string
	optional            bool
	onlyNew, onlyIfSet  bool
}

// A list names the things that a field can be set to.
type list string

const (
	sold, recipesOrAll, recipes list = "sold", "recipes-or-all", "recipes"
	goods, machines, customers  list = "goods", "machines", "customers"
	excludable, units           list = "excludable", "units"
	rules, shows, produced      list = "rules", "shows", "produced"
	dateOrders, unrecorded      list = "date-orders", "unrecorded"
	decimalMarks, swapNotices   list = "decimal-marks", "swap-notices"
)

var fixedLists = map[list][]option{
	rules: {
		{"allow", "Allows a swap unasked"},
		{"ask_if_visible", "Ask only if it shows"},
		{"ask", "Always ask"},
		{"never", "Wants no swaps"},
		{"exclude", "Must not have (such as an allergy)"},
		{"diet", "Keeps to a diet"},
	},
	shows:        {{"yes", "Yes, it shows"}, {"no", "No, they could not tell"}},
	produced:     {{"yes", "Yes"}, {"no", "No, it needs nothing"}},
	dateOrders:   {{"dmy", "Day first: 03/04 is 3 April"}, {"mdy", "Month first: 03/04 is 4 March"}},
	decimalMarks: {{"point", "A point: 1.25"}, {"comma", "A comma: 1,25"}},
	swapNotices:  {{"no", "Say nothing"}, {"yes", "Tell the customer"}},
	unrecorded:   {{"ask", "Ask them"}, {"owner", "Leave them to the owner"}},
	units:        optionsOf("kg", "g", "l", "ml", "each", "lb", "oz"),
}

const picker = "datetime-local"

var aliases = blank{column: "aliases", label: "Also called", hint: "Other names that staff use, with commas between.", optional: true}

var stationeries = map[records.Kind]stationery{
	files.Orders: {
		Title: "Orders", One: "order", About: "take one, change one, or close it", RowsTitle: "What is ordered", AddRow: "Add an item",
		fields: []blank{{column: "customer", label: "Customer", offers: customers}, {column: "due", label: "Due", as: picker}},
		after: []blank{
			{column: "phone", label: "Phone", as: "tel", optional: true},
			{column: "notes", label: "Notes", hint: "With a note, nothing is swapped unasked. With an allergy, nothing without the owner.", as: "textarea", optional: true},
		},
		row: []blank{{column: "line", as: "hidden"}, {column: "item", label: "Item", choices: sold}, {column: "quantity", label: "How many", preset: "1"}},
		more: []blank{
			{column: "email", label: "E-mail", optional: true},
			{column: "customer_id", label: "Customer's id", optional: true},
			{column: "order", label: "Order number", hint: "Leave it empty to be given one.", optional: true, onlyNew: true},
		},
	},
	files.Deliveries: {
		Title: "Deliveries", One: "delivery", About: "what is still expected", RowsTitle: "What it brings", AddRow: "Add an ingredient",
		fields: []blank{{column: "supplier", label: "Supplier"}, {column: "due", label: "Due", as: picker}},
		row: []blank{
			{column: "ingredient", label: "Ingredient", choices: goods},
			{column: "quantity", label: "How much"},
			{column: "due", label: "This line is due", as: picker, onlyIfSet: true},
		},
		more: []blank{{column: "delivery", label: "Delivery number", hint: "Leave it empty to be given one.", optional: true, onlyNew: true}},
	},
	files.Customers: {
		Title: "Customers", One: "customer", About: "how to reach them, and their preferences", RowsTitle: "Preferences", AddRow: "Add a preference",
		fields: []blank{{column: "customer", label: "Name"}, {column: "phone", label: "Phone", as: "tel", optional: true}, {column: "email", label: "E-mail", optional: true}},
		row: []blank{
			{column: "rule", label: "Preference", choices: rules},
			{column: "ingredient", label: "Ingredient, allergen or diet", offers: excludable},
			{column: "substitute", label: "May be replaced by", choices: goods},
			{column: "order", label: "Only for order"},
		},
		more: []blank{{column: "telegram", label: "Telegram chat id", optional: true}, {column: "id", label: "Your own id for them", optional: true}},
	},
	files.Recipes: {
		Title: "Recipes", One: "recipe", About: "what each thing needs", RowsTitle: "What goes into it", AddRow: "Add an ingredient",
		fields: []blank{
			{column: "recipe", label: "Name", onlyNew: true},
			{column: "lead_time", label: "Work starts this long before it is due", hint: "Such as 5h, or 2d.", optional: true},
			{column: "equipment", label: "Made on", choices: machines, optional: true},
		},
		row: []blank{{column: "ingredient", label: "Ingredient", choices: goods}, {column: "quantity", label: "How much"}},
		more: []blank{
			{column: "duration", label: "The work takes", hint: "Without it, the work lasts until the order is due.", optional: true},
			{column: "yield", label: "These amounts make", hint: "1, if it is empty.", optional: true},
			{column: "yield_unit", label: "Counted in", hint: "Such as portions, or kg.", offers: units, optional: true},
			{column: "diets", label: "Sold as suiting", hint: "Such as vegan, or gluten-free, if its name does not say so. No swap may break that.", optional: true},
			{column: "sku", label: "SKU", optional: true},
			aliases,
			{column: "produced", label: "Is it made here?", choices: produced, preset: "yes"},
		},
	},
	files.Ingredients: {
		Title: "Ingredients", One: "ingredient", About: "units, allergens and diets", RowsTitle: "Your own measures", AddRow: "Add a measure",
		fields: []blank{
			{column: "ingredient", label: "Name", onlyNew: true},
			{column: "unit", label: "Counted in", offers: units},
			{column: "allergens", label: "Allergens", hint: "With commas between, or none. Empty means that nobody knows.", optional: true},
			{column: "suits", label: "Diets that it suits", hint: "Such as vegan, halal; or none. Empty means that nobody knows.", optional: true},
			{column: "on_hand", label: "On hand", hint: "An amount, or plenty.", optional: true, onlyNew: true},
			aliases,
		},
		row: []blank{{column: "unit", label: "One (punnet, case…)"}, {column: "equals", label: "Holds (125 g…)"}},
	},
	files.Swaps: {
		Title: "Swaps", One: "swap", About: "the only substitutes that are ever proposed",
		fields: []blank{
			{column: "instead_of", label: "If this is short", choices: goods},
			{column: "use", label: "Use", choices: goods},
			{column: "recipe", label: "In", choices: recipesOrAll},
			{column: "visible", label: "Could the customer tell?", choices: shows},
			{column: "first", label: "Prefer it to the other swaps", as: "tick", optional: true},
		},
		more: []blank{
			{column: "ratio", label: "How much of it replaces one", hint: "1, if it is empty.", optional: true},
			{column: "becomes", label: "Or make this recipe instead", choices: recipes, optional: true},
		},
	},
	files.Items: {
		Title: "Shop items", One: "match", About: "which recipe each thing that you sell is",
		fields: []blank{{column: "item", label: "The shop's words for it", onlyNew: true}, {column: "recipe", label: "Made as", choices: recipes}},
	},
	files.Equipment: {
		Title: "Equipment", One: "machine", About: "and what can stand in for it",
		fields: []blank{
			{column: "equipment", label: "Name", onlyNew: true},
			{column: "alternatives", label: "What can stand in for it", hint: "The best first, with commas between.", offers: machines, optional: true},
			{column: "capacity", label: "Jobs at once", hint: "1, if it is empty.", optional: true},
			aliases,
		},
	},
	files.Settings: {
		Title: "Settings", About: "your name, your time zone, and how long people get",
		fields: []blank{
			{column: "name", label: "What customers know you as", optional: true},
			{column: "timezone", label: "Time zone", hint: "Such as Europe/London, or America/New_York."},
			{column: "country", label: "Country, for phone numbers", hint: "Such as GB, or US. Empty to go by the time zone.", optional: true},
			{column: "no_preference", label: "Customers with no recorded preference", choices: unrecorded},
			{column: "answer_window", label: "The longest that a customer is given to answer"},
			{column: "answer_margin", label: "The answer is needed this long before work starts"},
			{column: "confirm_window", label: "A plan waits this long for approval"},
			{column: "reminder", label: "Remind a customer once, this long before their deadline", hint: "Such as 1h. Empty for no reminder.", optional: true},
			{column: "quiet_hours", label: "Do not write to customers between", hint: "Such as 21:00-08:00. What cannot wait is still sent.", optional: true},
			{column: "swap_notice", label: "After a swap that needed no question", choices: swapNotices},
			{column: "shop_fields", label: "Fields of your shop's orders that are no notes", hint: "Such as Gift wrap, with commas between.", optional: true},
			{column: "date_order", label: "Dates in your files", choices: dateOrders, optional: true},
			{column: "due_time", label: "An order with a date and no time is due at", hint: "Such as 09:00.", optional: true},
			{column: "decimal_mark", label: "Decimals in your files", choices: decimalMarks, optional: true},
		},
	},
}
