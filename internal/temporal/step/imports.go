package step

// ImportWorkflow is the name of the workflow that reads an upload, or switches it on.
const ImportWorkflow = "Import"

// An ImportID identifies one upload of a kitchen's files.
type ImportID string

// WorkflowID returns the id of the workflow that works on the import.
func (id ImportID) WorkflowID() string { return "import-" + string(id) }

// AdvanceImport takes an import one step on, if it is not waiting for the owner.
const AdvanceImport Activity[ImportID, ImportState] = "AdvanceImport"

// An ImportState is how far an import has got.
type ImportState string

// The states of an import.
const (
	ImportReading   ImportState = "reading"
	ImportRefused   ImportState = "refused" // its files have problems
	ImportPreviewed ImportState = "previewed"
	ImportSwitching ImportState = "switching"
	ImportWriting   ImportState = "writing" // all but its orders is switched on, so it can only go forward
	ImportDone      ImportState = "done"
	ImportDiscarded ImportState = "discarded"
)

// IsBusy reports whether a worker has something to do for the import.
func (s ImportState) IsBusy() bool {
	return s == ImportReading || s == ImportSwitching || s == ImportWriting
}
