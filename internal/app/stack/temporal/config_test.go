package temporal

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/server/common/dynamicconfig"
	"go.temporal.io/server/common/log"
)

func TestNamespacesAreRefreshedQuicklyOnlyDuringTheStart(t *testing.T) {
	dynamic, err := loadDynamicConfig()
	require.NoError(t, err)
	settings := dynamicconfig.NewCollection(dynamic, log.NewNoopLogger())
	refresh := dynamicconfig.NamespaceCacheRefreshInterval.Get(settings)
	assert.Less(t, refresh(), time.Second)

	dynamic.hasStarted.Store(true)
	assert.Greater(t, refresh(), time.Second)
	assert.False(t, dynamicconfig.EnableServerVersionCheck.Get(settings)(), "the rest of the file still holds")
}
