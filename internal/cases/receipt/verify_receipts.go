package receipt

import (
	"maps"
	"slices"

	"github.com/promisepatch/promisepatch/engine"
)

// checkReceipts checks that the file has exactly the receipts that its contents list, and that each is intact.
func (v *verifier) checkReceipts(texts [][]byte, list []Listed) {
	bySignature, byID := make(map[Signature]int, len(list)), make(map[ID]int, len(list))
	for i, listed := range list {
		bySignature[listed.Signature], byID[listed.ID] = i, i
	}
	var sequence sequenceChecker
	for _, text := range texts {
		signed := objectOf(text)
		parts := objectOf(signed["receipt"])
		// Either will tell which receipt this is, when the other is what was altered.
		id, _ := decodeStrictly[ID](parts["id"])
		signature, _ := decodeStrictly[Signature](signed["signature"])
		place, isListed := bySignature[signature]
		if !isListed {
			place, isListed = byID[id]
		}
		if !isListed {
			v.reportUnlistedReceipt(parts)
			continue
		}
		fault := sequence.record(place)
		if fault != "" {
			v.addFinding(subjectOf(list[place].Order), "receipt", fault)
		}
		if fault != repeated {
			v.checkReceipt(list[place], signed, parts)
		}
	}
	v.Receipts = len(sequence.seen)
	for place, listed := range list {
		if !sequence.seen[place] {
			v.addFinding(subjectOf(listed.Order), "receipt", missing)
		}
	}
	v.reportDeletedReceipts(byID)
}

func (v *verifier) reportUnlistedReceipt(parts object) {
	order, _ := decodeStrictly[engine.OrderID](parts["order"])
	switch id, _ := decodeStrictly[engine.CaseID](parts["case"]); {
	case order == "":
		v.addFinding(theFile, "something that is no receipt", added)
	case id != v.Case:
		v.addFinding(subjectOf(order), "a receipt of another case", added)
	default:
		v.addFinding(subjectOf(order), "a receipt", added)
	}
}

// reportDeletedReceipts finds the receipts that the audit knows of and that were gone before the file was made.
func (v *verifier) reportDeletedReceipts(listed map[ID]int) {
	for _, of := range slices.Sorted(maps.Keys(v.strands)) {
		for _, e := range v.strands[of] {
			if _, isListed := listed[ID(e.Detail)]; !isListed && e.Detail != "" && slices.Contains([]Kind{Amended, Moved, Kept}, Kind(e.Event)) {
				v.addFinding(of, "the receipt for "+entryName(e.Number, e.Event), missing)
			}
		}
	}
}

func (v *verifier) checkReceipt(listed Listed, signed, parts object) {
	of, sound := subjectOf(listed.Order), len(v.Altered)
	if parts == nil {
		v.addFinding(of, "receipt", signed.faultOf("receipt"))
		return
	}
	signed.take("receipt")
	isSigned := v.checkSeal(of, ofReceipt, parts, signed.take("digests"), signed.take("signature"))
	if key, ok := decodeStrictly[Digest](parts["key"]); !isSigned && ok && key != v.key.Fingerprint() {
		v.addFinding(of, "receipt", otherKey)
	}
	// An altered part cannot be trusted, so nothing else is checked against it.
	faults := v.Altered[sound:]
	isSound := func(names ...string) bool {
		return !slices.ContainsFunc(faults, func(f Finding) bool { return slices.Contains(names, f.Part) })
	}
	if isSound("id", "case", "order") {
		v.checkIdentity(listed, parts)
	}
	if heads, _ := decodeStrictly[Heads](parts["audit"]); isSound("audit") {
		v.checkHead(subjectOf(""), heads.Case)
		v.checkHead(of, heads.Order)
	}
	if isSound("personal_digests") {
		digests, _ := decodeStrictly[map[string]Digest](parts["personal_digests"])
		v.checkPersonal(listed, signed, digests)
	}
	signed.take("personal")
	v.compare(of, "", signed, nil)
}

// checkIdentity catches a true receipt that was put in another's row of the database.
func (v *verifier) checkIdentity(listed Listed, parts object) {
	id, _ := decodeStrictly[ID](parts["id"])
	caseID, _ := decodeStrictly[engine.CaseID](parts["case"])
	order, _ := decodeStrictly[engine.OrderID](parts["order"])
	if id != listed.ID || caseID != v.Case || order != listed.Order {
		v.addFinding(subjectOf(listed.Order), "receipt", foreign)
	}
}

// checkHead catches a strand that was cut short or chained anew in the database, which takes no key.
func (v *verifier) checkHead(of Subject, head Head) {
	e, isThere := v.strands[of][head.Entries]
	if head.Entries == 0 || e.Digest == head.Digest || v.hasAuditFinding[of] {
		return
	}
	if isThere {
		v.addFinding(of, "audit", rewritten)
	} else {
		v.addFinding(of, entryName(head.Entries, ""), missing)
	}
	v.hasAuditFinding[of] = true
}

// checkPersonal checks a receipt's personal words against their digests. If the audit records their erasure, they
// must be gone.
func (v *verifier) checkPersonal(listed Listed, signed object, digests map[string]Digest) {
	of, words := subjectOf(listed.Order), objectOf(signed["personal"])
	if words == nil {
		v.addFinding(of, "personal", signed.faultOf("personal"))
		return
	}
	for _, e := range v.strands[of] {
		if e.Event == Erased && ID(e.Detail) == listed.ID {
			v.Erased, digests = append(v.Erased, Erasure{listed.Order, slices.Sorted(maps.Keys(digests)), e.At, e.By}), nil
			break
		}
	}
	v.compare(of, "personal ", words, digests)
}
