package cases

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/channel"
	"github.com/promisepatch/promisepatch/internal/kitchen"
	"github.com/promisepatch/promisepatch/internal/letter"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// An Alert is a message that an owner is owed.
type Alert struct {
	db.Alert
	Letter channel.Letter
}

// Alerts returns what the owners have yet to be told of a case. What is no longer so is dropped, and
// can be owed again.
func (d *Desk) Alerts(ctx context.Context, id engine.CaseID, publicURL string) ([]Alert, error) {
	return transact(ctx, d, func(t tx) (owed []Alert, err error) {
		rows, err := t.AlertsOwed(ctx, id)
		if err != nil || len(rows) == 0 {
			return nil, err
		}
		letters, err := t.alertLetters(ctx, id, publicURL)
		for i := 0; err == nil && i < len(rows); i++ {
			a := rows[i].Alert
			l, isSo := letters[topic{a.Kind, a.Round}]
			if l.By = a.OwedAt.Add(noticeWindow); !isSo || !rows[i].IsOwner || t.now.After(l.By) {
				err = t.DropAlert(ctx, db.DropAlertParams{CaseID: id, Kind: a.Kind, Round: a.Round, UserName: a.UserName})
				continue
			}
			l.To = channel.Addresses{Telegram: rows[i].Telegram, Email: rows[i].Email}
			l.ID = fmt.Sprintf("%s.%d.%.4x.%s", a.Kind, a.Round, sha256.Sum256([]byte(a.UserName)), id)
			owed = append(owed, Alert{a, l})
		}
		return owed, err
	})
}

type topic struct {
	kind  db.AlertKind
	round int
}

func (t tx) alertLetters(ctx context.Context, id engine.CaseID, publicURL string) (map[topic]channel.Letter, error) {
	c, err := t.CaseByID(ctx, id)
	if err != nil {
		return nil, err
	}
	s, err := t.summary(ctx, c)
	if err != nil {
		return nil, err
	}
	about, letters := letter.Case{Facts: s.Facts, PublicURL: publicURL}, map[topic]channel.Letter{}
	if about.Catalog, err = kitchen.Catalog(ctx, t.Queries); err != nil {
		return nil, err
	}
	if n := s.Counts[db.OrderEscalated]; n > 0 {
		letters[topic{kind: db.AlertOrders}] = about.OrdersHeld(n, s.Uncertain)
	}
	if c.ConfirmBy == nil {
		return letters, nil
	}
	if _, err := t.Approval(ctx, c.PlanID); !store.IsMissing(err) {
		return letters, err
	}
	letters[topic{db.AlertPlan, c.Round}] = about.PlanWaiting(id, s.Counts[db.OrderPlanned], *c.ConfirmBy)
	return letters, nil
}

// Alerted records a try at an alert.
func (d *Desk) Alerted(ctx context.Context, a Alert, delivery channel.Delivery) error {
	return d.store.SaveAlert(ctx, db.SaveAlertParams{
		CaseID: a.CaseID, Kind: a.Kind, Round: a.Round, UserName: a.UserName, Delivery: delivery, Settled: delivery.State() != channel.Retrying,
	})
}
