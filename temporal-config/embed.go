// Package temporalconfig holds the settings that PromisePatch needs of any Temporal server.
package temporalconfig

import _ "embed"

// DynamicConfig is a file in Temporal's dynamic config format.
//
//go:embed dynamic-config.yaml
var DynamicConfig string

// SearchAttributes is a YAML map from the name of a search attribute to its type.
//
//go:embed search-attributes.yaml
var SearchAttributes string
