package db

import (
	auditpkg "github.com/promisepatch/promisepatch/internal/cases/audit"
	"github.com/promisepatch/promisepatch/internal/cases/state"
)

// To be deleted.
const (
	AttemptOpen    = state.AttemptOpen
	EventExported  = auditpkg.Exported
	EventOverruled = auditpkg.Overruled
)
