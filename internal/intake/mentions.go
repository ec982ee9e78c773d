package intake

import (
	"slices"
	"time"

	"github.com/promisepatch/promisepatch/engine"
)

// Mentioned is all that a sentence could be speaking of, in the order in which it was said.
type Mentioned struct {
	Goods    []engine.Name
	Machines []engine.MachineName
	// Deliveries are named by id, by supplier, or by an ingredient that they are expected to bring.
	Deliveries []engine.DeliveryID
	// Numbers are as they were said, in whatever unit: "500 g" is 500. "Two dozen" is both 2 and 24.
	Numbers []engine.Quantity
}

// Mentions finds a kitchen's names and the numbers in a sentence, whether or not it can be read.
// A name that could mean several things mentions them all.
func Mentions(k engine.Kitchen, sentence string, now time.Time) Mentioned {
	p := newPantry(k, now)
	var m Mentioned
	for _, t := range newLexicon(p).scan(sentence) {
		switch t.symbol {
		case symThing:
			m.Goods = appendNew(m.Goods, t.names)
		case symMachine:
			m.Machines = appendNew(m.Machines, t.names)
		case symAmount:
			m.addNumber(t.amount.number)
			if t.amount.unit.Canonical() == "dozen" {
				m.addNumber(t.amount.number.Mul(dozen))
			}
		}
		m.Deliveries = appendNew(m.Deliveries, p.deliveriesWhere(t.refersTo))
	}
	return m
}

func (m *Mentioned) addNumber(number engine.Quantity) {
	if !slices.ContainsFunc(m.Numbers, number.Equal) {
		m.Numbers = append(m.Numbers, number)
	}
}

func (t token) refersTo(line engine.DeliveryLine) bool {
	if t.symbol == symDelivery {
		return t.means(string(line.Delivery))
	}
	return line.Received == nil && (t.symbol == symSupplier && t.means(line.Supplier) || t.symbol == symThing && t.means(string(line.Ingredient)))
}

func appendNew[To, From ~string](all []To, more []From) []To {
	for _, name := range more {
		if !slices.Contains(all, To(name)) {
			all = append(all, To(name))
		}
	}
	return all
}
