// Package files reads a kitchen from its own files, and says everything that is wrong with them at once.
//
// It works in three layers. A file becomes grids of text (package grid); a grid is found to be a table
// or a shop's export (sorting.go), whose cells are found by heading (table.go, row.go); and each table
// is given its meaning in the file that is named for it.
package files

import (
	"fmt"
	"io/fs"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/kitchen/files/cell"
	"github.com/promisepatch/promisepatch/internal/text/names"
)

// Loaded is a kitchen as its files describe it.
type Loaded struct {
	Kitchen engine.Kitchen
	// Tasks holds every production row, also those whose order is in an outside order system.
	Tasks    []Task
	Warnings []Problem
	// Closed holds the orders that a shop's export lists as cancelled or fulfilled. They are not in Kitchen.
	Closed map[engine.OrderID]engine.OrderState
	Digest engine.Digest // of the files

	sold     map[string]bool // the folded ids of the orders that are from a shop's export
	given    []TableName
	borrowed map[definition]bool
}

// A File is a table, a workbook or a shop's export.
type File struct {
	Name string
	Data []byte
}

// A Source is what a kitchen is read from.
type Source struct {
	Files []File
	Base  Tables    // the kitchen that is running, if the files are for one
	Now   time.Time // what a time such as "+5h" counts from
	// Progress, if it is set, is told each step as it begins, such as "Reading orders.csv".
	Progress func(step string)
}

// A Task is a row of the production table.
type Task struct {
	Order engine.OrderID
	Line  engine.LineID
	engine.Task
}

// Load is [Read] for the files of a folder.
func Load(fsys fs.FS, now time.Time) (Loaded, error) {
	files, err := filesIn(fsys)
	if err != nil {
		return Loaded{}, err
	}
	return Read(Source{Files: files, Now: now})
}

// Read reads a kitchen. If anything is wrong, it loads nothing and the error is [Problems].
func Read(from Source) (Loaded, error) {
	l, now := newLoader(), from.Now
	l.progress = from.Progress
	if len(from.Files) > 0 || from.Base == nil {
		if l.readFiles(from.Files); l.unopened || len(l.tables) == 0 {
			return Loaded{}, Problems(l.problems.sorted())
		}
	}
	var given []TableName
	for _, s := range schemas {
		if l.isGiven(s) {
			given = append(given, s.name)
		}
	}
	l.addBase(from.Base)
	// Each table refers only to those before it.
	l.readSettings(now)
	l.readHabits()
	l.readEquipment()
	l.readIngredients()
	l.readRecipes()
	l.readUnits()
	l.readStock()
	l.readRecipeLines()
	l.readItems()
	l.readSwaps()
	l.openCookbook()
	l.readDeliveries()
	l.readCustomers()
	l.readOrders()
	l.readPreferences()
	l.readProduction()
	if len(l.problems.list) > 0 {
		return Loaded{}, Problems(l.problems.sorted())
	}
	l.review()
	return Loaded{Kitchen: l.kitchen, Tasks: l.tasks, Warnings: l.warnings.sorted(), Closed: l.closedStates(), Digest: Digest(from.Files), sold: l.sold(), given: given, borrowed: l.borrowed}, nil
}

// A loader holds what has been read so far. A row with a problem is kept as far as it can be, so
// that the rows that refer to it are not blamed too.
type loader struct {
	kitchen            engine.Kitchen
	tasks              []Task
	problems, warnings findings
	progress           func(step string)

	tables     map[*schema]*table
	read       []*table           // all that came from files; orders may come from several
	unopened   bool               // some file could not be read at all
	lookalikes map[*schema]string // files that may be a table under a misspelt name
	borrowed   map[definition]bool
	calendar   cell.Calendar
	zoneSet    bool
	badDates   bool // date_order is set to something unknown

	machines     *names.Index[engine.MachineName]
	goods        map[engine.Name]*good
	goodsInOrder []*good
	goodNames    *names.Index[engine.Name]
	recipes      *names.Index[engine.Name]
	book         *engine.Cookbook // nil if the catalog has problems

	customers     directory
	orders        map[string]*order // by folded id
	ordersInOrder []*order
	closed        map[string]closedOrder       // by folded id
	orderIDs      *names.Index[engine.OrderID] // made when the first suggestion is needed
}

func newLoader() *loader {
	return &loader{
		kitchen: engine.Kitchen{Stock: map[engine.Name]engine.Stock{}, Outages: map[engine.MachineName]engine.Outage{}},
		tables:  map[*schema]*table{}, lookalikes: map[*schema]string{}, borrowed: map[definition]bool{},
		machines:  names.New[engine.MachineName]("equipment"),
		goods:     map[engine.Name]*good{},
		goodNames: names.New[engine.Name]("ingredient"),
		recipes:   names.New[engine.Name]("recipe"),
		closed:    map[string]closedOrder{},
	}
}

func (l *loader) tell(format string, args ...any) {
	if l.progress != nil {
		l.progress(fmt.Sprintf(format, args...))
	}
}
