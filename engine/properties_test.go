package engine_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"log"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/promisepatch/promisepatch/engine"
)

// TestMain makes every run try the same kitchens. To search further:
//
//	go test ./engine -rapid.seed=0 -rapid.checks=20000
func TestMain(m *testing.M) {
	checks := "500"
	if slices.Contains(os.Args, "-test.short=true") { // rapid then runs a fifth of them, and the tests count on having them all
		checks = "2500"
	}
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": checks, "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			log.Fatal(err)
		}
	}
	m.Run()
}

// always checks a property of random cases, and that their plans had swaps, moves and refusals of every verdict.
func always(t *testing.T, property func(t *rapid.T) engine.Plan) {
	t.Helper()
	seen := map[engine.Reason]bool{}
	rapid.Check(t, func(t *rapid.T) {
		for _, p := range property(t).Orders {
			seen[p.Reason] = true
		}
	})
	for _, reason := range []engine.Reason{engine.ReasonAllowed, engine.ReasonMoved, engine.ReasonNeedsConsent, engine.ReasonNoStock} {
		require.Contains(t, seen, reason)
	}
}

func TestRandomKitchensReachEveryReason(t *testing.T) {
	seen := map[engine.Reason]int{}
	plans := rapid.Custom(func(t *rapid.T) engine.Plan { return randomCase(t).plan(t) })
	for seed := range 500 {
		for _, p := range plans.Example(seed).Orders {
			seen[p.Reason]++
		}
	}
	t.Log(seen)
	require.Len(t, seen, 16)
}

func TestExactlyTheThreatenedOrdersAreInThePlan(t *testing.T) {
	always(t, func(t *rapid.T) engine.Plan {
		k := randomKitchen(t)
		k.randomFacts(t)
		var touched []engine.Name
		for _, f := range k.facts { // every random fact is bad news
			d := find(k.Deliveries, func(d engine.DeliveryLine) bool { return d.Delivery == f.Delivery })
			touched = append(touched, cmp.Or(d, &engine.DeliveryLine{Ingredient: f.Ingredient}).Ingredient)
		}
		before := unserved(k.claims())
		plan := k.plan(t)
		claims := k.claims()
		after := unserved(claims)

		for _, w := range k.allWork() {
			want := slices.ContainsFunc(everyHour, func(h time.Time) bool { return w.occupies(w.machine, h) && k.isOut(w.machine, h) })
			for _, c := range claims {
				want = want || c.lineKey == w.lineKey && w.Task.State != engine.Started && slices.ContainsFunc(c.machines, func(m engine.MachineName) bool {
					return m != w.machine && m != w.tree.recipe.Machine && k.isOut(m, c.at)
				})
			}
			for c := range after {
				isTouched := slices.ContainsFunc(touched, func(name engine.Name) bool { return w.tree.has(name) && k.treeOf(name, 1).has(c.name) })
				want = want || c.lineKey == w.lineKey && (isTouched || !before[c])
			}
			p := find(plan.Orders, func(p engine.Proposal) bool { return p.Order == w.order })
			got := p != nil && slices.ContainsFunc(p.Evidence, func(e engine.Threat) bool { return e.Line == w.line })
			require.Equal(t, want, got, "line %v in %q", w.lineKey, show(plan))
		}
		return plan
	})
}

func fixesOf(plan engine.Plan) map[lineKey]engine.Fix {
	fixes := map[lineKey]engine.Fix{}
	for _, p := range plan.Orders {
		for _, f := range p.Fixes {
			fixes[lineKey{p.Order, f.Line}] = f
		}
	}
	return fixes
}

// carryOut reserves a plan's fixes, then applies some, then the rest, and looks after each step.
func (k *kitchen) carryOut(t *rapid.T, plan engine.Plan, look func(step string)) {
	k.reserve(plan.Orders...)
	look("reserved")
	k.amendSome(t, plan)
	look("partly applied")
	for _, p := range plan.Orders {
		k.amend(p.Order)
	}
	look("applied")
}

