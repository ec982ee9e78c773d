package workflows

import (
	"go.temporal.io/sdk/workflow"

	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

// runImport works on an import until it is done or waits for the owner. Her answer starts it again.
func runImport(ctx workflow.Context, id step.ImportID) (state step.ImportState, err error) {
	doorbell := workflow.GetSignalChannel(ctx, step.Doorbell)
	for err == nil && (doorbell.ReceiveAsync(nil) || state.IsBusy()) {
		state, err = execute(ctx, step.AdvanceImport, id, "Take the import one step on")
	}
	return state, err
}
