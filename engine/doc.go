// Package engine decides which orders a kitchen's bad news breaks, and what may be done about each.
//
// It is pure: a kitchen, some facts and a time go in, and a plan or a checklist comes out. It reads
// no clock, disk or network, so the same input always gives the same answer.
//
// A case passes through three calls:
//
//	after, impact, err := kitchen.Apply(facts, now)  // what is true now
//	plan, err := after.Plan(engine.Request{Impact: impact, Now: now})
//	checklist, err := fresh.Check(attempt)           // just before an order is changed
//
// A plan is only a proposal. It grants nothing: the checklist is what authorizes a write.
package engine
