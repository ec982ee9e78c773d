package backend

import (
	"github.com/labstack/echo/v4"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases/receipt"
	"github.com/promisepatch/promisepatch/internal/cases/view"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store/pgtext"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// Receipts returns the receipts of the case that a request is about, or of the one order that it asks for.
func (s *Services) Receipts(c echo.Context, by staff.Actor, w view.Window) (receipt.File, error) {
	only := c.QueryParam("order")
	if !pgtext.Valid(only) {
		return receipt.File{}, problem.New(problem.Malformed, "unreadable_text", "The order has characters in it that no order has.")
	}
	return s.Views.Receipts(c.Request().Context(), by, engine.CaseID(c.Param("case")), engine.OrderID(only), w)
}
