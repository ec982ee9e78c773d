package temporal

import (
	"errors"
	"slices"
	"time"

	"go.temporal.io/server/common/log"
	"go.temporal.io/server/service/history/shard"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// newLogger passes on Temporal's errors, until mute is called. Its lesser
// lines run to hundreds in a healthy start.
func newLogger(to *zap.Logger) (_ log.Logger, mute func()) {
	if to == nil {
		to = zap.NewNop()
	}
	floor := zap.NewAtomicLevelAt(zap.ErrorLevel)
	to = to.Named("temporal").WithOptions(zap.WrapCore(func(core zapcore.Core) zapcore.Core {
		// While the database is away, each of its loops fails many times a second.
		return quietCore{zapcore.NewSamplerWithOptions(core, time.Minute, 1, 0), floor}
	}))
	return log.NewZapLogger(to), func() { floor.SetLevel(zap.DPanicLevel) }
}

// quietCore drops false alarms, and entries below a floor. Unlike
// zap.IncreaseLevel, it accepts a core that is quieter still.
type quietCore struct {
	zapcore.Core
	floor zap.AtomicLevel
}

func (c quietCore) Enabled(level zapcore.Level) bool {
	return c.floor.Enabled(level) && c.Core.Enabled(level)
}

func (c quietCore) With(fields []zap.Field) zapcore.Core {
	return quietCore{c.Core.With(fields), c.floor}
}

func (c quietCore) Check(entry zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	if !c.Enabled(entry.Level) {
		return checked
	}
	return checked.AddCore(entry, c)
}

// Write asks the sampler only now, or a false alarm would silence a true one of the same words.
func (c quietCore) Write(entry zapcore.Entry, fields []zap.Field) error {
	if entry.Level > zap.ErrorLevel || !slices.ContainsFunc(fields, isFalseAlarm) {
		c.Core.Check(entry, nil).Write(fields...)
	}
	return nil
}

// isFalseAlarm knows work that came just before its shard was acquired, and will be tried again.
// Temporal starts a shard's queues first, so any start may have some. A shard that cannot
// be acquired is logged apart, with the cause.
func isFalseAlarm(field zap.Field) bool {
	err, _ := field.Interface.(error)
	return errors.Is(err, shard.ErrShardStatusUnknown)
}
