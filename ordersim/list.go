package ordersim

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/internal/store/pgtext"
	"github.com/promisepatch/promisepatch/internal/web/problem"
	"github.com/promisepatch/promisepatch/ordersim/internal/db"
)

const (
	pageOrders = 1000
	pageBytes  = 8 << 20 // a page of very large orders ends early
)

type page struct {
	Orders []json.RawMessage `json:"orders"`
	Next   *string           `json:"next"`
}

// A position is where a list goes on from. It is a key and not a count, so no order is skipped when
// others are added or closed between pages.
type position struct {
	changedAt time.Time // zero in the list of open orders
	id        string
}

func (p position) cursor() string {
	return base64.RawURLEncoding.EncodeToString([]byte(p.changedAt.UTC().Format(time.RFC3339Nano) + " " + p.id))
}

// startOf reads a list's query. A cursor knows which list it belongs to.
func startOf(cursor, changedSince string) (position, error) {
	if cursor != "" {
		text, decodeErr := base64.RawURLEncoding.DecodeString(cursor)
		stamp, id, _ := strings.Cut(string(text), " ")
		changedAt, err := time.Parse(time.RFC3339, stamp)
		if decodeErr != nil || err != nil || !pgtext.Valid(id) {
			return position{}, problem.New(problem.Malformed, "bad_cursor", `"cursor" must be the "next" of an earlier page.`)
		}
		return position{changedAt, id}, nil
	}
	if changedSince == "" {
		return position{}, nil
	}
	// An offset's + arrives as a space from whoever did not escape it.
	since, err := time.Parse(time.RFC3339, strings.ReplaceAll(changedSince, " ", "+"))
	if err != nil {
		return position{}, problem.New(problem.Malformed, "bad_time", `"changed_since" must be a time such as 2027-03-04T18:30:00Z.`)
	}
	if since.IsZero() { // it asks for every order, not for the open ones
		since = time.Unix(0, 0)
	}
	return position{changedAt: since}, nil
}

func (b *book) list(ctx context.Context, after position) (page, error) {
	rows, err := b.rowsAfter(ctx, after)
	if err != nil {
		return page{}, fmt.Errorf("list orders: %w", err)
	}
	result, size := page{Orders: []json.RawMessage{}}, 0
	for _, row := range rows {
		if len(result.Orders) == pageOrders || size > pageBytes {
			result.Next = new(after.cursor())
			break
		}
		result.Orders, size = append(result.Orders, row.Document), size+len(row.Document)
		after.id = row.ID
		if !after.changedAt.IsZero() {
			after.changedAt = row.ChangedAt
		}
	}
	return result, nil
}

// rowsAfter returns one more than a page, if there is more.
func (b *book) rowsAfter(ctx context.Context, after position) ([]db.OpenOrdersRow, error) {
	q := db.New(b.pool)
	// A write that has its time and has not committed would be missed by this list, and be too old for
	// the next one, which asks for what changed since this one began.
	if after.id == "" {
		if err := q.AwaitWriters(ctx); err != nil {
			return nil, err
		}
	}
	if after.changedAt.IsZero() {
		return q.OpenOrders(ctx, db.OpenOrdersParams{AfterID: after.id, Most: pageOrders + 1})
	}
	changed, err := q.ChangedOrders(ctx, db.ChangedOrdersParams{AfterTime: after.changedAt, AfterID: after.id, Most: pageOrders + 1})
	rows := make([]db.OpenOrdersRow, len(changed))
	for i, row := range changed {
		rows[i] = db.OpenOrdersRow(row)
	}
	return rows, err
}
