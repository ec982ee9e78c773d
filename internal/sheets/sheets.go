// Package sheets reads a kitchen from its own files, and says everything that is wrong with them at once.
//
// It works in three layers. A file becomes a grid of text (folder.go, csv.go); a grid becomes a table
// whose cells are found by heading (table.go, row.go); and each table is given its meaning in the
// file that is named for it. Another file format needs only another way to make grids.
package sheets

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/sheets/cell"
	"github.com/promisepatch/promisepatch/internal/sheets/names"
)

// Loaded is a kitchen as its files describe it.
type Loaded struct {
	Kitchen engine.Kitchen
	// Tasks holds every production row, also those whose order is in an outside order system.
	Tasks    []Task
	Warnings []Problem
}

// A Task is a row of the production table.
type Task struct {
	Order engine.OrderID
	Line  engine.LineID
	engine.Task
}

// LoadPath is [Load] for a folder on disk.
func LoadPath(path string, now time.Time) (Loaded, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Loaded{}, fmt.Errorf("there is no folder %s; give the folder that holds the kitchen's CSV files", path)
	case err != nil:
		return Loaded{}, fmt.Errorf("read the kitchen: %w", err)
	case info.IsDir():
		return Load(os.DirFS(path), now)
	case isWorkbook(path):
		return Loaded{}, fmt.Errorf("%s is a workbook, which cannot be read yet; save each sheet as CSV in one folder, and give that folder", path)
	case strings.EqualFold(filepath.Ext(path), ".zip"):
		return Loaded{}, fmt.Errorf("%s is an archive; unpack it, and give the folder", path)
	}
	return Loaded{}, fmt.Errorf("%s is one file, and a kitchen is a folder with a CSV file for each table; give the folder (a shop's export cannot be read yet)", path)
}

// Load reads a folder of CSV files. Times such as "+5h" count from now. If anything is wrong, it
// loads nothing and the error is [Problems].
func Load(fsys fs.FS, now time.Time) (Loaded, error) {
	l := newLoader()
	if err := l.readFolder(fsys); err != nil {
		return Loaded{}, err
	}
	// Each table refers only to those before it.
	l.readSettings(now)
	l.readEquipment()
	l.readIngredients()
	l.readRecipes()
	l.readUnits()
	l.readStock()
	l.readRecipeLines()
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
	return Loaded{Kitchen: l.kitchen, Tasks: l.tasks, Warnings: l.warnings.sorted()}, nil
}

// A loader holds what has been read so far. A row with a problem is kept as far as it can be, so
// that the rows that refer to it are not blamed too.
type loader struct {
	kitchen            engine.Kitchen
	tasks              []Task
	problems, warnings findings

	tables     map[*schema]*table
	lookalikes map[*schema]string // files that may be a table under a misspelt name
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
	orderIDs      *names.Index[engine.OrderID] // made when the first suggestion is needed
}

func newLoader() *loader {
	return &loader{
		kitchen: engine.Kitchen{Stock: map[engine.Name]engine.Stock{}, Outages: map[engine.MachineName]engine.Outage{}},
		tables:  map[*schema]*table{}, lookalikes: map[*schema]string{},
		machines:  names.New[engine.MachineName]("equipment"),
		goods:     map[engine.Name]*good{},
		goodNames: names.New[engine.Name]("ingredient"),
		recipes:   names.New[engine.Name]("recipe"),
		orders:    map[string]*order{},
	}
}
