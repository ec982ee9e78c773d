package shops

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/store/pgtext"
)

// A slot is the columns of one line, such as "Product Item 2 Name", by their position. The column
// "line_item_2", which has the whole line packed in it, has no name.
type slot []slotColumn

type slotColumn struct {
	at   int
	name string
}

var slotHeading = regexp.MustCompile(`(?i)^(?:product[ _]?item[ _]?(\d{1,4})[ _]?(\D.*)|line[ _]?item[ _]?(\d{1,4}))$`)

func slotsIn(headings []string) (slots []slot) {
	byNumber := map[int]slot{}
	for at, heading := range headings {
		if m := slotHeading.FindStringSubmatch(heading); m != nil {
			number, _ := strconv.Atoi(m[1] + m[3])
			byNumber[number] = append(byNumber[number], slotColumn{at, m[2]})
		}
	}
	for _, number := range slices.Sorted(maps.Keys(byNumber)) {
		slots = append(slots, byNumber[number])
	}
	return slots
}

// fieldsIn puts the packed ones last, because the separate columns are those that an owner corrects.
func (s slot) fieldsIn(r row) (fields []Field) {
	var packed []Field
	for _, column := range s {
		if text := r.Cell(column.at); column.name == "" {
			packed = append(packed, unpack(text)...)
		} else if text != "" {
			fields = append(fields, Field{column.name, text})
		}
	}
	return append(fields, packed...)
}

// metaMark keeps an option that is called "name" from being taken for the item's.
const metaMark = "meta:"

// unpack reads a cell such as "name:Tart - Large|sku:T1|quantity:2|meta:pa_size:large".
func unpack(packed string) (fields []Field) {
	for part := range strings.SplitSeq(packed, "|") {
		part, isMeta := strings.CutPrefix(strings.TrimSpace(part), metaMark)
		f := fieldIn(part)
		if isMeta {
			f.Name = metaMark + f.Name
		}
		fields = append(fields, f)
	}
	return fields
}

// metaIn reads the JSON of the column item_meta. Anything else is one option, as it is written.
func metaIn(text string) (fields []Field) {
	var all []struct {
		Key   string
		Value json.RawMessage
	}
	if json.Unmarshal([]byte(text), &all) != nil {
		return []Field{{metaMark, text}}
	}
	for _, meta := range all {
		value := string(meta.Value)
		_ = json.Unmarshal(meta.Value, &value) // what is no string stays as it is
		fields = append(fields, Field{metaMark + meta.Key, pgtext.WithoutNULs(value)})
	}
	return fields
}

// bookkeeping is what a line holds that is no option.
var bookkeeping = []string{"id", "productid", "variationid", "total", "subtotal", "tax", "totaltax", "subtotaltax", "taxdata", "refunded"}

func itemOf(fields []Field) (i item) {
	var meta []Field
	for _, f := range fields {
		name := strings.TrimPrefix(f.Name, metaMark)
		switch k := engine.Squash(f.Name); {
		case f.Value == "" || strings.HasPrefix(name, "_"): // WordPress hides such names from customers
		case k == "name":
			i.name = cmp.Or(i.name, f.Value)
		case k == "sku":
			i.sku = cmp.Or(i.sku, f.Value)
		case k == "quantity":
			i.quantity = cmp.Or(i.quantity, f.Value)
		case !slices.Contains(bookkeeping, k):
			meta = append(meta, Field{strings.TrimPrefix(name, "pa_"), f.Value})
		}
	}
	i.name, i.variant, _ = strings.Cut(i.name, " - ")
	// A variation's name lists its attributes: "Tart - Large, Lemon".
	named := strings.Split(i.variant, ",")
	for _, f := range meta {
		isNamed := i.variant != "" && slices.ContainsFunc(named, func(value string) bool { return engine.Squash(value) == engine.Squash(f.Value) })
		if !isNamed && !slices.Contains(i.options, f.String()) {
			i.options = append(i.options, f.String())
		}
	}
	return i
}
