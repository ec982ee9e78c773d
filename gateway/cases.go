package gateway

import (
	"context"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/problem"
	"github.com/promisepatch/promisepatch/internal/problem/httpproblem"
	"github.com/promisepatch/promisepatch/internal/step"
)

func caseID(c echo.Context) engine.CaseID { return engine.CaseID(c.Param("case")) }

func pageNumber(c echo.Context) (int32, error) {
	text := c.QueryParam("page")
	if text == "" {
		return 1, nil
	}
	page, err := strconv.ParseUint(text, 10, 16)
	if err != nil || page == 0 {
		return 0, problem.New(problem.Malformed, "bad_page", "A page is a whole number from 1 to 65535.")
	}
	return int32(page), nil
}

func (g gateway) listCases(c echo.Context, _ cases.Caller) error {
	page, err := pageNumber(c)
	if err != nil {
		return err
	}
	list, err := g.Desk.Latest(c.Request().Context(), page)
	if err != nil {
		return err
	}
	return answer(c, http.StatusOK, list)
}

func (g gateway) showCase(c echo.Context, _ cases.Caller) error {
	page, err := pageNumber(c)
	if err != nil {
		return err
	}
	view, err := g.Desk.View(c.Request().Context(), caseID(c), page)
	if err != nil {
		return err
	}
	return answer(c, http.StatusOK, view)
}

// answerWithCase answers a write. Only reading needs a worker; the other writes have taken effect already.
func (g gateway) answerWithCase(c echo.Context, id engine.CaseID) error {
	view, err := g.Desk.AwaitReading(c.Request().Context(), id, g.Patience)
	if err != nil {
		return err
	}
	if view.State == step.Reading {
		return answer(c, http.StatusAccepted, view)
	}
	return answer(c, http.StatusOK, view)
}

func (g gateway) report(c echo.Context, by cases.Caller) error {
	report, err := httpproblem.Decode[cases.Report](c)
	if err != nil {
		return err
	}
	id, err := g.Desk.Report(c.Request().Context(), by, report)
	if err != nil {
		return err
	}
	return g.answerWithCase(c, id)
}

// writeCase reads a body, acts on the case with it, and answers with the case.
func writeCase[Body any](g gateway, c echo.Context, act func(context.Context, engine.CaseID, Body) error) error {
	body, err := httpproblem.Decode[Body](c)
	if err != nil {
		return err
	}
	if err := act(c.Request().Context(), caseID(c), body); err != nil {
		return err
	}
	return g.answerWithCase(c, caseID(c))
}

func (g gateway) clarify(c echo.Context, by cases.Caller) error {
	type body struct {
		Text string `json:"text"`
	}
	return writeCase(g, c, func(ctx context.Context, id engine.CaseID, b body) error { return g.Desk.Clarify(ctx, by, id, b.Text) })
}

func (g gateway) approve(c echo.Context, by cases.Caller) error {
	type body struct {
		Plan engine.PlanID `json:"plan"`
	}
	return writeCase(g, c, func(ctx context.Context, id engine.CaseID, b body) error {
		return g.Desk.Approve(ctx, by.Actor, id, b.Plan)
	})
}

func (g gateway) confirm(c echo.Context, by cases.Caller) error {
	return writeCase(g, c, func(ctx context.Context, id engine.CaseID, b cases.Confirmation) error {
		return g.Desk.Confirm(ctx, by.Actor, id, b)
	})
}

func (g gateway) withdraw(c echo.Context, by cases.Caller) error {
	return writeCase(g, c, func(ctx context.Context, id engine.CaseID, _ struct{}) error {
		return g.Desk.Withdraw(ctx, by.Actor, id)
	})
}
