package grid

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

// A Workbook is an XLSX file whose sheets can be read. They are streamed from the archive here,
// because excelize's own stream gives no cell's type or format, and ends quietly at damaged XML.
type Workbook struct {
	Sheets []Sheet

	parts    map[string]*zip.File // by lower-case path
	strings  []string
	formats  []*format // by style
	masks    masker
	from1904 bool
	// stale is set by programs that write 0 for every formula, and leave the sums to whoever opens the file.
	stale bool
	allowance
}

// A Sheet is one of a workbook's sheets of cells.
type Sheet struct {
	Name   string
	Hidden bool
	part   string
}

const (
	largestUnpacked = 1000 << 20
	largestIndex    = 32 << 20 // of the parts that are read whole
	mostSheets      = 500

	zipMagic, compoundMagic = "PK\x03\x04", "\xd0\xcf\x11\xe0"

	// SaveAsXLSX is what to do with a spreadsheet in any other form.
	SaveAsXLSX = "open it, and save or export it as an Excel workbook (.xlsx)"
)

var errDamaged = &Error{Why: "this workbook is damaged, or is no workbook; " + SaveAsXLSX}

// IsWorkbook reports whether a file begins as a workbook of any kind does.
func IsWorkbook(data []byte) bool {
	return bytes.HasPrefix(data, []byte(zipMagic)) || bytes.HasPrefix(data, []byte(compoundMagic))
}

// OpenWorkbook reads what a workbook's sheets have in common.
func OpenWorkbook(data []byte) (*Workbook, error) {
	if bytes.HasPrefix(data, []byte(compoundMagic)) {
		if bytes.Contains(data, []byte("E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00")) { // the name of its EncryptedPackage
			return nil, &Error{Why: "this workbook is locked with a password; save a copy without one"}
		}
		return nil, &Error{Why: "this is Excel's old .xls format, which cannot be read; " + SaveAsXLSX}
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errDamaged
	}
	w := &Workbook{parts: map[string]*zip.File{}}
	left := uint64(largestUnpacked)
	for _, f := range archive.File {
		if f.UncompressedSize64 > left { // archive/zip never unpacks more than a part claims
			return nil, &Error{Why: fmt.Sprintf("this workbook unpacks to more than %d MB; copy the kitchen's sheets into a new one", largestUnpacked>>20)}
		}
		left -= f.UncompressedSize64
		w.parts[strings.ToLower(strings.ReplaceAll(f.Name, `\`, "/"))] = f
	}
	if err := w.readIndex(); err != nil {
		return nil, err
	}
	return w, nil
}

// A link leads from one part of a workbook to another.
type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// linksFrom returns links with the last word of their type, and the whole path of their target.
func (w *Workbook) linksFrom(part string) ([]link, error) {
	var found struct {
		All []link `xml:"Relationship"`
	}
	folder, name := path.Split(part)
	err := w.decode(folder+"_rels/"+name+".rels", &found)
	for i, l := range found.All {
		if !path.IsAbs(l.Target) {
			l.Target = path.Join("/", folder, l.Target)
		}
		found.All[i] = link{l.ID, path.Base(l.Type), strings.ToLower(l.Target[1:])}
	}
	return found.All, err
}

func (w *Workbook) mainPart() (string, error) {
	links, _ := w.linksFrom("") // without them, it is no workbook
	for _, l := range links {
		if l.Type == "officeDocument" && path.Ext(l.Target) == ".xml" {
			return l.Target, nil
		}
	}
	return "", &Error{Why: "this is not an Excel workbook; if it is a spreadsheet, " + SaveAsXLSX}
}

func (w *Workbook) readIndex() error {
	var index struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Calculation struct {
			OnLoad bool `xml:"fullCalcOnLoad,attr"`
		} `xml:"calcPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			Link  string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	main, err := w.mainPart()
	if err != nil {
		return err
	}
	links, err := w.linksFrom(main)
	if err != nil || w.decode(main, &index) != nil || len(index.Sheets) == 0 {
		return errDamaged
	}
	if len(index.Sheets) > mostSheets {
		return &Error{Why: fmt.Sprintf("this workbook has more than %d sheets; copy the kitchen's into a new one", mostSheets)}
	}
	w.from1904, w.stale = index.Properties.From1904, index.Calculation.OnLoad
	byID, byType := map[string]link{}, map[string]string{}
	for _, l := range links {
		byID[l.ID], byType[l.Type] = l, l.Target
	}
	for _, s := range index.Sheets {
		switch l, linked := byID[s.Link]; {
		case !linked:
			return errDamaged
		case slices.ContainsFunc(w.Sheets, func(other Sheet) bool { return other.part == l.Target }):
			return errDamaged
		case l.Type == "worksheet": // not a chart
			w.Sheets = append(w.Sheets, Sheet{s.Name, s.State != "" && s.State != "visible", l.Target})
		}
	}
	if err := w.readFormats(byType["styles"]); err != nil {
		return err
	}
	return w.readStrings(byType["sharedStrings"])
}

func (w *Workbook) readFormats(part string) error {
	type numberFormat struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Own   []numberFormat `xml:"numFmts>numFmt"`
		Cells []numberFormat `xml:"cellXfs>xf"`
	}
	if part == "" {
		return nil
	}
	if err := w.decode(part, &styles); err != nil {
		return err
	}
	byID := map[int]*format{}
	for _, own := range styles.Own {
		byID[own.ID] = parseFormat(own.Code)
	}
	for _, style := range styles.Cells {
		if byID[style.ID] == nil {
			byID[style.ID] = parseFormat(builtInFormat(style.ID))
		}
		w.formats = append(w.formats, byID[style.ID])
	}
	return nil
}

func (w *Workbook) readStrings(part string) error {
	if part == "" {
		return nil
	}
	return w.stream(part, func(s *stream) error {
		for s.next() {
			if s.opens("si") {
				text := s.richText()
				if err := w.spend(1, len(text)); err != nil {
					return err
				}
				w.strings = append(w.strings, text)
			}
		}
		return nil
	})
}

func (w *Workbook) open(part string) (io.ReadCloser, error) {
	if f := w.parts[part]; f != nil {
		if r, err := f.Open(); err == nil {
			return r, nil
		}
	}
	return nil, errDamaged
}

func (w *Workbook) decode(part string, into any) error {
	r, err := w.open(part)
	if err != nil {
		return err
	}
	defer r.Close()
	if xml.NewDecoder(io.LimitReader(r, largestIndex)).Decode(into) != nil {
		return errDamaged
	}
	return nil
}
