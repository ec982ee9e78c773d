package receipt

import (
	"fmt"

	"github.com/promisepatch/promisepatch/engine"
)

// checkAudit checks that the file has exactly the strands that its contents list, and that each is intact.
func (v *verifier) checkAudit(strands [][]byte, tallies []Tallied) {
	places := make(map[engine.OrderID]int, len(tallies))
	for i, tally := range tallies {
		places[tally.Order] = i
	}
	v.strands = map[Subject]map[int]Entry{}
	var sequence sequenceChecker
	for _, text := range strands {
		strand := objectOf(text)
		order, isNamed := decodeStrictly[engine.OrderID](strand.take("order"))
		place, isListed := places[order]
		if !isNamed {
			v.addFinding(theFile, "an audit that names no order", added)
			continue
		}
		of, fault := subjectOf(order), added
		if isListed {
			fault = sequence.record(place)
		}
		if fault != "" {
			v.addFinding(of, "audit", fault)
		}
		if fault == "" || fault == misplaced {
			v.strands[of] = v.checkStrand(tallies[place], v.list(of, strand, "entries"))
			v.compare(of, "the audit's ", strand, nil)
		}
	}
	for place, tally := range tallies {
		if !sequence.seen[place] {
			v.addFinding(subjectOf(tally.Order), "audit", missing)
		}
	}
	v.hasAuditFinding = map[Subject]bool{}
	for _, f := range v.Altered {
		v.hasAuditFinding[f.Of] = true
	}
}

func entryName(number int, event string) string {
	if event == "" {
		return fmt.Sprintf("audit entry %d", number)
	}
	return fmt.Sprintf("audit entry %d (%s)", number, event)
}

func (v *verifier) checkStrand(tally Tallied, texts [][]byte) map[int]Entry {
	of, entries, malformed := subjectOf(tally.Order), map[int]Entry{}, map[int]bool{}
	var sequence sequenceChecker
	for _, text := range texts {
		e, isExact := decodeStrictly[Entry](text)
		if !isExact && e.Number == 0 {
			e.Number = sequence.last + 1
		}
		fault := added
		if e.Number >= 1 && e.Number <= tally.Entries {
			fault = sequence.record(e.Number)
		}
		if fault != "" {
			v.addFinding(of, entryName(e.Number, e.Event), fault)
		}
		if fault == "" || fault == misplaced {
			entries[e.Number], malformed[e.Number] = e, !isExact
		}
	}
	v.Entries += len(entries)
	v.checkChain(tally, entries, malformed)
	return entries
}

// checkChain blames only the entry that is wrong: the next may follow the digest that it has, or the one that it should have.
func (v *verifier) checkChain(tally Tallied, entries map[int]Entry, malformed map[int]bool) {
	of := subjectOf(tally.Order)
	var stated, due Digest
	for n, isLinked, gaps := 1, true, 0; n <= tally.Entries && gaps < maxGaps; n++ {
		e, isThere := entries[n]
		if !isThere {
			v.addFinding(of, entryName(n, ""), missing)
			isLinked, gaps = false, gaps+1
			continue
		}
		chained := e.Chained(stated, v.Case, tally.Order)
		follows := !isLinked || e.Digest == chained || e.Digest == e.Chained(due, v.Case, tally.Order)
		switch {
		case !follows || malformed[n]:
			v.addFinding(of, entryName(n, e.Event), altered)
		case n == tally.Entries && e.Digest != tally.Digest:
			v.addFinding(of, entryName(n, e.Event)+", or one before it,", altered)
		}
		stated, due, isLinked = e.Digest, chained, !malformed[n]
	}
}

// maxGaps bounds the work on a strand that claims a false length.
const maxGaps = 100
