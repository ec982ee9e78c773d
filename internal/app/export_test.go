package app

import "github.com/labstack/echo/v4"

// Routes returns every route that the gateway serves.
func Routes(a *App) []*echo.Route { return a.handler.(*echo.Echo).Routes() }
