package engine

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// Retime returns the fixes that move an order's troubled lines, or all its lines if none is, so that
// the first begins at start. It takes nothing from another order; the error says what is in the way.
func (k Kitchen) Retime(id OrderID, start, now time.Time) ([]Fix, error) {
	alloc, err := newAllocation(k, now)
	if err != nil {
		return nil, err
	}
	jobs := alloc.jobsOf(id)[id]
	if troubled := alloc.troubled(jobs); len(troubled) > 0 {
		jobs = troubled
	} else {
		jobs = slices.DeleteFunc(jobs, func(j *job) bool { return j.task.State == Started })
	}
	if len(jobs) == 0 {
		return nil, errors.New("it has no work that has yet to start")
	}
	return alloc.retimeJobs(jobs, start)
}

func (alloc *allocation) troubled(jobs []*job) []*job {
	return slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool {
		_, isTrouble := alloc.unwaivedThreat(j)
		return !isTrouble
	})
}

// earliestRetiming tries each moment at which something can get better: a delivery, the end of an
// outage, and the end of other work on a machine.
func (alloc *allocation) earliestRetiming(jobs []*job) []Fix {
	const maxTries = 200
	jobs = alloc.troubled(jobs)
	if len(jobs) == 0 {
		return nil
	}
	var moments []time.Time
	ready := alloc.now // no earlier than this can the stock be there
	for _, j := range jobs {
		for _, s := range j.own.short {
			shelf := alloc.inventory.shelf(s.good)
			i := slices.IndexFunc(shelf.dues, func(due time.Time) bool { return shelf.available(s.quantity, due).Equal(s.quantity) })
			if i < 0 {
				return nil
			}
			moments, ready = append(moments, shelf.dues[i:]...), later(ready, shelf.dues[i])
		}
		for _, s := range alloc.machineSchedule.booked[j.task.Machine] {
			moments = append(moments, s.to)
		}
	}
	for _, outage := range alloc.Outages {
		moments = append(moments, outage.Until)
	}
	moments = slices.DeleteFunc(moments, func(t time.Time) bool { return t.Before(ready) })
	for i, t := range moments { // people choose whole minutes
		moments[i] = t.Add(time.Minute - 1).Truncate(time.Minute)
	}
	slices.SortFunc(moments, time.Time.Compare)
	moments = slices.CompactFunc(moments, time.Time.Equal)
	for _, start := range moments[:min(len(moments), maxTries)] {
		if fixes, err := alloc.retimeJobs(jobs, start); err == nil {
			return fixes
		}
	}
	return nil
}

// retimeJobs returns the fixes that move some jobs so that the first begins at start. It keeps them as far apart
// as they are, and leaves the allocation as it found it.
func (alloc *allocation) retimeJobs(jobs []*job, start time.Time) (fixes []Fix, err error) {
	var first time.Time
	for _, j := range jobs {
		if j.task.State == Started {
			return nil, fmt.Errorf("work on %s has started", j.line.Item)
		}
		first = earlier(first, j.task.Start)
		defer alloc.unallocate(j)()
	}
	for _, j := range jobs {
		task := schedule(j.recipe, j.order.Due, Task{Start: start, Machine: j.task.Machine})
		if !j.task.Start.IsZero() {
			task.Start = start.Add(j.task.Start.Sub(first))
			task.End = task.Start.Add(j.task.length())
		}
		fix := Fix{Line: j.line.ID, Item: j.line.Item, Retiming: Retiming{Start: task.Start, End: task.End}}
		if j.needsKnown {
			needs, lack := alloc.inventory.extraNeeds(batch{j.recipe, j.quantity}, task.Start, &claims{})
			if lack != nil && alloc.inventory.shelf(lack.good).level == Counted {
				return nil, fmt.Errorf("it needs %s of %s, and only %s would be spare then", lack.quantity.In(lack.good.unit), lack.good.name, lack.available.In(lack.good.unit))
			}
			defer alloc.inventory.release(alloc.inventory.serve(needs, task.Start))
		}
		fix.Machine, err = alloc.freeMachine(task)
		if err != nil {
			return nil, err
		}
		slots := []slot{task.With(fix).slot(alloc.now)}
		alloc.machineSchedule.book(slots, 1)
		defer alloc.machineSchedule.book(slots, -1)
		fixes = append(fixes, fix)
	}
	return fixes, nil
}

// unallocate releases a job's claims and its machine time, and returns a function that takes them again.
func (alloc *allocation) unallocate(j *job) (undo func()) {
	var slots []slot
	if !j.task.Start.IsZero() {
		slots = []slot{j.task.slot(alloc.now)}
	}
	alloc.inventory.release(j.own)
	alloc.machineSchedule.book(slots, -1)
	return func() {
		for _, held := range j.own.parts {
			alloc.inventory.shelf(held.good).take(j.own.served(held.good), j.own.at)
		}
		alloc.machineSchedule.book(slots, 1)
	}
}

// freeMachine returns nothing if a task's own machine is free for it, and otherwise the first alternative that is.
func (alloc *allocation) freeMachine(task Task) (MachineName, error) {
	machines := []MachineName{""}
	if own := alloc.book.machines[task.Machine]; own != nil {
		machines = append(machines, own.Alternatives...)
	}
	for _, machine := range machines {
		if alloc.machineSchedule.areFree([]slot{task.With(Fix{Move: Move{Machine: machine}}).slot(alloc.now)}) {
			return machine, nil
		}
	}
	return "", fmt.Errorf("the %s is not free then", task.Machine)
}
