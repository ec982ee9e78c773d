package grid

import (
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"
)

// longestElement is far more than a cell can hold. It keeps one element from filling the memory.
const longestElement = 4 << 20

// A stream walks the XML of one part of a workbook. After an error it has nothing more.
type stream struct {
	source  io.LimitedReader
	decoder *xml.Decoder
	token   xml.Token
	depth   int
	err     error
}

func (w *Workbook) stream(part string, walk func(*stream) error) error {
	r, err := w.open(part)
	if err != nil {
		return err
	}
	defer r.Close()
	s := &stream{source: io.LimitedReader{R: r}}
	s.decoder = xml.NewDecoder(&s.source)
	err = walk(s)
	if s.err != nil && (!errors.Is(s.err, io.EOF) || s.depth != 0 || s.source.N == 0 || s.decoder.InputOffset() == 0) {
		return errDamaged
	}
	return err
}

func (s *stream) next() bool {
	s.source.N = longestElement
	return s.within(-1)
}

// within moves on, unless the element that opened at a depth has ended.
func (s *stream) within(depth int) bool {
	if s.err == nil {
		s.token, s.err = s.decoder.RawToken()
	}
	switch s.token.(type) {
	case xml.StartElement:
		s.depth++
	case xml.EndElement:
		s.depth--
	}
	return s.err == nil && s.depth >= depth
}

func (s *stream) opens(name string) bool {
	start, ok := s.token.(xml.StartElement)
	return ok && start.Name.Local == name
}

func (s *stream) closes(name string) bool {
	end, ok := s.token.(xml.EndElement)
	return ok && end.Name.Local == name
}

// attribute is for an element that has just opened.
func (s *stream) attribute(name string) string {
	start, _ := s.token.(xml.StartElement)
	for _, a := range start.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// text reads an element that has just opened to its end.
func (s *stream) text() string {
	var text strings.Builder
	for depth := s.depth; s.within(depth); {
		if characters, ok := s.token.(xml.CharData); ok {
			text.Write(characters)
		}
	}
	return text.String()
}

// richText is text for a string whose runs may be in several fonts.
func (s *stream) richText() string {
	var runs []string
	for depth := s.depth; s.within(depth); {
		if s.opens("t") {
			runs = append(runs, s.text())
		} else if s.opens("rPh") { // a guide to its pronunciation
			s.text()
		}
	}
	return unescape(strings.Join(runs, ""))
}

func unescape(text string) string {
	if strings.Contains(text, "_x") {
		text = escaped.ReplaceAllStringFunc(text, func(escape string) string {
			character, _ := strconv.Unquote(`"\u` + escape[2:6] + `"`) // half a surrogate pair is nothing
			return character
		})
	}
	if strings.ContainsFunc(text, isUnwritable) {
		return plain(text)
	}
	return text
}
