package workflows

import (
	"go.temporal.io/sdk/workflow"

	"github.com/promisepatch/promisepatch/internal/temporal/step"
)

// runAlerts tells the owners that a case needs them. It runs beside the case, which a slow mail server must not hold up.
func runAlerts(ctx workflow.Context, id step.CaseID) error {
	for doorbell := workflow.GetSignalChannel(ctx, step.Doorbell); doorbell.ReceiveAsync(nil); {
		pause, err := execute(ctx, step.AlertOwners, id, "Tell the owners")
		if err != nil {
			return err
		}
		if pause == 0 {
			continue
		}
		if err := sleep(ctx, pause, "Let new needs gather"); err != nil {
			return err
		}
		for doorbell.Len() > 1 { // one message tells of them all
			doorbell.ReceiveAsync(nil)
		}
	}
	return nil
}
