package app

import (
	"strings"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/app/keys"
	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/people/staff"
)

// Routes returns every route that the gateway serves.
func Routes(a *App) []*echo.Route { return a.handler.(*echo.Echo).Routes() }

// Steps returns what the activities ask about a case.
func Steps(a *App) cases.Steps { return a.cases.Steps }

// Pass returns the token that the assistant would be given for a signed-in person on a case's page.
func Pass(t *testing.T, a *App, cookie, id string) string {
	t.Helper()
	key := a.config.Key.For(keys.Tickets)
	_, token, _ := strings.Cut(cookie, "=")
	roster := staff.NewAccounts(a.store, key, staff.Agent{})
	person, _, err := roster.Person(t.Context(), staff.Session{Token: token}, false)
	require.NoError(t, err)
	pass, err := roster.Pass(person, engine.CaseID(id))
	require.NoError(t, err)
	return pass
}
