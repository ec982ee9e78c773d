package engine_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/text"
)

// authorized returns an attempt with all the authority that its proposal needs.
func authorized(plan engine.PlanID, p engine.Proposal) engine.Attempt {
	a := engine.Attempt{
		Now: now, Plan: plan, Proposal: p, Waiting: true,
		Approval: engine.Approval{Plan: plan, By: "Mo", At: now, Deadline: at(0.5)},
	}
	if p.Verdict == engine.Ask {
		a.Answer = engine.Answer{Plan: plan, Words: " Yes ", At: now, Link: p.Basis.Customer, Decisions: 1}
	}
	return a
}

// A trial is A's confirmed fix, about to be checked.
type trial struct {
	*kitchen
	engine.Attempt
}

type trialCase struct {
	name    string
	then    func(x *trial)
	outcome engine.Outcome
	failed  int // the first check to fail
}

func expectOutcomes(t *testing.T, verdict engine.Verdict, given func(*kitchen), cases []trialCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(fmt.Sprintf("%s/%s", verdict, c.name), func(t *testing.T) {
			k := bakery()
			k.stock("figs", 2)
			given(k)
			plan := k.plan(t)
			require.Equal(t, verdict, plan.Orders[0].Verdict)
			k.reserve(plan.Orders...)
			x := trial{k, authorized(plan.ID, plan.Orders[0])}
			c.then(&x)

			list, err := k.Check(x.Attempt)
			require.NoError(t, err)
			assert.Equal(t, c.outcome, list.Outcome)
			assert.Equal(t, c.failed, list.Failed)
			assert.Equal(t, c.failed, 1+slices.IndexFunc(list.Checks[:], func(c engine.Check) bool { return !c.Passed }))
			for i, check := range list.Checks {
				assert.Equal(t, i+1, check.Number)
				assert.NotContains(t, text.SayEach([]engine.Message{check.Name, check.Expected, check.Found}), "", "every check is evaluated")
				assert.NotContains(t, text.Say(check.Found), "darling", "nobody's words are kept")
			}
		})
	}
}

func asks(k *kitchen) { k.prefer("A", ask) }

func TestChecksOneToSixReadTheStateAfresh(t *testing.T) {
	cases := []trialCase{
		{"nothing changed", func(*trial) {}, engine.Proceed, 0},
		{"an unrelated change", func(x *trial) { x.add("B", "bread", 2); x.stock("pears", 0) }, engine.Proceed, 0},
		{"a new order wants the reserved figs", func(x *trial) { x.add("B", "fig roll", 2) }, engine.Proceed, 0},
		{"the start has passed", func(x *trial) { x.Now = at(7.9) }, engine.Proceed, 0},
		{"no longer waiting", func(x *trial) { x.Waiting = false }, engine.Noop, 1},
		{"the first failure names the outcome", func(x *trial) { x.Waiting = false; x.order("A").Version++ }, engine.Noop, 1},
		{"a new version", func(x *trial) { x.order("A").Version++ }, engine.Stale, 2},
		{"cancelled", func(x *trial) { x.order("A").State = engine.Cancelled }, engine.Stale, 2},
		{"gone", func(x *trial) { x.Orders = nil }, engine.Stale, 2},
		{"new notes under the same version", func(x *trial) { x.order("A").Notes = "for my darling" }, engine.Stale, 2},
		{"an unknown item under the same version", func(x *trial) { x.line("A").Item = "mystery" }, engine.Stale, 2},
		{"the recipe", func(x *trial) { x.define("tart", "2 flour, 2 plums") }, engine.Stale, 3},
		{"the swap is withdrawn", func(x *trial) { x.Swaps = nil }, engine.Stale, 3},
		{"its ratio", func(x *trial) { x.Swaps[0].Ratio = qty(0.5) }, engine.Stale, 3},
		{"its allergens", func(x *trial) { x.ingredient("figs").Allergens = []engine.Allergen{"sulphites"} }, engine.Stale, 3},
		{"the preferences", func(x *trial) { x.prefer("A", never) }, engine.Stale, 4},
		{"a namesake appears", func(x *trial) { x.Customers = append(x.Customers, x.Customers[0]) }, engine.Stale, 4},
		{"the figs are gone", func(x *trial) { x.stock("figs", 1.9) }, engine.Stale, 5},
		{"the flour is gone", func(x *trial) { x.stock("flour", 0) }, engine.Stale, 5},
		{"started work needs the figs", func(x *trial) { x.add("B", "fig roll", 0).Task.State = engine.Started }, engine.Stale, 5},
		{"the figs are overdue", func(x *trial) { x.stock("figs", 0); x.expect("D2", "figs", 2, 1); x.Now = at(2) }, engine.Stale, 5},
		{"there is no fix", func(x *trial) { x.Proposal = x.without() }, engine.Stale, 5},
		{"started", func(x *trial) { x.line("A").Task.State = engine.Started }, engine.Stale, 6},
		{"done", func(x *trial) { x.line("A").Task.State = engine.Done }, engine.Stale, 6},
		{"the latest start has come", func(x *trial) { x.Now = at(8) }, engine.Stale, 6},
		{"another case holds it", func(x *trial) { x.HeldBy = "other" }, engine.Stale, 6},
		{"spent", func(x *trial) { x.Spent = true }, engine.Noop, 10},
	}
	expectOutcomes(t, engine.Auto, asItIs, cases)
	expectOutcomes(t, engine.Ask, asks, cases)
}

