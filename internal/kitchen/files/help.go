package files

import (
	"cmp"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/grid"
)

const (
	guideSheet = "Start here"
	headingTip = "Dark headings are needed and light ones are optional. Point at a heading to read what goes under it."
)

var starterGuide = grid.Guide{Name: guideSheet, Title: "Your kitchen, for PromisePatch", Steps: []string{
	"This workbook holds a small example bakery. Type over it with your own, one sheet at a time.",
	"1.  In settings, give your name and your time zone.",
	"2.  Fill in ingredients, recipes and recipe_lines. Start with what you sell most; you can add the rest later.",
	"3.  Fill in orders. Or empty that sheet, and put your Shopify, Square or WooCommerce export in a folder with this workbook.",
	"4.  Add the swaps that you would accept, and your customers' preferences. Without swaps, every order that is short comes to you.",
	"5.  Delete the examples that are left, save, and try some bad news:  promisepatch plan kitchen.xlsx --say \"…\"",
	headingTip + " A sheet that you have no use for can stay empty.",
}}

var exportGuide = grid.Guide{Name: guideSheet, Title: "Your kitchen, from PromisePatch", Steps: []string{
	"This is your kitchen as it stood when it was exported. You can change it, and import it again.",
	"Times are in the time zone that settings gives. " + headingTip,
	"An apostrophe at the start of a cell keeps a spreadsheet from running or changing it. It is not read as part of the text.",
}}

type help struct {
	about   string
	columns map[string]string
}

const (
	timeHelp   = "A date and a time of day in your own time zone, such as 2027-03-04 18:30."
	amountHelp = "A number such as 2 or 0.25, or an amount such as 500 g."
)

// columnHelp is for columns that mean the same in several tables.
var columnHelp = map[string]string{
	"ingredient": "A name from ingredients, or a recipe that is used in others.",
	"recipe":     "A name from recipes.",
	"aliases":    "Other names that your staff use for it, with | between them.",
	"quantity":   amountHelp,
	"unit":       "The unit of the quantity. Leave it blank for the ingredient's own.",
	"equipment":  "A name from equipment.",
	"email":      "Used to tell which customer an order is for.",
	"phone":      "Used to tell which customer an order is for. Without a country code, it is read as in your own country.",
	"due":        timeHelp,
}

