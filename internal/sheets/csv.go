package sheets

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// A grid is the text of a sheet, whatever kind of file it came from.
type grid struct {
	records []record
	// continental is set if the file was saved as it is where a comma is the decimal mark.
	continental bool
}

// A record is a row of a grid.
type record struct {
	number int // as a spreadsheet shows it
	cells  []string
}

// A syntaxError says why a file is no grid.
type syntaxError struct {
	row int
	why string
}

func (e *syntaxError) Error() string { return e.why }

// headingsWithin is how far down a title may push the headings.
const headingsWithin = 20

// readCSV reads delimited text. The delimiter is the one under which headings finds the most.
func readCSV(data []byte, headings func(cells []string) int) (grid, error) {
	text, err := decode(data)
	if err != nil {
		return grid{}, err
	}
	if first, rest, _ := strings.Cut(text, "\n"); len(first) == len("sep=;") && strings.HasPrefix(first, "sep=") {
		text = rest // Excel's hint, which it does not show as a row
	}
	delimiter := delimiterOf(text, headings)
	records, err := split(text, delimiter, false)
	if err != nil {
		// A stray quote is common, as in 8" cake, and harmless unless it swallows what follows.
		lenient, lenientErr := split(text, delimiter, true)
		if lenientErr != nil || slices.ContainsFunc(lenient, func(r record) bool { return swallows(r, delimiter) }) {
			return grid{}, err
		}
		records = lenient
	}
	return grid{records, delimiter == ';'}, nil
}

func swallows(r record, delimiter rune) bool {
	return slices.ContainsFunc(r.cells, func(text string) bool {
		return strings.Contains(text, "\n") || strings.Contains(text, `"`) && strings.ContainsRune(text, delimiter)
	})
}

// decode returns UTF-8 with plain line ends. What is neither UTF-8 nor UTF-16 is taken to be
// Windows-1252, which is what a spreadsheet's plain "CSV" means in western Europe and the Americas.
func decode(data []byte) (string, error) {
	starts := func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }
	var err error
	switch {
	case starts("PK\x03\x04"), starts("\xd0\xcf\x11\xe0"):
		return "", &syntaxError{why: "this is a workbook under another name; open it and save it as CSV"}
	case starts("\xff\xfe"), len(data) > 1 && data[1] == 0:
		data, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(data)
	case starts("\xfe\xff"), starts("\x00"):
		data, err = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Bytes(data)
	case !utf8.Valid(data):
		data = mendUTF8(data)
	}
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return "", &syntaxError{why: "this is not text; save the table as CSV UTF-8"}
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "", "\u200b", "", "\x1a", "").Replace(string(data)), nil
}

// mendUTF8 goes byte by byte, because a file that two programs have written to may hold both encodings.
func mendUTF8(data []byte) []byte {
	mended := make([]byte, 0, len(data))
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(data[0])
		}
		mended, data = utf8.AppendRune(mended, r), data[size:]
	}
	return mended
}

func delimiterOf(text string, headings func([]string) int) rune {
	lines := strings.SplitN(text, "\n", headingsWithin+1)
	best, most := ',', 0
	for _, line := range lines[:min(len(lines), headingsWithin)] {
		for _, delimiter := range ",;\t|" {
			// A line that does not hold the delimiter can still be the heading of a single column.
			if n := headings(strings.Split(line, string(delimiter))); n > most || n == most && n > 0 && isBetter(line, delimiter, best) {
				best, most = delimiter, n
			}
		}
	}
	return best
}

func isBetter(line string, delimiter, than rune) bool {
	return strings.Count(line, string(delimiter)) > strings.Count(line, string(than))
}

func split(text string, delimiter rune, lenient bool) ([]record, error) {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = delimiter, -1, lenient, delimiter != '\t'
	var records []record
	wrapped := 0 // line breaks inside cells, which a spreadsheet does not count as rows
	for {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			return records, nil
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, &syntaxError{bad.StartLine - wrapped, `a quotation mark is out of place; close it, or put the cell in quotes and double the mark, as in "8"" cake"`}
		}
		line, _ := r.FieldPos(0)
		records = append(records, record{line - wrapped, cells})
		for _, text := range cells {
			wrapped += strings.Count(text, "\n")
		}
	}
}
