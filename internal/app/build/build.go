// Package build says which source a binary was made from.
package build

import (
	"runtime/debug"
	"sync"
)

// Unknown is the commit of a binary that Go did not stamp, as with `go run` and `go test`.
const Unknown = "unknown"

// Commit returns the commit, with "+modified" if the tree differed from it. A binary from
// `go install MODULE@VERSION` has its module's version instead.
var Commit = sync.OnceValue(func() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return Unknown
	}
	return commitOf(info)
})

func commitOf(info *debug.BuildInfo) string {
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	switch commit, version := settings["vcs.revision"], info.Main.Version; {
	case commit != "" && settings["vcs.modified"] == "true":
		return commit + "+modified"
	case commit != "":
		return commit
	case version != "" && version != "(devel)":
		return version
	}
	return Unknown
}
