package sheets

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/promisepatch/promisepatch/internal/sheets/names"
)

func extension(file string) string { return strings.ToLower(path.Ext(file)) }

func isText(file string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".txt"}, extension(file))
}

func isWorkbook(file string) bool {
	return slices.Contains([]string{".xlsx", ".xlsm", ".xls", ".ods", ".numbers"}, extension(file))
}

// schemaOf returns the table that a file is named for, or nil. Windows hides extensions, which is
// how a file comes to be called orders.csv.csv.
func schemaOf(file string) *schema {
	for isText(file) || isWorkbook(file) {
		file = strings.TrimSuffix(file, path.Ext(file))
	}
	for _, s := range schemas {
		if squash(s.name) == squash(file) {
			return s
		}
	}
	return nil
}

func (l *loader) readFolder(fsys fs.FS) error {
	entries, err := fs.ReadDir(fsys, ".")
	if err != nil {
		return fmt.Errorf("read the kitchen: %w", err)
	}
	var others []string
	for _, entry := range entries {
		file := entry.Name()
		switch s := schemaOf(file); {
		case entry.IsDir() || strings.HasPrefix(file, ".") || strings.HasPrefix(file, "~$"): // the last is an editor's lock
		case s == nil || !isText(file):
			others = append(others, file)
		case l.tables[s] != nil:
			l.problems.add(Problem{File: file, Message: fmt.Sprintf("%s is the %s table too; keep one of them", l.tables[s].file, s.name)})
			l.tables[s].incomplete = true
		default:
			l.readFile(fsys, file, s)
		}
	}
	l.noteOthers(others)
	if len(l.tables) > 0 {
		return nil
	}
	if at := slices.IndexFunc(others, isWorkbook); at >= 0 {
		return Problems{{File: others[at], Message: saveAsCSV}}
	}
	return Problems{{Message: "the folder has no kitchen files; give the one that holds ingredients.csv, recipes.csv and the rest"}}
}

const saveAsCSV = "a workbook cannot be read yet; save each sheet as CSV, named for its table"

func (l *loader) readFile(fsys fs.FS, file string, s *schema) {
	t := &table{loader: l, schema: s, file: file}
	l.tables[s] = t
	data, err := fs.ReadFile(fsys, file)
	if err != nil {
		t.refuse(0, "", "cannot be read: %v", err)
		return
	}
	g, err := readCSV(data, s.headings)
	if bad, ok := errors.AsType[*syntaxError](err); ok {
		t.refuse(bad.row, "", "%v", bad)
		return
	}
	t.fill(g)
}

// noteOthers speaks of a stray file only if it may be a table that is otherwise missing.
func (l *loader) noteOthers(files []string) {
	missing := names.New[string]("table")
	for _, s := range schemas {
		if l.tables[s] == nil {
			missing.Add(s.name, strings.ReplaceAll(s.name, "_", " "))
		}
	}
	for _, file := range files {
		if s := schemaOf(file); s != nil && l.tables[s] == nil && isWorkbook(file) {
			l.tables[s] = &table{loader: l, schema: s, file: file}
			l.tables[s].refuse(0, "", saveAsCSV)
			continue
		}
		words := strings.NewReplacer("_", " ", "-", " ").Replace(strings.TrimSuffix(file, path.Ext(file)))
		if near, ok := missing.Nearest(words); ok && (isText(file) || isWorkbook(file)) {
			l.lookalikes[schemaOf(near)] = file
			l.warnings.add(Problem{File: file, Message: fmt.Sprintf("this file is not read; did you mean %s.csv?", near)})
		}
	}
}
