package receipt

import (
	"bytes"
	"encoding/json"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A file is taken apart leniently, so that a fault is blamed on the part that has it. Each part is then read strictly.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// asUTF8 undoes what Notepad and PowerShell do to a text: a byte order mark, and UTF-16.
func asUTF8(file []byte) []byte {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err != nil {
		return file
	}
	return text
}

// canonical returns JSON in the form of RFC 8785, and nothing if it has none, as with a repeated name.
func canonical(text []byte) []byte {
	value := jsontext.Value(bytes.Clone(text))
	if value.Canonicalize(jsontext.AllowDuplicateNames(false), jsontext.AllowInvalidUTF8(false)) != nil {
		return nil
	}
	return value
}

// decodeStrictly reads JSON, and reports whether it says all that a T does and nothing else. Decoding alone
// accepts unknown, missing, null and repeated members, and names in another case.
func decodeStrictly[T any](text []byte) (value T, ok bool) {
	text = canonical(text)
	if json.Unmarshal(text, &value) != nil {
		return value, false
	}
	again, err := json.Marshal(value)
	return value, err == nil && bytes.Equal(text, canonical(again))
}

// An object is the members of a JSON object. One whose name is repeated has no value, so it fits no digest.
type object map[string][]byte

// objectOf returns nil for anything but an object.
func objectOf(text []byte) object {
	members := object{}
	if !walk(text, '{', func(name string, value []byte) {
		if _, isRepeated := members[name]; isRepeated {
			value = nil
		}
		members[name] = value
	}) {
		return nil
	}
	return members
}

func listOf(text []byte) (elements [][]byte, ok bool) {
	ok = walk(text, '[', func(_ string, value []byte) { elements = append(elements, value) })
	return elements, ok
}

// walk visits what an object or an array holds, as slices of text, and reports whether it is one.
func walk(text []byte, kind jsontext.Kind, visit func(name string, value []byte)) bool {
	d := jsontext.NewDecoder(bytes.NewBuffer(text), lenient...)
	if first, err := d.ReadToken(); err != nil || first.Kind() != kind {
		return false
	}
	for d.PeekKind() != '}' && d.PeekKind() != ']' {
		var name string
		if kind == '{' {
			token, err := d.ReadToken()
			if err != nil {
				return false
			}
			name = token.String()
		}
		value, err := d.ReadValue()
		if err != nil {
			return false
		}
		end := int(d.InputOffset())
		visit(name, text[end-len(value):end])
	}
	return true
}

func (o object) digests() map[string]Digest {
	digests := make(map[string]Digest, len(o))
	for name, value := range o {
		digests[name] = sum(canonical(value))
	}
	return digests
}

// take removes a member, so that what is left at the end is what nobody expected.
func (o object) take(name string) []byte {
	value := o[name]
	delete(o, name)
	return value
}
