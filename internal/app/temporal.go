package app

import (
	"context"
	"fmt"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/operatorservice/v1"
	"go.temporal.io/sdk/client"
	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/internal/step"
)

func (a *App) dialTemporal(ctx context.Context) error {
	installation, err := a.store.Installation(ctx)
	if err != nil {
		return err
	}
	a.taskQueue = "promisepatch-" + installation
	a.temporal, err = client.DialContext(ctx, client.Options{HostPort: a.config.TemporalAddress, Logger: sdkLog{a.config.Log.Sugar()}})
	if err != nil {
		return fmt.Errorf("connecting to Temporal: %w", err)
	}
	a.closers = append(a.closers, a.temporal.Close)
	if err := a.ensureSearchAttributes(ctx); err != nil {
		return fmt.Errorf("adding the search attributes %s and %s to Temporal's default namespace: %w", step.CaseIDAttribute, step.CaseStateAttribute, err)
	}
	return nil
}

// ensureSearchAttributes is for an outside Temporal, on which no case could run without them.
func (a *App) ensureSearchAttributes(ctx context.Context) error {
	operator := a.temporal.OperatorService()
	present, err := operator.ListSearchAttributes(ctx, &operatorservice.ListSearchAttributesRequest{Namespace: client.DefaultNamespace})
	if err != nil {
		return err
	}
	missing := map[string]enums.IndexedValueType{}
	for _, name := range []string{step.CaseIDAttribute, step.CaseStateAttribute} {
		if _, ok := present.GetCustomAttributes()[name]; !ok {
			missing[name] = enums.INDEXED_VALUE_TYPE_KEYWORD
		}
	}
	if len(missing) > 0 {
		_, err = operator.AddSearchAttributes(ctx, &operatorservice.AddSearchAttributesRequest{Namespace: client.DefaultNamespace, SearchAttributes: missing})
	}
	return err
}

// sdkLog passes on the SDK's log one level down: what it calls an error is an activity that will be retried.
type sdkLog struct{ *zap.SugaredLogger }

func (l sdkLog) Debug(string, ...any)             {}
func (l sdkLog) Info(msg string, keyvals ...any)  { l.Debugw(msg, keyvals...) }
func (l sdkLog) Warn(msg string, keyvals ...any)  { l.Infow(msg, keyvals...) }
func (l sdkLog) Error(msg string, keyvals ...any) { l.Warnw(msg, keyvals...) }