// without returns what A is offered once there are no swaps: nothing.
func (x *trial) without() engine.Proposal {
	x.Swaps = nil
	plan, _ := x.kitchen.Plan(x.request)
	return plan.Orders[0]
}

func TestChecksSevenToTenOfAnAskAreAboutTheAnswer(t *testing.T) {
	expectOutcomes(t, engine.Ask, asks, []trialCase{
		{"at the deadline, read later", func(x *trial) { x.Answer.At, x.Now = at(3), at(3.5) }, engine.Proceed, 0},
		{"heard by named staff", func(x *trial) { x.Answer.Link, x.Answer.HeardBy = "", "Mo" }, engine.Proceed, 0},
		{"after the deadline", func(x *trial) { x.Answer.At, x.Now = at(3.1), at(3.1) }, engine.Expired, 7},
		{"an approval is no consent", func(x *trial) { x.Answer = engine.Answer{} }, engine.Expired, 7},
		{"another customer's link", func(x *trial) { x.Answer.Link = "other" }, engine.Unauthorized, 8},
		{"from nowhere", func(x *trial) { x.Answer.Link = "" }, engine.Unauthorized, 8},
		{"other words", func(x *trial) { x.Answer.Words = "yes darling" }, engine.Noop, 9},
		{"no", func(x *trial) { x.Answer.Words = "NO" }, engine.Noop, 9},
		{"a second decision", func(x *trial) { x.Answer.Decisions = 2 }, engine.Noop, 10},
		{"for another plan", func(x *trial) { x.Answer.Plan = "other" }, engine.Noop, 10},
	})
}

func TestChecksSevenToTenOfAnAutoFixAreAboutTheApprovalAndThePreference(t *testing.T) {
	expectOutcomes(t, engine.Auto, asItIs, []trialCase{
		{"approved too late", func(x *trial) { x.Approval.At = at(0.6) }, engine.Expired, 7},
		{"never approved", func(x *trial) { x.Approval = engine.Approval{} }, engine.Expired, 7},
		{"approved by nobody", func(x *trial) { x.Approval.By = "" }, engine.Unauthorized, 8},
		{"another plan was approved", func(x *trial) { x.Approval.Plan = "other" }, engine.Noop, 10},
	})
	expectOutcomes(t, engine.Ask, asks, []trialCase{
		{"passed off as automatic", func(x *trial) { x.Proposal.Verdict = engine.Auto }, engine.Noop, 9},
	})
}

func TestAMovesSlotIsCheckedAgain(t *testing.T) {
	expectOutcomes(t, engine.Auto, func(k *kitchen) { k.prefer("A", never); k.report(out("oven")) }, []trialCase{
		{"still free", func(*trial) {}, engine.Proceed, 0},
		{"taken", func(x *trial) { x.occupy("B", "spare", 4.5, 6) }, engine.Stale, 5},
		{"out", func(x *trial) { x.Outages["spare"] = engine.Outage{From: now} }, engine.Stale, 5},
	})
}

func TestOnlyALiteralYesOrNoDecides(t *testing.T) {
	for want, texts := range map[engine.Decision][]string{
		engine.Yes:       {"yes", "YES", " yEs\n"},
		engine.No:        {"no", "\tNo ", "NO!", "No thanks.", "No, thank you", "I don’t want this change"},
		engine.Undecided: {"", "y", "yes!", "yes please", "yes no", "ok", "nope", "no problem", "no, thanks but can it be figs", "👍"},
	} {
		for _, text := range texts {
			assert.Equal(t, want, engine.Decide(text), "%q", text)
		}
	}
}
