package storefront

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/orders"
)

// A Sample is some of a shop's newest open orders.
type Sample struct {
	Orders  []Order
	HasMore bool
	Caveat  string // a sentence about what works less well than it could
}

// Probe implements [orders.System].
func (s *System) Probe(ctx context.Context) (found string, err error) {
	reader, err := s.kitchen.reader(ctx)
	if err != nil {
		return "", err
	}
	sample, err := s.api.Probe(ctx)
	if err != nil {
		return "", err
	}
	var open []engine.Order
	var hasField, hasDue bool
	for _, o := range slices.DeleteFunc(sample.Orders, func(o Order) bool { return o.State != engine.Open }) {
		order := reader.read(engine.OrderID(o.Number), o).Order
		open, hasField, hasDue = append(open, order), hasField || reader.wording(o).HasDue, hasDue || !order.Due.IsZero()
	}
	switch {
	case len(open) == 0 || hasDue:
		return strings.TrimSpace(fmt.Sprintf("%s lets PromisePatch in, and lists %s. %s", s.kind.Name(), orders.Tally(open, sample.HasMore), sample.Caveat)), nil
	case hasField:
		return "", errors.New("the newest open orders have a due date, but none can be read; name the field with the time of day in " +
			"--orders-time-field, or set due_time and date_order in the kitchen's settings")
	case reader.due.Date != "":
		return "", fmt.Errorf("none of the newest open orders has a field called %q; check --orders-date-field against an order's page in the shop", reader.due.Date)
	}
	return "", errors.New("none of the newest open orders has a due date under a usual name, such as Pickup-Date; name its field in --orders-date-field")
}
