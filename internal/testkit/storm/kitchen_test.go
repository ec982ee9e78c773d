package storm

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"
	"time"
)

// A kitchen is the storm's own model of one, which shares no code with the product. Each cake is made
// of one fruit, and a few scarce substitutes stand in for all of them, so that the cases compete.
type kitchen struct {
	AnswerWindow, ConfirmWindow time.Duration
	AsksStrangers               bool
	OnHand                      map[good]grams
	Expected                    map[good]grams // each on a delivery of its own
	Recipes                     map[cake]recipe
	Customers                   map[orderID]customer // each order has its own
	Orders                      []order              // the last few are placed during the storm
	Incidents                   []fact
}

type (
	good    string
	cake    string
	grams   int
	orderID string
)

// The substitutes. Only one brings an allergen.
const pecans good = "pecans"

var substitutes = []good{"quince", "rhubarb", "figs", pecans}

type recipe struct {
	Good  good
	Grams grams
	Oven  string
	// Set if a swap leads here.
	InsteadOf cake
	IsVisible bool
}

type customer struct {
	Chat   int
	Rule   string // blank if nothing is recorded but Allows
	Allows []cake
}

// A fact is an incident, as the API takes it.
type fact struct {
	Kind       string         `json:"kind"`
	Ingredient good           `json:"ingredient,omitempty"`
	Quantity   *grams         `json:"quantity,omitempty"`
	Delivery   good           `json:"delivery,omitempty"`
	Received   map[good]grams `json:"received,omitempty"`
	Due        string         `json:"due,omitempty"`
	Equipment  string         `json:"equipment,omitempty"`
}

const latecomers = 4

func randomKitchen(d *dice, incidents int) kitchen {
	k := kitchen{
		AnswerWindow: time.Duration(12+d.below(14)) * time.Second, ConfirmWindow: time.Duration(15+d.below(10)) * time.Second, AsksStrangers: d.percent(60),
		OnHand: map[good]grams{}, Expected: map[good]grams{}, Recipes: map[cake]recipe{}, Customers: map[orderID]customer{},
	}
	const spared = 3
	struck := incidents * 4 / 5
	var fruits []good
	for n := range struck + spared {
		fruits = append(fruits, good("fruit "+strconv.Itoa(n+1)))
		k.addCakes(d, fruits[n])
	}
	for _, g := range substitutes {
		k.Recipes[cakeOf(g)] = recipe{Good: g, Grams: 500}
	}
	sold := slices.Concat(fruits, fruits, fruits, substitutes)
	for range latecomers {
		sold = append(sold, oneOf(d, fruits...))
	}
	for _, g := range sold {
		k.addOrder(d, g, oneOf(d, fruits...))
	}

	for _, g := range substitutes {
		k.OnHand[g] = k.demand(g) + grams(struck*(300+d.below(900)))
	}
	for _, g := range fruits[struck:] {
		k.OnHand[g] = 1_000_000
	}
	for _, g := range fruits[:struck] {
		k.Incidents = append(k.Incidents, k.supplyAndSpoil(d, g))
	}
	for len(k.Incidents) < incidents {
		again := oneOf(d, fact{Kind: "loss", Ingredient: oneOf(d, fruits[:struck]...)}, fact{Kind: "outage", Equipment: oneOf(d, ovens...)})
		k.Incidents = append(k.Incidents, again)
	}
	return k
}

var ovens = []string{"deck oven", "rack oven", "small oven"}

func cakeOf(g good) cake { return cake("Cake of " + g) }

func (k *kitchen) addCakes(d *dice, fruit good) {
	own := recipe{Good: fruit, Grams: grams(500 + 100*d.below(10))}
	if d.percent(30) {
		own.Oven = oneOf(d, ovens...)
	}
	k.Recipes[cakeOf(fruit)] = own
	for range oneOf(d, 0, 1, 1, 2, 2, 2, 3, 3) {
		swapped := recipe{Good: oneOf(d, substitutes...), Grams: own.Grams, Oven: own.Oven, InsteadOf: cakeOf(fruit), IsVisible: d.percent(50)}
		k.Recipes[cake(fmt.Sprintf("Cake of %s not %s", swapped.Good, fruit))] = swapped
	}
}

