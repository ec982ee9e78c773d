package receipt

import (
	"fmt"

	"github.com/promisepatch/promisepatch/engine"
)

func (v *verifier) checkAudit(strands [][]byte, tallies []Tallied) {
	places := make(map[engine.OrderID]int, len(tallies))
	for i, tally := range tallies {
		places[tally.Order] = i
	}
	v.strands = map[Subject]map[int]Entry{}
	var met roll
	for _, text := range strands {
		strand := objectOf(text)
		order, isNamed := exactly[engine.OrderID](strand.take("order"))
		place, isListed := places[order]
		if !isNamed {
			v.find(theFile, "an audit that names no order", added)
			continue
		}
		of, fault := subjectOf(order), added
		if isListed {
			fault = met.tick(place)
		}
		if fault != "" {
			v.find(of, "audit", fault)
		}
		if fault == "" || fault == misplaced {
			v.strands[of] = v.checkStrand(tallies[place], v.list(of, strand, "entries"))
			v.compare(of, "the audit's ", strand, nil)
		}
	}
	for place, tally := range tallies {
		if !met.seen[place] {
			v.find(subjectOf(tally.Order), "audit", missing)
		}
	}
	v.blamesAudit = map[Subject]bool{}
	for _, f := range v.Altered {
		v.blamesAudit[f.Of] = true
	}
}

func entryName(number int, event string) string {
	if event == "" {
		return fmt.Sprintf("audit entry %d", number)
	}
	return fmt.Sprintf("audit entry %d (%s)", number, event)
}

func (v *verifier) checkStrand(tally Tallied, texts [][]byte) map[int]Entry {
	of, entries, misshapen := subjectOf(tally.Order), map[int]Entry{}, map[int]bool{}
	var met roll
	for _, text := range texts {
		e, isExact := exactly[Entry](text)
		if !isExact && e.Number == 0 {
			e.Number = met.last + 1
		}
		fault := added
		if e.Number >= 1 && e.Number <= tally.Entries {
			fault = met.tick(e.Number)
		}
		if fault != "" {
			v.find(of, entryName(e.Number, e.Event), fault)
		}
		if fault == "" || fault == misplaced {
			entries[e.Number], misshapen[e.Number] = e, !isExact
		}
	}
	v.Entries += len(entries)
	v.checkChain(tally, entries, misshapen)
	return entries
}

// checkChain blames only the entry that is wrong: the next may follow the digest that it has, or the one that it should have.
func (v *verifier) checkChain(tally Tallied, entries map[int]Entry, misshapen map[int]bool) {
	of := subjectOf(tally.Order)
	var stated, due Digest
	for n, isLinked, gaps := 1, true, 0; n <= tally.Entries && gaps < mostGaps; n++ {
		e, isThere := entries[n]
		if !isThere {
			v.find(of, entryName(n, ""), missing)
			isLinked, gaps = false, gaps+1
			continue
		}
		chained := e.Chained(stated, v.Case, tally.Order)
		follows := !isLinked || e.Digest == chained || e.Digest == e.Chained(due, v.Case, tally.Order)
		switch {
		case !follows || misshapen[n]:
			v.find(of, entryName(n, e.Event), altered)
		case n == tally.Entries && e.Digest != tally.Digest:
			v.find(of, entryName(n, e.Event)+", or one before it,", altered)
		}
		stated, due, isLinked = e.Digest, chained, !misshapen[n]
	}
}

// mostGaps bounds the work on a strand whose length is a lie.
const mostGaps = 100
