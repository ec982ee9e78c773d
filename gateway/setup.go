package gateway

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/promisepatch/promisepatch/internal/staff"
)

type setupPage struct {
	Shortest int
	Problem  string
}

func (g gateway) setupPage(c echo.Context) error {
	if err := g.Roster.CheckSetup(c.Request().Context(), c.Param("token")); err != nil {
		return err
	}
	return render(c, http.StatusOK, "setup.html", setupPage{Shortest: staff.ShortestPassword})
}

func (g gateway) setUp(c echo.Context) error {
	password := c.Request().PostFormValue("password")
	if err := staff.CheckPassword(password); err != nil {
		return render(c, http.StatusUnprocessableEntity, "setup.html", setupPage{staff.ShortestPassword, err.Error()})
	}
	if password != c.Request().PostFormValue("again") {
		return render(c, http.StatusUnprocessableEntity, "setup.html", setupPage{staff.ShortestPassword, "The two passwords differ."})
	}
	if err := g.Roster.SetUp(c.Request().Context(), c.Param("token"), password); err != nil {
		return err
	}
	return render(c, http.StatusOK, "note.html", note{"Your password is set", `Sign in with it as the user "` + staff.Owner + `".`})
}
