package receipt

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// Verify checks a file against a kitchen's key. It returns an error only if the file cannot be judged:
// it is not one of receipts, is of a newer format, or was signed with another key.
func Verify(file []byte, key Key) (Report, error) {
	cover, err := parseFile(asUTF8(file))
	if err != nil {
		return Report{}, err
	}
	v := verifier{key: key}
	receipts, audit := v.list(theFile, cover, "receipts"), v.list(theFile, cover, "audit")
	isSigned := v.checkSeal(theFile, ofFile, cover, cover.take("digests"), cover.take("signature"))
	contents, _ := decodeStrictly[Contents](cover.take("contents"))
	v.readCover(cover)
	if !isSigned && v.Key != key.Fingerprint() {
		return Report{}, fmt.Errorf("it was not signed with this key, whose fingerprint is %.16s; it names the key %.16s", key.Fingerprint(), v.Key)
	}
	// Every entry is chained to the case's id and counted in the contents, so without those all would be blamed.
	if slices.ContainsFunc(v.Altered, func(f Finding) bool { return f.Part == "case" }) || contents.Audit == nil {
		return v.Report, nil
	}
	v.checkAudit(audit, contents.Audit)
	v.checkReceipts(receipts, contents.Receipts)
	return v.Report, nil
}

func parseFile(text []byte) (object, error) {
	const notOurs = "it is not a file of receipts"
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New(notOurs + ": it is empty")
	}
	if !jsontext.Value(text).IsValid(lenient...) {
		return nil, fmt.Errorf("%s, or it is damaged: %w", notOurs, json.Unmarshal(text, new(json.RawMessage)))
	}
	file := objectOf(text)
	if format, _ := decodeStrictly[int](file["format"]); format > Format {
		return nil, fmt.Errorf("it has format %d, and this PromisePatch reads up to format %d: use a newer one", format, Format)
	}
	if file["receipts"] != nil || file["contents"] != nil {
		return file, nil
	}
	if refusal, ok := decodeStrictly[string](file["detail"]); ok {
		return nil, fmt.Errorf("%s, but a refusal to give them: %q", notOurs, refusal)
	}
	return nil, errors.New(notOurs + `: it has no "receipts"`)
}

type verifier struct {
	Report
	key     Key
	strands map[Subject]map[int]Entry // by their numbers
	// hasAuditFinding marks the strands that have a finding, to which a receipt's head would add nothing.
	hasAuditFinding map[Subject]bool
}

func (v *verifier) addFinding(of Subject, part string, fault Fault) {
	v.Altered = append(v.Altered, Finding{of, part, fault})
}

// readCover reads what it can. Its seal has already named any member that is not as it should be.
func (v *verifier) readCover(cover object) {
	members := map[string]json.RawMessage{}
	for name, value := range cover {
		members[name] = canonical(value)
	}
	if text, err := json.Marshal(members); err == nil {
		_ = json.Unmarshal(text, &v.Cover)
	}
}

// list takes the elements of an array out of an object.
func (v *verifier) list(of Subject, from object, name string) [][]byte {
	fault := from.faultOf(name)
	elements, ok := listOf(from.take(name))
	if !ok {
		v.addFinding(of, name, fault)
	}
	return elements
}

// faultOf says what is wrong with a member that is known to be wrong.
func (o object) faultOf(name string) Fault {
	switch value, isThere := o[name]; {
	case !isThere:
		return missing
	case value == nil:
		return repeated
	}
	return altered
}

// checkSeal names the members that are not as their seal says, and reports whether the key made that seal.
func (v *verifier) checkSeal(of Subject, p purpose, members object, digestsText, signatureText []byte) bool {
	claimed, isReadable := decodeStrictly[map[string]Digest](digestsText)
	signature, _ := decodeStrictly[Signature](signatureText)
	isSigned := isReadable && v.key.hasSigned(p, claimed, signature)
	if !isSigned && v.key.hasSigned(p, members.digests(), signature) {
		v.addFinding(of, "the list of digests", altered)
		return true
	}
	if !isSigned {
		v.addFinding(of, "signature", unfitting)
	}
	if claimed != nil {
		v.compare(of, "", members, claimed)
	}
	return isSigned
}

func (v *verifier) compare(of Subject, prefix string, members object, signed map[string]Digest) {
	found := members.digests()
	for _, name := range slices.Sorted(maps.Keys(signed)) {
		if found[name] != signed[name] || found[name] == "" {
			v.addFinding(of, prefix+name, members.faultOf(name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if _, isSigned := signed[name]; !isSigned {
			v.addFinding(of, prefix+name, added)
		}
	}
}

// A sequenceChecker checks that a list has each of its expected elements once, in order.
type sequenceChecker struct {
	seen map[int]bool
	last int
}

// record notes that the element which belongs at a place has come next, and returns the fault in that, if any.
func (r *sequenceChecker) record(place int) (fault Fault) {
	switch {
	case r.seen[place]:
		return repeated
	case place < r.last:
		fault = misplaced
	case r.seen == nil:
		r.seen = map[int]bool{}
	}
	r.seen[place], r.last = true, place
	return fault
}
