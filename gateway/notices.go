package gateway

import (
	"io"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// orderChanged handles the order system's webhook. It uses nothing from the notice but the order's id, and reads
// that order again.
func (g gateway) orderChanged(c echo.Context) error {
	if g.Notices == nil {
		return problem.New(problem.Forbidden, "no_webhook_secret", "No webhook secret is set, so notices cannot be checked.")
	}
	body, err := io.ReadAll(c.Request().Body)
	if err != nil {
		return err
	}
	order, err := g.Notices.Verify(c.Request().Context(), c.Request().Header, body)
	if err != nil {
		return err
	}
	if order == "" {
		return c.NoContent(http.StatusOK) // WooCommerce takes no other answer to the ping of a new webhook
	}
	if g.OrderEntry.Mirror.Hear(c.Request().Context(), order) != nil {
		return problem.New(problem.Unavailable, "order_unread", "The order could not be read just now. Send the notice again.")
	}
	return c.NoContent(http.StatusNoContent)
}
