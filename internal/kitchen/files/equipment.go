package files

import (
	"slices"
	"strconv"

	"github.com/promisepatch/promisepatch/engine"
)

func (l *loader) readEquipment() {
	var rows []row
	seen := register{}
	for r := range l.each(equipmentTable) {
		m := engine.Machine{Name: engine.MachineName(r.name("equipment")), Aliases: r.list("aliases"), Capacity: capacityIn(r)}
		if r.need("equipment") && seen.first(r, "equipment", string(m.Name)) {
			l.machines.Add(m.Name, m.Aliases...)
			l.kitchen.Machines, rows = append(l.kitchen.Machines, m), append(rows, r)
		}
	}
	for i, r := range rows { // an alternative may be further down
		m := &l.kitchen.Machines[i]
		for _, text := range l.machinesListed(r) {
			switch other, ok := refer(r, "alternatives", text, l.machines, equipmentTable); {
			case !ok || slices.Contains(m.Alternatives, other):
			case other == m.Name:
				r.fail("alternatives", "%s cannot stand in for itself; name other equipment, or leave it blank", other)
			default:
				m.Alternatives = append(m.Alternatives, other)
			}
		}
	}
}

// machinesListed is the list of alternatives, in which a name may itself hold a comma.
func (l *loader) machinesListed(r row) (listed []string) {
	for rest := r.text("alternatives"); rest != ""; {
		const longestName = 500
		end := 0
		for at, c := range rest + "|" {
			if at > longestName && end > 0 {
				break
			}
			if isSeparator(c) {
				if _, known := l.machines.Lookup(rest[:at]); known || end == 0 {
					end = at + 1
				}
			}
		}
		listed, rest = append(listed, plainName(rest[:end-1])), rest[min(end, len(rest)):]
	}
	return listed
}

func capacityIn(r row) int {
	text, notation := r.figure("capacity")
	if text == "" {
		return 1
	}
	q, _ := notation.Number(text) // what is no number is 0, and refused with it
	capacity, err := strconv.Atoi(q.String())
	if err != nil || capacity < 1 {
		r.fail("capacity", "'%s' is not a number of tasks at once; write a whole number, 1 or more", text)
	}
	return capacity
}

// machineIn returns the equipment that a row names, if it names any. A kitchen that lists no
// equipment has whatever machines it mentions, with no alternatives.
func (l *loader) machineIn(r row) engine.MachineName {
	mentioned := engine.MachineName(r.name("equipment"))
	if _, known := l.machines.Lookup(string(mentioned)); !known && mentioned != "" && !r.isOwn && (!l.isGiven(equipmentTable) || l.tables[equipmentTable].isBare) && l.lookalikes[equipmentTable] == "" {
		l.machines.Add(mentioned)
		l.kitchen.Machines = append(l.kitchen.Machines, engine.Machine{Name: mentioned})
	}
	name, _ := refer(r, "equipment", r.text("equipment"), l.machines, equipmentTable)
	return name
}
