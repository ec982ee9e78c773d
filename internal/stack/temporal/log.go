package temporal

import (
	"time"

	"go.temporal.io/server/common/log"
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

// quietCore drops entries below a floor. Unlike zap.IncreaseLevel, it accepts
// a core that is quieter still.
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
	if !c.floor.Enabled(entry.Level) {
		return checked
	}
	return c.Core.Check(entry, checked)
}
