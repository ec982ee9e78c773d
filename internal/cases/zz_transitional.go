package cases

import (
	"github.com/promisepatch/promisepatch/internal/cases/view"
)

// Window is to be deleted.
type Window = view.Window
