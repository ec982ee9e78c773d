package build

import (
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheCommitIsTheBestThatGoRecorded(t *testing.T) {
	t.Parallel()
	stamped := func(modified string) []debug.BuildSetting {
		return []debug.BuildSetting{{Key: "vcs.revision", Value: "163ab31"}, {Key: "vcs.modified", Value: modified}}
	}
	for want, info := range map[string]debug.BuildInfo{
		"163ab31":          {Settings: stamped("false"), Main: debug.Module{Version: "v1.2.3"}},
		"163ab31+modified": {Settings: stamped("true")},
		"v1.2.3":           {Main: debug.Module{Version: "v1.2.3"}},
		Unknown:            {Main: debug.Module{Version: "(devel)"}},
	} {
		assert.Equal(t, want, commitOf(&info))
	}
}
