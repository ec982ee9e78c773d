package temporal

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/server/common/log"
	"go.temporal.io/server/common/log/tag"
	"go.temporal.io/server/service/history/shard"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
)

func TestWorkThatOutranItsShardIsNoErrorAndHidesNone(t *testing.T) {
	core, logs := observer.New(zap.DebugLevel)
	logger, _ := newLogger(zap.New(core))
	reader := log.With(logger, tag.ShardID(1))

	reader.Error("no tasks", tag.Error(shard.ErrShardStatusUnknown))
	reader.Error("no progress", tag.Error(fmt.Errorf("update: %w", shard.ErrShardStatusUnknown)))
	require.Empty(t, logs.All())

	reader.Error("no tasks", tag.Error(errors.New("connection refused")))
	require.Equal(t, 1, logs.Len())
	assert.Equal(t, "connection refused", logs.All()[0].ContextMap()["error"])
	assert.EqualValues(t, 1, logs.All()[0].ContextMap()["shard-id"])
}

func TestOnlyErrorsAreLoggedOnceEachUntilMuted(t *testing.T) {
	core, logs := observer.New(zap.DebugLevel)
	logger, mute := newLogger(zap.New(core))

	logger.Warn("slow")
	logger.Error("away")
	logger.Error("away")
	mute()
	logger.Error("stopping")

	require.Equal(t, 1, logs.Len())
	assert.Equal(t, "away", logs.All()[0].Message)
}