func TestNoMoreIsPromisedThanExistsAtAnyTime(t *testing.T) {
	always(t, func(t *rapid.T) engine.Plan {
		k := randomCase(t)
		plan := k.plan(t)
		fixes, wasShort := fixesOf(plan), unserved(k.claims())
		k.carryOut(t, plan, func(step string) {
			promised := slices.DeleteFunc(k.claims(), func(c claim) bool {
				fix, isFixed := fixes[c.lineKey]
				isPromise := isFixed && (c.reserved || find(k.order(c.order).Lines, func(l engine.Line) bool { return l.ID == c.line }).Recipe == fix.Recipe)
				return wasShort[c.claimKey] && !isPromise
			})
			for _, name := range someIngredients {
				require.True(t, k.enough(name, promised), "%s once %q is %s", name, show(plan), step)
			}
		})
		return plan
	})
}

func TestNoUntouchedOrderIsStarved(t *testing.T) {
	always(t, func(t *rapid.T) engine.Plan {
		k := randomCase(t)
		plan := k.plan(t)
		fixes, wasShort := fixesOf(plan), unserved(k.claims())
		k.carryOut(t, plan, func(step string) {
			// Stock that a fix gives up can complete a claim that was short, and the priority order
			// then puts that claim ahead of smaller, later ones. No fix has taken anything.
			passedOn := map[engine.Name]bool{}
			for _, c := range k.claims() {
				_, isFixed := fixes[c.lineKey]
				isUntouched := !slices.ContainsFunc(plan.Orders, func(p engine.Proposal) bool { return p.Order == c.order })
				passedOn[c.name] = passedOn[c.name] || c.served && wasShort[c.claimKey] && !isFixed
				require.False(t, isUntouched && !c.served && !wasShort[c.claimKey] && !passedOn[c.name], "%v once %q is %s", c, show(plan), step)
			}
		})
		return plan
	})
}

func TestNoFixOverfillsAMachineOrUsesOneThatIsOut(t *testing.T) {
	always(t, func(t *rapid.T) engine.Plan {
		k := randomCase(t)
		plan := k.plan(t)
		fixes, before := fixesOf(plan), k.allWork()
		k.reserve(plan.Orders...)
		for _, o := range k.Orders {
			k.amend(o.ID)
		}
		after := k.allWork()
		for i, w := range after {
			capacity := max(1, find(k.Machines, func(m engine.Machine) bool { return m.Name == w.machine }).Capacity)
			for _, h := range everyHour {
				if _, isFixed := fixes[w.lineKey]; !isFixed || !w.occupies(w.machine, h) {
					continue
				}
				require.False(t, k.isOut(w.machine, h), "%v in %q", w.lineKey, show(plan))
				if !before[i].occupies(w.machine, h) {
					atOnce := slices.DeleteFunc(slices.Clone(after), func(other work) bool { return !other.occupies(w.machine, h) })
					require.LessOrEqual(t, len(atOnce), capacity, "%v in %q", w.lineKey, show(plan))
				}
			}
		}
		return plan
	})
}

