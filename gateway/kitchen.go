package gateway

import (
	"errors"
	"io"
	"net/http"

	"github.com/labstack/echo/v4"
	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/orders"
	"github.com/promisepatch/promisepatch/internal/problem"
	"github.com/promisepatch/promisepatch/internal/problem/httpproblem"
)

func (g gateway) moveStock(c echo.Context, by cases.Caller) error {
	movement, err := httpproblem.Decode[cases.Movement](c)
	if err != nil {
		return err
	}
	stock, err := g.Desk.Move(c.Request().Context(), by, movement)
	if err != nil {
		return err
	}
	return answer(c, http.StatusOK, stock)
}

func (g gateway) showOrder(c echo.Context, _ cases.Caller) error {
	order, err := g.Desk.Order(c.Request().Context(), engine.OrderID(c.Param("order")))
	if err != nil {
		return err
	}
	return answer(c, http.StatusOK, order)
}

func (g gateway) work(c echo.Context, by cases.Caller) error {
	body, err := httpproblem.Decode[struct {
		State engine.TaskState `json:"state"`
	}](c)
	if err != nil {
		return err
	}
	if err := g.Desk.Work(c.Request().Context(), by.Actor, engine.OrderID(c.Param("order")), engine.LineID(c.Param("line")), body.State); err != nil {
		return err
	}
	return g.showOrder(c, by)
}

// orderChanged believes nothing of a notice but that the order is worth reading again.
func (g gateway) orderChanged(c echo.Context) error {
	if g.Notices == nil {
		return problem.New(problem.Forbidden, "no_webhook_secret", "No webhook secret is set, so notices cannot be checked.")
	}
	body, err := io.ReadAll(c.Request().Body)
	if err != nil {
		return err
	}
	order, err := g.Notices.Verify(c.Request().Header, body)
	if err != nil {
		return err
	}
	if _, err := g.Mirror.Read(c.Request().Context(), order); err != nil && !errors.Is(err, orders.ErrNotFound) {
		g.Log.Warn("cannot read an order after its notice", zap.Error(err))
		return problem.New(problem.Unavailable, "order_unread", "The order could not be read just now. Send the notice again.")
	}
	return c.NoContent(http.StatusNoContent)
}
