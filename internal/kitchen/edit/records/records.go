// Package records lets staff read and change a kitchen's records one at a time: an order, a recipe, a customer.
//
// A record is a card of text, with the cells that its files would have. A changed card is put among
// the kitchen's tables and read by the reader of files, so that both obey one set of rules.
package records

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/kitchen/files"
	"github.com/promisepatch/promisepatch/internal/orders/entry"
	"github.com/promisepatch/promisepatch/internal/people/staff"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
	"github.com/promisepatch/promisepatch/internal/text/names"
	"github.com/promisepatch/promisepatch/internal/web/problem"
)

// A Editor holds one shop's records.
type Editor struct{ entry.Service }

// A Kind is a kind of record, named for its main table.
type Kind = files.TableName

// Fields are cells, by column.
type Fields map[string]string

// A Card is one record: its own fields, and rows such as a recipe's lines.
type Card struct {
	Key   string `json:"key"` // empty until it is saved
	Title string `json:"title"`
	Edit
	Warnings []string `json:"warnings,omitempty"` // in the answer to a save
}

// An Edit is a card as somebody has filled it in. What it leaves out is blank.
type Edit struct {
	// Seen is the card that they began from. If it has changed since, nothing is saved.
	Seen   engine.Digest `json:"seen,omitempty"`
	Fields Fields        `json:"fields"`
	Rows   []Fields      `json:"rows,omitempty"`
}

func digestOf(c Card, more ...int64) engine.Digest {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %d", c.Fields, c.Rows, more))
	return engine.Digest(fmt.Sprintf("%x", sum[:16]))
}

// A drawer holds the records of one kind.
type drawer interface {
	list(ctx context.Context, q *db.Queries, w cases.Window) ([]Entry, error) // one more than a page, if there are more
	open(ctx context.Context, q *db.Queries, key string) (Card, error)
	// save adds a record if key is empty, and removes one if e is nil. The card need only have its key and warnings.
	save(ctx context.Context, by cases.Caller, key string, e *Edit) (Card, error)
}

// Kinds returns the kinds of record, the most used first.
func Kinds() []Kind {
	return []Kind{files.Orders, files.Deliveries, files.Customers, files.Recipes, files.Ingredients, files.Swaps, files.Items, files.Equipment, files.Settings}
}

// RightTo returns the right that it takes to change a kind of record. What every plan rests on is the owner's.
func RightTo(kind Kind) staff.Right {
	if kind == files.Orders || kind == files.Deliveries || kind == files.Customers {
		return staff.Vouch
	}
	return staff.Decide
}

func (c Editor) drawer(by staff.Actor, kind Kind) (drawer, error) {
	switch err := by.May(staff.Vouch); {
	case err != nil:
		return nil, err
	case !slices.Contains(Kinds(), kind):
		return nil, problem.New(problem.NotFound, "no_such_kind", "There are no records called %q. There are %s.", kind, names.Join(Kinds(), "and"))
	case kind == files.Orders:
		return orderBook{c, layouts[kind]}, nil
	case kind == files.Customers:
		return directory{c, layouts[kind]}, nil
	}
	return catalog{c, layouts[kind]}, nil
}

// An Entry is a record in a list.
type Entry struct {
	Key    string `json:"key"`
	Title  string `json:"title"`
	Detail string `json:"detail"`
}

// An Index is one page of the records of a kind.
type Index struct {
	Records []Entry `json:"records"`
	Next    *int    `json:"next"`
}

// List returns some of the records of a kind.
func (c Editor) List(ctx context.Context, by staff.Actor, kind Kind, w cases.Window) (Index, error) {
	d, err := c.drawer(by, kind)
	if err != nil {
		return Index{}, err
	}
	entries, err := store.Tx(ctx, c.Store, func(q *db.Queries) ([]Entry, error) { return d.list(ctx, q, w) })
	var index Index
	index.Records, index.Next = onePage(entries, w)
	return index, err
}

func onePage[T any](found []T, w cases.Window) (page []T, next *int) {
	if len(found) > int(w.Size) {
		return found[:w.Size], new(int(w.Page + 1))
	}
	return append([]T{}, found...), nil
}

// Open returns a record.
func (c Editor) Open(ctx context.Context, by staff.Actor, kind Kind, key string) (Card, error) {
	d, err := c.drawer(by, kind)
	if err != nil {
		return Card{}, err
	}
	return store.Tx(ctx, c.Store, func(q *db.Queries) (Card, error) { return d.open(ctx, q, key) })
}

// Save changes a record or, without a key, adds one. It returns the record as it then stands.
func (c Editor) Save(ctx context.Context, by cases.Caller, kind Kind, key string, e Edit) (Card, error) {
	saved, err := c.change(ctx, by, kind, key, &e)
	if err != nil {
		return Card{}, err
	}
	card, err := c.Open(ctx, by.Actor, kind, saved.Key)
	card.Warnings = saved.Warnings
	return card, err
}

// Remove removes a record, unless another refers to it.
func (c Editor) Remove(ctx context.Context, by cases.Caller, kind Kind, key string) error {
	_, err := c.change(ctx, by, kind, key, nil)
	return err
}

func (c Editor) change(ctx context.Context, by cases.Caller, kind Kind, key string, e *Edit) (Card, error) {
	d, err := c.drawer(by.Actor, kind)
	if err == nil {
		err = by.May(RightTo(kind))
	}
	if err == nil && e != nil {
		err = layouts[kind].check(e)
	}
	if err != nil {
		return Card{}, err
	}
	return d.save(ctx, by, key, e)
}

// A request is what an idempotency key is good for.
type request struct {
	Kind Kind
	Key  string
	Edit *Edit
}

func errNoRecord(kind Kind, key string) error {
	return problem.New(problem.NotFound, "no_such_record", "There is no %q in the %s.", key, kind)
}

// checkSeen keeps one person's edit from undoing another's.
func checkSeen(was Card, e *Edit) error {
	if e != nil && e.Seen != was.Seen {
		return errChanged
	}
	return nil
}

var errChanged = problem.New(problem.Conflict, "record_changed", "This has been changed since you opened it, so nothing was saved. Open it again to see how it stands.")

func invalid(field, format string, args ...any) error {
	return problem.New(problem.Invalid, "bad_record", format, args...).In(field)
}
