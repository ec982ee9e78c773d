// Package step is the language that the case workflow, its activities and the relay share.
//
// All of it is written to Temporal's history, so it holds ids, codes and times only, and running
// cases depend on its names and its JSON.
package step

import (
	"strconv"
	"time"

	"github.com/promisepatch/promisepatch/engine"
)

type (
	// A CaseID identifies a case.
	CaseID = engine.CaseID
	// An AttemptID identifies one try at one order's fix, under one confirmed plan.
	AttemptID string
)

// The names of the workflows, and of their one signal.
const (
	CaseWorkflow  = "Case"
	BatchWorkflow = "CaseBatch"
	AlertWorkflow = "CaseAlerts"
	Doorbell      = "doorbell"
)

// The search attributes by which operators find a case. Both are keywords.
const (
	CaseIDAttribute    = "CaseId"
	CaseStateAttribute = "CaseState"
)

// A Ring is the doorbell's payload. It only says where to look, so a forged one changes nothing.
type Ring struct {
	Attempt AttemptID `json:"attempt,omitempty"` // empty for the case itself
}

// HeartbeatTimeout is how long an activity that died with its worker goes unnoticed.
const HeartbeatTimeout = 10 * time.Second

// BatchSize is the most orders that one workflow carries out from one plan.
const BatchSize = 200

// BulkQueue returns the task queue on which the orders of large plans wait for their first step, so that
// they delay neither a small case nor an order that is under way.
func BulkQueue(taskQueue string) string { return taskQueue + "-bulk" }

// A Batch is the orders that one workflow carries out. Number 0 is the case's own.
type Batch struct {
	Case   CaseID `json:"case"`
	Number int    `json:"number"`
}

// WorkflowID returns the id of the workflow that carries out the batch.
func (b Batch) WorkflowID() string {
	if b.Number == 0 {
		return "case-" + string(b.Case)
	}
	return "case-" + string(b.Case) + "-batch-" + strconv.Itoa(b.Number)
}

// AlertWorkflowID returns the id of the workflow that tells the owners of a case.
func AlertWorkflowID(id CaseID) string { return Batch{Case: id}.WorkflowID() + "-alerts" }

// An Activity is the name of an activity, typed with what it takes and what it returns.
type Activity[In, Out any] string

// The activities of a case. Each reads the state afresh, does nothing if its moment has passed, and
// says where things now stand; so any of them may run twice.
const (
	ReviewCase  Activity[CaseID, Standing]      = "ReviewCase"
	ReadReport  Activity[CaseID, Standing]      = "ReadReport"
	MakePlan    Activity[CaseID, Standing]      = "MakePlan"
	LapsePlan   Activity[CaseID, Standing]      = "LapsePlan"
	ReviewBatch Activity[Batch, []Progress]     = "ReviewBatch"
	AlertOwners Activity[CaseID, time.Duration] = "AlertOwners" // and say how long further needs are to gather

	AskCustomer    Activity[AttemptID, Progress] = "AskCustomer"
	HearAnswer     Activity[AttemptID, Progress] = "HearAnswer"
	PromptCustomer Activity[AttemptID, Progress] = "PromptCustomer"
	RemindCustomer Activity[AttemptID, Progress] = "RemindCustomer"
	Revalidate     Activity[AttemptID, Progress] = "Revalidate"
	AmendOrder     Activity[AttemptID, Progress] = "AmendOrder"
	NotifyCustomer Activity[AttemptID, Progress] = "NotifyCustomer"
)

// A CaseState is a case's state as its users see it.
type CaseState string

// The states of a case.
const (
	Reading    CaseState = "reading"
	Clarifying CaseState = "clarifying"
	Planned    CaseState = "planned"
	Running    CaseState = "running"
	Settled    CaseState = "settled"
	Withdrawn  CaseState = "withdrawn"
)

// Standing is where a case stands.
type Standing struct {
	State     CaseState  `json:"state"`
	Summary   string     `json:"summary,omitempty"`   // counts of its orders, for operators
	Unread    bool       `json:"unread,omitempty"`    // there is a report, or an answer, to read
	ToPlan    bool       `json:"to_plan,omitempty"`   // there are orders to plan, or a changed kitchen to look at
	ConfirmBy time.Time  `json:"confirm_by,omitzero"` // set while a plan is on offer
	LookAt    time.Time  `json:"look_at,omitzero"`    // when to look, if the kitchen has changed
	Attempts  []Progress `json:"attempts,omitempty"`  // the unfinished ones of batch 0
	Batches   []int      `json:"batches,omitempty"`   // the other batches that have any
	AtRest    bool       `json:"at_rest,omitempty"`   // every unfinished attempt is waiting for its customer
	Closed    bool       `json:"closed,omitempty"`    // nobody has anything left to do or decide
}

// A Need is what an attempt is waiting for.
type Need string

// What an attempt may need.
const (
	Question Need = "question"
	Answer   Need = "answer"
	Prompt   Need = "prompt" // for a literal YES or NO
	Reminder Need = "reminder"
	Checks   Need = "checks"
	Write    Need = "write"
	Notice   Need = "notice" // that the question no longer applies, or of an automatic swap
	Nothing  Need = "nothing"
)

// Progress is where an attempt stands.
type Progress struct {
	Attempt    AttemptID      `json:"attempt"`
	Order      engine.OrderID `json:"order"`
	Needs      Need           `json:"needs"`
	Deadline   time.Time      `json:"deadline,omitzero"`    // for the answer, or for the reminder of it
	QuietUntil time.Time      `json:"quiet_until,omitzero"` // the message that it needs is not to go before this
	Result     string         `json:"result,omitempty"`     // "recovered", or why not
}
