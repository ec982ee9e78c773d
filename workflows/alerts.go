package workflows

import (
	"go.temporal.io/sdk/workflow"

	"github.com/promisepatch/promisepatch/internal/step"
)

// runAlerts tells the owners that a case needs them. It runs beside the case, which a slow mail server must not hold up.
func runAlerts(ctx workflow.Context, id step.CaseID) (err error) {
	for doorbell := workflow.GetSignalChannel(ctx, step.Doorbell); err == nil && doorbell.ReceiveAsync(nil); {
		_, err = do(ctx, step.AlertOwners, id, "Tell the owners")
	}
	return err
}