var tableHelp = map[TableName]help{
	Settings: {"Your name, your time zone, and how long people are given to answer.", map[string]string{
		"setting": "Leave these names as they are. A blank value means the usual.",
		"value": "timezone: such as Europe/London\ndate_order: dmy or mdy, for 03/04/2027\nno_preference: ask or owner\nwindows and margin: such as 30m or 24h\n" +
			"decimal_mark: point or comma, for 1,250\ndue_time: such as 09:00, for orders with only a date\n" +
			"reminder: such as 1h before the deadline\nquiet_hours: such as 21:00-08:00\nswap_notice: yes, to tell of automatic swaps\n" +
			"country: such as GB, for phone numbers\nshop_fields: fields in orders that are no notes",
	}},
	Ingredients: {"What you buy in, how much you have, and its allergens.", map[string]string{
		"ingredient": "Its name. No recipe may have the same one.",
		"unit":       "What you count it in: kg, g, l, ml, each, or a word of your own such as bunch.",
		"on_hand":    "How much you have. Write plenty for what never runs out, or leave it blank if nobody counts it.",
		"allergens":  "Such as milk | eggs, or none. Blank means that nobody knows, and is never taken for none.",
		"suits":      "The diets that it suits, such as vegan | halal, or none. Blank means that nobody knows.",
	}},
	Units: {"Your own measures, such as a punnet or a case.", map[string]string{
		"unit":   "Your word for the measure, such as punnet.",
		"equals": "How much one holds, such as 125 g or 12 punnets.",
	}},
	Equipment: {"Ovens and other machines, and what can stand in for each.", map[string]string{
		"equipment":    "Its name.",
		"alternatives": "Where work may move when this is down, the best first, with | between them.",
		"capacity":     "How many jobs it takes at once. Blank means 1.",
	}},
	Recipes: {"What you make: the things that you sell, and the doughs and fillings in them.", map[string]string{
		"recipe":     "Its name, as orders give it.",
		"sku":        "Your shop's code for it, if it has one.",
		"lead_time":  "How long before an order is due you start on it, such as 5h or 2d.",
		"duration":   "How long the work takes, such as 90m.",
		"yield":      "How much its lines make. Blank means 1.",
		"yield_unit": "What the yield and orders are counted in, such as portion or kg. Blank means each.",
		"on_hand":    "How much is already made. Blank means none.",
		"produced":   "no for what needs nothing from the kitchen, such as candles or a delivery fee.",
		"diets":      "What it is sold as, such as vegan or gluten-free, if its name does not say so. No swap may break that.",
	}},
	RecipeLines: {"What goes into each recipe, one row for each ingredient.", nil},
	Items: {"Which recipe a shop's wording means, where the name and the SKU do not say.", map[string]string{
		"item": "The item exactly as the order has it, options and all.",
	}},
	Swaps: {"The only substitutions that are ever proposed, your favourite first.", map[string]string{
		"recipe":     "A name from recipes, or * for all of them.",
		"instead_of": "The ingredient that is short.",
		"use":        "What replaces it.",
		"visible":    "yes if the customer could tell the difference.",
		"becomes":    "The recipe to make instead, if the result has its own. Otherwise leave it blank.",
		"ratio":      "How much of the substitute replaces one, such as 0.8. Blank means 1.",
		"one_off":    "yes for a swap that you chose for one order. It is never proposed.",
	}},
	Customers: {"Who orders from you, and how to reach them.", map[string]string{
		"customer": "Their name.",
		"id":       "Your own code for them. It is needed only where two have the same name.",
		"telegram": "The number of their Telegram chat, not a user name.",
	}},
	Preferences: {"What each customer has said about swaps and allergies.", map[string]string{
		"customer": "A name or an id from customers.",
		"rule": "allow: this swap needs no question\nask_if_visible: ask only if they could tell\nask: always ask\nnever: no swaps\n" +
			"exclude: never bring in this ingredient or allergen\ndiet: whatever comes in must suit this diet",
		"order":      "Fill this in if the rule is for one order only.",
		"ingredient": "For allow, what may be replaced. For exclude, an ingredient or an allergen. For diet, one such as vegan.",
		"substitute": "For allow, what may replace it.",
	}},
	Deliveries: {"What you expect from suppliers, one row for each ingredient.", map[string]string{
		"delivery": "Any name or number. The rows of one delivery share it.",
		"supplier": "Who brings it.",
	}},
	Orders: {"What you have promised, one row for each item.", map[string]string{
		"order":       "Any name or number. The rows of one order share it.",
		"customer":    "A name or an id from customers, or a new name.",
		"item":        "What was ordered: the name of a recipe.",
		"quantity":    "How many, in the recipe's yield_unit.",
		"line":        "Leave it blank, and an order's rows are numbered from 1.",
		"sku":         "Your shop's code for the item. It counts before the name.",
		"notes":       "Whatever the customer said. An order with a note is never swapped unasked, and one that mentions an allergy comes to you.",
		"customer_id": "The customer's id, if you give their name beside it.",
		"made_as":     "The recipe that it is made as, once a swap is agreed. Usually blank.",
	}},
	Production: {"Only for work that is not at its usual time, or has begun.", map[string]string{
		"order":  "An order from orders.",
		"line":   "Which line of that order: 1 for its first row.",
		"start":  timeHelp,
		"end":    timeHelp,
		"state":  "Work that has started is never changed without you.",
		"pinned": "yes serves this order ahead of those that start earlier.",
	}},
}

func noteOn(table TableName, column string) string {
	return cmp.Or(tableHelp[table].columns[column], columnHelp[column])
}

// choices are the drop-downs.
var choices = map[string][]string{
	"setting": settingNames, "produced": yesOrNo, "visible": yesOrNo, "one_off": yesOrNo, "pinned": yesOrNo,
	"rule": textsOf(rules), "state": textsOf(taskStates),
}

var (
	yesOrNo    = []string{"yes", "no"}
	rules      = []engine.Rule{engine.RuleAllow, engine.RuleAskIfVisible, engine.RuleAsk, engine.RuleNever, engine.RuleExclude, engine.RuleDiet}
	taskStates = []engine.TaskState{engine.Scheduled, engine.Started, engine.Done}
)
