package grid

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// Read reads one of the workbook's sheets.
func (w *Workbook) Read(sheet Sheet, how Reading) (Grid, error) {
	c := &collector{Reading: how, allowance: &w.allowance}
	var merged []string
	err := w.stream(sheet.part, func(s *stream) (err error) {
		var row Record
		column, width := 0, 0
		for err == nil && !c.isDone() && s.next() {
			switch {
			case s.opens("row"):
				number, _ := strconv.Atoi(s.attribute("r"))
				hidden, _ := strconv.ParseBool(s.attribute("hidden"))
				row, column = Record{Number: max(number, row.Number+1), Hidden: hidden}, 0
			case s.opens("c"):
				column, err = w.readCell(s, &row, column+1, width)
			case s.closes("row"):
				width, err = len(row.Cells), c.add(row)
				row = Record{Number: row.Number}
			case s.opens("mergeCell"):
				area := s.attribute("ref")
				merged, err = append(merged, area), w.spend(1, len(area))
			}
		}
		return err
	})
	for i := 0; err == nil && i < len(merged); i++ {
		err = c.merge(merged[i])
	}
	return Grid{Records: c.records}, err
}

// readCell returns the cell's column, counted from 1, which is the next unless the cell says otherwise.
func (w *Workbook) readCell(s *stream, row *Record, next, usualWidth int) (column int, err error) {
	column = next
	if name := s.attribute("r"); name != "" {
		column, err = excelize.ColumnNameToNumber(strings.TrimRight(name, "0123456789"))
		if err != nil || column < 1 {
			return 0, errDamaged
		}
	}
	text, kind, err := w.valueIn(s)
	switch {
	case err != nil || strings.TrimSpace(text) == "":
		return column, err
	case column > mostColumns:
		return 0, tooWide(row.Number)
	case row.Cells == nil:
		row.Cells = make([]string, 0, min(usualWidth, 32))
	}
	row.Set(column-1, text, kind)
	return column, nil
}

func (w *Workbook) valueIn(s *stream) (string, Kind, error) {
	holds, style := s.attribute("t"), s.attribute("s")
	var value string
	var hasValue, isFormula bool
	for depth := s.depth; s.within(depth); {
		switch {
		case s.opens("v"):
			value, hasValue = s.text(), true
		case s.opens("is"):
			value, hasValue = s.richText(), true
		case s.opens("f"):
			isFormula = true
		}
	}
	switch {
	case isFormula && (!hasValue || value == "" && holds != "str" || value == "0" && w.stale):
		return "=", Uncalculated, nil
	case value == "" || holds == "inlineStr":
		return value, Text, nil
	}
	switch holds {
	case "s":
		at, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil || at < 0 || at >= len(w.strings) {
			return "", Text, errDamaged
		}
		return w.strings[at], Text, nil
	case "str":
		return unescape(value), Text, nil
	case "b":
		yes, _ := strconv.ParseBool(value)
		return strings.ToUpper(strconv.FormatBool(yes)), Text, nil
	case "e":
		return value, Failed, nil
	case "d":
		return w.formatOf(style).showISO(value), Date, nil
	}
	text, kind := w.formatOf(style).show(value, w.from1904, &w.masks)
	return text, kind, nil
}

func (w *Workbook) formatOf(style string) *format {
	if at, _ := strconv.Atoi(cmp.Or(style, "0")); at >= 0 && at < len(w.formats) {
		return w.formats[at]
	}
	return &format{}
}

// merge gives a merged cell's text to each of its rows, in its first column. What it covers cannot
// be seen, and so is not read.
func (c *collector) merge(area string) error {
	from, to, _ := strings.Cut(area, ":")
	left, top, fromErr := excelize.CellNameToCoordinates(from)
	right, bottom, toErr := excelize.CellNameToCoordinates(cmp.Or(to, from))
	if fromErr != nil || toErr != nil {
		return errDamaged
	}
	first, found := slices.BinarySearchFunc(c.records, top, func(r Record, number int) int { return r.Number - number })
	text, kind := "", Text
	if found {
		text, kind = c.records[first].Cell(left-1), c.records[first].Kind(left-1)
	}
	for i := first; i < len(c.records) && c.records[i].Number <= bottom; i++ {
		r := &c.records[i]
		if err := c.spend(1+max(min(right, len(r.Cells))-left, 0), len(text)); err != nil {
			return err
		}
		for at := left - 1; at < min(right, len(r.Cells)); at++ {
			r.Set(at, "", Text)
		}
		if text == "" {
			continue
		}
		if err := c.spend(max(left-len(r.Cells), 0), 0); err != nil {
			return err
		}
		r.Set(left-1, text, kind)
		r.Banner = right > left && r.Filled() == 1
		if kind == Number {
			kind = MergedNumber
		}
	}
	return nil
}
