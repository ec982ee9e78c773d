package backend

import (
	"context"

	"github.com/labstack/echo/v4"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/app/doctor"
	"github.com/promisepatch/promisepatch/internal/people/privacy"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// An Examination is a check of the connections.
type Examination struct {
	Send bool `json:"send,omitempty"` // a test message too, to the addresses of the owner who asks
}

// CheckConnections says what is wrong with the kitchen's connections.
func (s *Services) CheckConnections(ctx context.Context, by staff.Actor, e Examination) (doctor.Report, error) {
	own, err := s.Contacts.Own(ctx, by)
	switch {
	case err != nil:
		return doctor.Report{}, err
	case !e.Send:
		return s.Doctor.Examine(ctx, nil), nil
	case len(own.Addresses) == 0:
		return doctor.Report{}, problem.New(problem.Conflict, "no_address", "A test message needs somewhere to go. Join Telegram, or give your e-mail address.")
	}
	return s.Doctor.Examine(ctx, own.Addresses), nil
}

// Subject reads whose personal data a request is about.
func Subject(c echo.Context) privacy.Subject {
	return privacy.Subject{Customer: c.FormValue("customer"), Order: engine.OrderID(c.FormValue("order"))}
}
