package sheets

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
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
		if squash(string(s.name)) == squash(file) {
			return s
		}
	}
	return nil
}

// Open returns the files that paths name: each file itself, and a folder's tables.
func Open(paths ...string) (files []File, err error) {
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("there is no folder %s; give the folder that holds the kitchen's CSV files", path)
		case err != nil:
			return nil, fmt.Errorf("read the kitchen: %w", err)
		case strings.EqualFold(filepath.Ext(path), ".zip"):
			return nil, fmt.Errorf("%s is an archive; unpack it, and give the folder", path)
		case !info.IsDir():
			data, err := os.ReadFile(path)
			if err != nil {
				return nil, fmt.Errorf("read the kitchen: %w", err)
			}
			files = append(files, File{filepath.Base(path), data})
			continue
		}
		more, err := filesIn(os.DirFS(path))
		if err != nil {
			return nil, err
		}
		files = append(files, more...)
	}
	return files, nil
}

func filesIn(fsys fs.FS) (files []File, err error) {
	entries, err := fs.ReadDir(fsys, ".")
	for i := 0; err == nil && i < len(entries); i++ {
		name := entries[i].Name()
		if entries[i].IsDir() || strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || !isText(name) && !isWorkbook(name) { // ~$ is an editor's lock
			continue
		}
		file := File{Name: name}
		file.Data, err = fs.ReadFile(fsys, name)
		files = append(files, file)
	}
	if err != nil {
		return nil, fmt.Errorf("read the kitchen: %w", err)
	}
	return files, nil
}

func (l *loader) readFiles(files []File) error {
	var others []string
	for _, f := range files {
		file := f.Name
		switch s := schemaOf(file); {
		case s == nil || !isText(file):
			others = append(others, file)
		case l.tables[s] != nil:
			l.problems.add(Problem{File: file, Message: fmt.Sprintf("%s is the %s table too; keep one of them", l.tables[s].file, s.name)})
			l.tables[s].incomplete = true
		default:
			l.readFile(f, s)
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

func (l *loader) readFile(f File, s *schema) {
	t := &table{loader: l, schema: s, file: f.Name}
	l.tables[s] = t
	g, err := readCSV(f.Data, s.headings)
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
			missing.Add(string(s.name), strings.ReplaceAll(string(s.name), "_", " "))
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
