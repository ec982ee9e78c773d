package engine_test

import (
	"fmt"
	"log"
	"time"

	"github.com/promisepatch/promisepatch/engine"
)

// The plums have spoiled. One customer has said that figs will do, and the other wants to be asked.
func Example() {
	morning := time.Date(2027, 3, 4, 6, 0, 0, 0, time.UTC)
	order := func(id engine.OrderID, customer string) engine.Order {
		return engine.Order{
			ID: id, State: engine.Open, Customer: engine.Contact{Name: customer}, Due: morning.Add(9 * time.Hour),
			Lines: []engine.Line{{ID: "1", Item: "Pavlova", Quantity: new(engine.Whole(1))}},
		}
	}
	kitchen := engine.Kitchen{
		Catalog: engine.Catalog{
			Settings:    engine.DefaultSettings(),
			Ingredients: []engine.Ingredient{{Name: "plums", Unit: "kg"}, {Name: "figs", Unit: "kg", AllergensRecorded: true}},
			Recipes: []engine.Recipe{
				{Name: "Pavlova", LeadTime: new(3 * time.Hour), Lines: []engine.Need{{Name: "plums", Quantity: engine.Whole(2)}}},
			},
			Swaps: []engine.Swap{{Recipe: "Pavlova", InsteadOf: "plums", Use: "figs", Visible: true}},
		},
		Stock: map[engine.Name]engine.Stock{
			"plums": {Level: engine.Counted, OnHand: engine.Whole(4)},
			"figs":  {Level: engine.Counted, OnHand: engine.Whole(4)},
		},
		Customers: []engine.Customer{
			{Contact: engine.Contact{Name: "Ana"}, Preferences: []engine.Preference{{Rule: engine.RuleAllow, Ingredient: "plums", Substitute: "figs"}}},
			{Contact: engine.Contact{Name: "Bo"}, Preferences: []engine.Preference{{Rule: engine.RuleAsk}}},
		},
		Orders: []engine.Order{order("101", "Ana"), order("102", "Bo")},
	}

	after, impact, err := kitchen.Apply([]engine.Fact{{Kind: engine.FactLoss, Ingredient: "plums"}}, morning)
	if err != nil {
		log.Fatal(err)
	}
	plan, err := after.Plan(engine.Request{Case: "spoiled plums", Impact: impact, Now: morning})
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range plan.Orders {
		fmt.Printf("%s: %s (%s), %s\n", p.Customer, p.Verdict, p.Reason, p.Fixes[0].Recipe)
	}
	// Output:
	// Ana: auto (allowed), Pavlova (figs for plums)
	// Bo: ask (needs_consent), Pavlova (figs for plums)
}
