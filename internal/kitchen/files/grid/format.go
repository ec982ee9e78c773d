package grid

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"
)

// A format is what a cell's number format says about the meaning of its number. How many places it
// shows, and with which marks, means nothing.
type format struct {
	date, clock, percent bool
	unit                 string // as in 0.0 "kg"
	mask                 string // for whole numbers, as in "ORD-"0000
}

// builtInFormat returns a code of the same meaning as one that a workbook need not spell out.
func builtInFormat(id int) string {
	within := func(first, last int) bool { return first <= id && id <= last }
	switch {
	case within(9, 10):
		return "0%"
	case within(18, 21), within(32, 35), within(45, 47):
		return "h:mm"
	case id == 22:
		return "yyyy-mm-dd h:mm"
	case within(14, 17), within(27, 36), within(50, 58):
		return "yyyy-mm-dd"
	}
	return ""
}

func parseFormat(code string) *format {
	const longestCode = 255
	f, parser := &format{}, nfp.NumberFormatParser()
	code = code[:min(len(code), longestCode)]
	sections := parser.Parse(code)
	if len(sections) == 0 {
		return f
	}
	var month, digits bool
	isMask := true
	for _, token := range sections[0].Items {
		switch letters := strings.ToLower(token.TValue); token.TType {
		case nfp.TokenTypeDateTimes, nfp.TokenTypeElapsedDateTimes:
			f.date = f.date || strings.ContainsAny(letters, "dy")
			f.clock = f.clock || strings.ContainsAny(letters, "hs") || token.TType == nfp.TokenTypeElapsedDateTimes
			month = true // unless it is beside hours or seconds
		case nfp.TokenTypePercent:
			f.percent = true
		case nfp.TokenTypeZeroPlaceHolder, nfp.TokenTypeHashPlaceHolder:
			f.unit, digits = "", true
		case nfp.TokenTypeLiteral:
			f.unit += token.TValue
		case nfp.TokenTypeGeneral, nfp.TokenTypeDigitalPlaceHolder:
			isMask, f.unit = false, ""
		default:
			isMask = false
		}
	}
	f.date = f.date || month && !f.clock
	if isMask && digits && code != "0" {
		f.mask = code
	}
	f.unit = strings.TrimSpace(f.unit)
	if !strings.ContainsFunc(f.unit, unicode.IsLetter) {
		f.unit = ""
	}
	return f
}

const (
	// exactDigits is how many digits of a number a spreadsheet keeps.
	exactDigits = 15
	lastDay     = 2_958_465 // of the year 9999
	dayLayout   = "2006-01-02"
)

// show writes a stored number as a person would have to type it to mean the same.
func (f *format) show(stored string, from1904 bool, masks *masker) (string, Kind) {
	n, err := strconv.ParseFloat(strings.TrimSpace(stored), 64)
	switch {
	case err != nil || math.IsNaN(n) || math.IsInf(n, 0):
		return "#NUM!", Failed
	case f.date && n >= 0 && n <= lastDay:
		days, part := math.Modf(n)
		day, _ := excelize.ExcelDateToTime(days, from1904) // only a negative number fails
		return f.showTime(day.Add(time.Duration(secondsIn(part)) * time.Second)), Date
	case f.clock && n >= 0 && n <= lastDay:
		seconds := secondsIn(n)
		return fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60), Text
	case f.percent:
		return decimalOf(n*100) + "%", Number
	}
	text := decimalOf(n)
	if f.mask != "" && strings.Trim(text, "0123456789") == "" {
		// A mask such as 0"."00 may decorate an id, and must never make another number of it.
		masked := masks.show(f, math.Round(n))
		if shown, err := strconv.ParseFloat(masked, 64); masked != "" && (errors.Is(err, strconv.ErrSyntax) || shown == math.Round(n)) {
			return masked, Number
		}
		return text, Number
	}
	return strings.TrimSpace(text + " " + f.unit), Number
}

func secondsIn(days float64) int64 { return int64(math.Round(days * 24 * 60 * 60)) }

// showTime does not take a date for its midnight, unless the cell shows that.
func (f *format) showTime(t time.Time) string {
	if !f.clock && t.Equal(t.Truncate(24*time.Hour)) {
		return t.Format(dayLayout)
	}
	return strings.TrimSuffix(t.Format(time.DateTime), ":00")
}

// showISO is for the few programs that store a date as text. It is what the clocks show, whatever its zone says.
func (f *format) showISO(stored string) string {
	t, err := time.Parse("2006-01-02T15:04:05", strings.TrimSuffix(stored, "Z"))
	if err != nil {
		return stored
	}
	return f.showTime(t.Round(time.Second))
}

// decimalOf drops the noise of binary arithmetic. A number too long to be exact keeps its exponent,
// so that it is not taken for an id.
func decimalOf(n float64) string {
	const places = 12
	if math.Abs(n) >= math.Pow10(exactDigits) {
		return strconv.FormatFloat(n, 'E', -1, 64)
	}
	whole := len(strconv.FormatInt(int64(math.Abs(n)), 10))
	text := strconv.FormatFloat(n, 'f', max(min(places, exactDigits-whole), 1), 64)
	text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	if text == "-0" {
		return "0"
	}
	return text
}

// A masker has excelize show whole numbers as a format does. excelize formats only cells, so it
// keeps a workbook of one cell.
type masker struct{ scratch *excelize.File }

// show returns nothing if excelize does not take the format.
func (m *masker) show(f *format, n float64) string {
	const sheet, at = "Sheet1", "A1"
	if m.scratch == nil {
		m.scratch = excelize.NewFile() // it stays in memory, and so needs no closing
	}
	style, err := m.scratch.NewStyle(&excelize.Style{CustomNumFmt: &f.mask})
	if errors.Join(err, m.scratch.SetCellStyle(sheet, at, at, style), m.scratch.SetCellFloat(sheet, at, n, -1, 64)) != nil {
		return ""
	}
	shown, _ := m.scratch.GetCellValue(sheet, at) // the cell exists
	return strings.TrimSpace(shown)
}