func (k *kitchen) addOrder(d *dice, first, second good) {
	n := len(k.Orders) + 1
	o := order{ID: orderID("S-" + strconv.Itoa(n)), State: open, Customer: "Customer " + strconv.Itoa(n), Due: time.Now().Add(d.between(8*time.Hour, 20*time.Hour)).Truncate(time.Second)}
	c := customer{Chat: 1000 + n, Rule: oneOf(d, "", "", "", "ask", "ask", "ask_if_visible", "ask_if_visible", "ask_if_visible", "never", "exclude")}
	for i, g := range []good{first, second}[:oneOf(d, 1, 1, 2)] {
		o.Lines = append(o.Lines, line{ID: strconv.Itoa(i + 1), Item: cakeOf(g), Quantity: oneOf(d, 1, 1, 2)})
		for _, name := range slices.Sorted(maps.Keys(k.Recipes)) {
			if c.Rule == "" && k.Recipes[name].InsteadOf == cakeOf(g) && d.percent(70) && !slices.Contains(c.Allows, name) {
				c.Allows = append(c.Allows, name)
			}
		}
	}
	k.Orders, k.Customers[o.ID] = append(k.Orders, o), c
}

func (k *kitchen) demand(g good) (total grams) {
	for _, o := range k.Orders {
		for _, l := range o.Lines {
			if r := k.Recipes[l.Item]; r.Good == g {
				total += r.Grams * grams(l.Quantity)
			}
		}
	}
	return total
}

// supplyAndSpoil gives the kitchen just enough of a fruit, and returns what will go wrong with it.
func (k *kitchen) supplyAndSpoil(d *dice, g good) fact {
	enough := k.demand(g)
	left := oneOf(d, 0, 0, enough/3)
	if d.percent(50) {
		k.OnHand[g] = enough
		return oneOf(d, fact{Kind: "loss", Ingredient: g}, fact{Kind: "count", Ingredient: g, Quantity: &left})
	}
	k.OnHand[g], k.Expected[g] = 0, enough
	return oneOf(d, fact{Kind: "delivery", Delivery: g, Received: map[good]grams{g: left}}, fact{Kind: "late", Delivery: g, Due: "+3d"})
}

// files returns the kitchen as its owner would bring it. The orders are in the shop.
func (k *kitchen) files() fstest.MapFS {
	files := fstest.MapFS{}
	table := func(name, heading string) func(format string, args ...any) {
		file := &fstest.MapFile{Data: []byte(heading + "\n")}
		files[name+".csv"] = file
		return func(format string, args ...any) { file.Data = fmt.Appendf(file.Data, format+"\n", args...) }
	}
	table("settings", "setting,value")("name,Storm\ntimezone,UTC\nswap_notice,yes\nreminder,6s\nanswer_window,%s\nconfirm_window,%s\nno_preference,%s",
		k.AnswerWindow, k.ConfirmWindow, either(k.AsksStrangers, "ask", "owner"))
	table("equipment", "equipment,alternatives,capacity")("spare oven,,2\n%s,spare oven,100", strings.Join(ovens, ",spare oven,100\n"))

	ingredient, delivery := table("ingredients", "ingredient,unit,on_hand,allergens"), table("deliveries", "delivery,supplier,due,ingredient,quantity")
	for _, g := range slices.Sorted(maps.Keys(k.OnHand)) {
		ingredient("%s,g,%d,%s", g, k.OnHand[g], either(g == pecans, "nuts", "none"))
		if k.Expected[g] > 0 {
			delivery("%s,Orchard,+2h,%[1]s,%d", g, k.Expected[g])
		}
	}
	recipe, recipeLine := table("recipes", "recipe,equipment,lead_time,duration"), table("recipe_lines", "recipe,ingredient,quantity")
	swap := table("swaps", "recipe,instead_of,use,becomes,visible")
	for _, name := range slices.Sorted(maps.Keys(k.Recipes)) {
		r := k.Recipes[name]
		recipe("%s,%s,3h,1h", name, r.Oven)
		recipeLine("%s,%s,%d", name, r.Good, r.Grams)
		if r.InsteadOf != "" {
			swap("%s,%s,%s,%s,%s", r.InsteadOf, k.Recipes[r.InsteadOf].Good, r.Good, name, either(r.IsVisible, "yes", "no"))
		}
	}
	customer, preference := table("customers", "customer,telegram"), table("preferences", "customer,rule,ingredient,substitute")
	for _, o := range k.Orders {
		c := k.Customers[o.ID]
		customer("%s,%d", o.Customer, c.Chat)
		if c.Rule != "" {
			preference("%s,%s,%s,", o.Customer, c.Rule, either(c.Rule == "exclude", "nuts", ""))
		}
		for _, name := range c.Allows {
			preference("%s,allow,%s,%s", o.Customer, k.Recipes[k.Recipes[name].InsteadOf].Good, k.Recipes[name].Good)
		}
	}
	return files
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
