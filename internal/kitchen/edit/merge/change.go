package merge

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/internal/kitchen/files"
)

// A Topic is a table, or the stock, which is a column of two.
type Topic string

// Stock is the topic of what is on hand.
const Stock Topic = "stock"

// Topics returns every topic, in the order of the tables.
func Topics() []Topic {
	topics := []Topic{Stock}
	for _, table := range files.TableNames() {
		topics = append(topics, Topic(table))
	}
	return topics
}

// Title returns the topic as a sentence has it.
func (t Topic) Title() string { return spaced(string(t)) }

func topicOf(table files.TableName, column string) Topic {
	if column == "on_hand" {
		return Stock
	}
	return Topic(table)
}

// A Kind is what a change does.
type Kind string

// The kinds of change.
const (
	Added     Kind = "added"
	Changed   Kind = "changed"
	Removed   Kind = "removed"
	Reordered Kind = "reordered"
)

// A Change is one difference, in words for staff.
type Change struct {
	Topic  Topic  `json:"topic"`
	Kind   Kind   `json:"kind"`
	Name   string `json:"name"`
	Column string `json:"column,omitempty"` // if it is about just one
	Was    string `json:"was,omitempty"`
	Now    string `json:"now,omitempty"`
	Key    string `json:"-"` // of its rows
	Part   Part   `json:"-"` // of an order that is changed
}

// Owner returns the first part of the key, which for a customer's record or preference says whose it is.
func (c Change) Owner() string {
	first, _, _ := strings.Cut(c.Key, "\x1f")
	return strings.TrimSpace(first)
}

// Subject says what the change is about.
func (c Change) Subject() string {
	if c.Column == "" || c.Topic == Stock {
		return c.Name
	}
	return c.Name + ", " + spaced(c.Column)
}

// Here says how the kitchen has it.
func (c Change) Here() string {
	if c.Topic == Topic(files.Deliveries) {
		return side(c.Was, c.Kind, Added, "no longer expected")
	}
	return side(c.Was, c.Kind, Added, "removed")
}

// InFile says how the file has it.
func (c Change) InFile() string { return side(c.Now, c.Kind, Removed, "not there") }

func side(details string, kind, absent Kind, ifAbsent string) string {
	switch kind {
	case absent:
		return ifAbsent
	case Changed:
		return cmp.Or(details, "blank")
	default:
		return cmp.Or(details, "there")
	}
}

// String says the change in one line.
func (c Change) String() string {
	switch details := cmp.Or(c.Now, c.Was); {
	case c.Kind == Changed && c.Column == "" && c.Topic != Topic(files.Settings) && (c.Was == "") != (c.Now == ""):
		return fmt.Sprintf("%s: %s %s", c.Name, map[bool]string{true: "now with", false: "now without"}[c.Was == ""], details)
	case c.Kind == Changed && details != "":
		return fmt.Sprintf("%s: %s → %s", c.Subject(), cmp.Or(c.Was, "blank"), cmp.Or(c.Now, "blank"))
	case details == "":
		return fmt.Sprintf("%s: %s", c.Subject(), c.Kind)
	default:
		return fmt.Sprintf("%s: %s (%s)", c.Subject(), c.Kind, details)
	}
}

func changeOf(table files.TableName, was, now []files.Row, zone *time.Location) Change {
	either := slices.Concat(was, now)[0]
	c := Change{Topic: Topic(table), Kind: Changed, Name: Name(table, either), Key: Key(table, either)}
	before, after := detailsOf(table, was, zone), detailsOf(table, now, zone)
	switch {
	case was == nil:
		c.Kind = Added
	case now == nil:
		c.Kind = Removed
	}
	only := func(these, others []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(these), func(detail string) bool { return slices.Contains(others, detail) }), "; ")
	}
	c.Was, c.Now = only(before, after), only(after, before)
	return c
}

// Name says what a row is about.
func Name(table files.TableName, r files.Row) string {
	cell := func(column string) string { return table.Cell(r, column) }
	switch table {
	case files.Settings:
		return spaced(r[0])
	case files.Units:
		return cell("unit") + " of " + r[0]
	case files.RecipeLines:
		return cell("ingredient") + " in " + r[0]
	case files.Swaps:
		return fmt.Sprintf("%s for %s in %s", cell("use"), cell("instead_of"), strings.Replace(r[0], "*", "every recipe", 1))
	case files.Preferences:
		said := strings.TrimSpace(spaced(cell("rule")) + " " + strings.TrimPrefix(cell("substitute")+" for "+cell("ingredient"), " for "))
		return strings.TrimSuffix(r[0]+" ("+said+", order "+cell("order"), ", order ") + ")"
	case files.Deliveries:
		return cell("ingredient") + " in delivery " + r[0]
	case files.Orders:
		return "Order " + r[0]
	case files.Production:
		return fmt.Sprintf("Order %s, line %s", r[0], cell("line"))
	default:
		return r[0]
	}
}

// Explain rewords the problems of tables that nobody has seen, so that they name a row and not its number.
func Explain(err error, tables files.Tables) error {
	problems, ok := errors.AsType[files.Problems](err)
	if !ok {
		return err
	}
	problems = slices.Clone(problems)
	for i, p := range problems {
		if p.Own != "" && p.Row > 0 {
			problems[i] = files.Problem{Message: fmt.Sprintf("That would break %s, in the kitchen's %s: %s", Name(p.Own, tables[p.Own][p.Row-1]), Topic(p.Own).Title(), p.Message)}
		}
	}
	return problems
}

// detailsOf says all that an entry holds, apart from its name.
func detailsOf(table files.TableName, rows []files.Row, zone *time.Location) (details []string) {
	var items []string
	for n, r := range rows {
		for _, column := range table.Columns()[1:] {
			text := WithUnit(table, r, column)
			if t, err := time.Parse(time.RFC3339, text); files.IsTime(column) && err == nil {
				text = t.In(zone).Format("Mon 2 Jan 15:04")
			}
			switch isOrder := table == files.Orders; {
			case isOrder && column == "item":
				items = append(items, cmp.Or(table.Cell(r, "quantity"), "?")+" × "+cmp.Or(text, table.Cell(r, "sku")))
			case text == "", slices.Contains(keyColumns[table], column) && column != "becomes", column == "unit" && table != files.Ingredients:
			case isOrder && (n > 0 || slices.Contains([]string{"quantity", "line", "sku", "made_as"}, column)):
			case column == "quantity":
				details = append(details, text+" "+unitOf(table, r))
			case column == "value", column == "customer":
				details = append(details, text)
			default:
				details = append(details, spaced(column)+" "+text)
			}
		}
	}
	return append(details, items...)
}

func spaced(word string) string { return strings.ReplaceAll(word, "_", " ") }