func TestNoSwapIsOfferedAgainstTheRecordNorMadeWithoutPermissionOnIt(t *testing.T) {
	always(t, func(t *rapid.T) engine.Plan {
		k := randomCase(t)
		plan := k.plan(t)
		fixes := fixesOf(plan)
		for _, w := range k.allWork() {
			fix := fixes[w.lineKey]
			if fix.Recipe == "" {
				continue
			}
			said := func(p engine.Preference) bool {
				all, forOrder := find(k.Customers, func(c engine.Customer) bool { return c.Name == string(w.order) }).Preferences, p
				forOrder.Order = w.order
				return slices.Contains(all, p) || slices.Contains(all, forOrder)
			}
			swap := find(k.Swaps, func(s engine.Swap) bool { return s.InsteadOf == fix.InsteadOf && s.Use == fix.Use })
			require.NotNil(t, swap, "the swap is authored")
			made := k.treeOf(fix.Recipe, 1)
			isNew := func(name engine.Name) bool { return made.has(name) && !w.tree.has(name) }
			brought := k.allergensOf(isNew)

			require.False(t, said(never) || w.Task.State == engine.Started || k.order(w.order).Notes != "")
			require.False(t, said(exclude("milk")) && len(brought) > 0)
			for _, name := range slices.Concat(someIngredients, someComponents) {
				require.False(t, said(exclude(name)) && isNew(name))
			}
			if find(plan.Orders, func(p engine.Proposal) bool { return p.Order == w.order }).Verdict == engine.Auto {
				require.True(t, said(allow(fix.InsteadOf, fix.Use)) || !swap.Visible && said(askIfVisible) && !said(ask))
				require.NotContains(t, brought, engine.Allergen("?"))
				require.Subset(t, k.allergensOf(w.tree.has), brought)
			}
		}
		return plan
	})
}

func asJSON(t *rapid.T, values ...any) string {
	data, err := json.Marshal(values)
	require.NoError(t, err)
	return string(data)
}

func shuffle[T any](t *rapid.T, rows *[]T) { *rows = rapid.Permutation(*rows).Draw(t, "") }

func TestThePlanIsTheSameWhateverTheOrderOfRows(t *testing.T) {
	always(t, func(t *rapid.T) engine.Plan {
		k := randomCase(t)
		inOrder := *k
		plan := inOrder.plan(t)
		shuffle(t, &k.Ingredients)
		shuffle(t, &k.Machines)
		shuffle(t, &k.Recipes)
		shuffle(t, &k.Deliveries)
		shuffle(t, &k.Customers)
		shuffle(t, &k.Orders)
		for i := range k.Recipes {
			shuffle(t, &k.Recipes[i].Lines)
		}
		for i := range k.Orders {
			shuffle(t, &k.Orders[i].Lines)
			shuffle(t, &k.Customers[i].Preferences)
		}
		want, got := asJSON(t, plan), asJSON(t, k.plan(t))
		require.Equal(t, want, got)
		return plan
	})
}

func TestAFixThatWasJustReservedPassesTheTenChecks(t *testing.T) {
	always(t, func(t *rapid.T) engine.Plan {
		k := randomCase(t)
		plan := k.plan(t)
		k.reserve(plan.Orders...)
		for _, p := range plan.Orders {
			list, err := k.Check(authorized(plan.ID, p))
			require.NoError(t, err)
			require.Equal(t, p.Verdict != engine.Owner, list.Outcome == engine.Proceed, "%s of %q: %+v", p.Order, show(plan), list)
		}
		return plan
	})
}

func TestTheInputIsNeverModified(t *testing.T) {
	always(t, func(t *rapid.T) engine.Plan {
		unchangedBy := func(k *kitchen, call func(), more ...any) {
			snapshot := func() string {
				all := append([]any{k.Kitchen, k.facts, k.request}, more...)
				for _, w := range k.allWork() { // a line's JSON leaves these out
					all = append(all, w.Task, w.Reserved)
				}
				return asJSON(t, all...)
			}
			was := snapshot()
			call()
			require.Equal(t, was, snapshot())
		}
		k := randomCase(t)
		unchangedBy(k, func() { _, _, _ = k.Apply(k.facts, now) })
		plan := k.plan(t)
		k.reserve(plan.Orders...)
		unchangedBy(k, func() {
			k.plan(t)
			for _, p := range plan.Orders {
				_, _ = k.Check(authorized(plan.ID, p))
				engine.TermsOf(*k.order(p.Order), k.Directory().Find(k.order(p.Order).Customer), p.Fixes)
			}
		}, plan)
		return plan
	})
}
