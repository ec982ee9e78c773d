package receipt_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/promisepatch/promisepatch/internal/cases/receipt"
)

// golden returns a file that the product gave for Hollow Oak, after B's customer was erased. Never write
// it anew: people keep such files, and they must verify for ever.
func golden(t testing.TB) ([]byte, receipt.Key) {
	t.Helper()
	file, err := os.ReadFile("testdata/format-1.json")
	require.NoError(t, err)
	pem, err := os.ReadFile("testdata/format-1.pem")
	require.NoError(t, err)
	key, err := receipt.ParseKey(pem)
	require.NoError(t, err)
	return file, key
}

type members = map[string]any

func parse(t testing.TB, file []byte) (tree members) {
	t.Helper()
	require.NoError(t, json.Unmarshal(file, &tree))
	return tree
}

func encode(t testing.TB, tree any) []byte {
	t.Helper()
	file, err := json.Marshal(tree)
	require.NoError(t, err)
	return file
}

// judge returns all that is said against a file.
func judge(file []byte, key receipt.Key) string {
	report, err := receipt.Verify(file, key)
	if err != nil {
		return err.Error()
	}
	said := make([]string, len(report.Altered))
	for i, finding := range report.Altered {
		said[i] = finding.String()
	}
	return strings.Join(said, "; ")
}

func TestAFileOfFormat1VerifiesHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	file, key := golden(t)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(file)
	require.NoError(t, err)
	for name, text := range map[string][]byte{
		"as it came":        file,
		"sorted and packed": encode(t, parse(t, file)),
		"by Notepad":        slices.Concat([]byte("\uFEFF"), bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n"))),
		"by PowerShell":     utf16,
		"with escapes":      []byte(strings.NewReplacer("Priya", `Pr\u0069ya`, "/", `\/`, `"order"`, `"\u006frder"`, `"total": 2`, `"total": 2.0`).Replace(string(file))),
	} {
		report, err := receipt.Verify(text, key)
		require.NoError(t, err, name)
		assert.Empty(t, report.Altered, name)
		assert.Equal(t, []int{2, 2, 1, 1}, []int{report.Receipts, report.Total, report.Page, report.Pages}, name)
		require.Len(t, report.Erased, 1, name)
		assert.Equal(t, "B by owner", fmt.Sprint(report.Erased[0].Order, " by ", report.Erased[0].By))
	}
}

// blamed says what must be named when something at a path is altered.
func blamed(tree members, path []string) string {
	at := func(list string) members {
		var i int
		_, _ = fmt.Sscan(path[1], &i)
		return tree[list].([]any)[i].(members)
	}
	switch {
	case len(path) > 2 && path[0] == "receipts":
		of := "order " + map[string]string{"0": "A", "1": "B"}[path[1]] + ": "
		if len(path) > 3 && path[2] == "receipt" {
			return of + path[3]
		}
		return of
	case len(path) > 2 && path[0] == "audit" && path[2] == "entries":
		of := "the case: "
		if order := at("audit")["order"]; order != "" {
			of = fmt.Sprint("order ", order, ": ")
		}
		if len(path) > 3 {
			return of + "audit entry"
		}
		return of
	case len(path) > 0 && !slices.Contains([]string{"receipts", "audit", "digests", "format"}, path[0]):
		return "the file: " + path[0]
	}
	return ""
}

func TestEveryValueThatIsChangedRemovedAddedOrRepeatedIsNamed(t *testing.T) {
	t.Parallel()
	file, key := golden(t)
	tree, tried := parse(t, file), 0
	try := func(how string, path []string, text []byte) {
		said := judge(text, key)
		tried++
		require.NotEmpty(t, said, "%s %v", how, path)
		assert.Contains(t, said, blamed(tree, path), "%s %v", how, path)
	}
	var visit func(path []string, value any, set func(any))
	visit = func(path []string, value any, set func(any)) {
		instead := func(how string, other any) {
			set(other)
			text := encode(t, tree)
			set(value)
			try(how, path, text)
		}
		switch value := value.(type) {
		case members:
			value["extra"] = ""
			text := encode(t, tree)
			delete(value, "extra")
			try("adding to", path, text)
			for i, name := range slices.Sorted(maps.Keys(value)) {
				member, below := value[name], append(slices.Clip(path), name)
				delete(value, name)
				text := encode(t, tree)
				value[name] = member
				try("removing", below, text)
				if i == 0 || len(path) == 0 {
					value["TWIN"] = member
					text := bytes.Replace(encode(t, tree), []byte("TWIN"), []byte(name), 1)
					delete(value, "TWIN")
					try("repeating", below, text)
				}
				visit(below, member, func(other any) { value[name] = other })
			}
		case []any:
			instead("repeating the first of", slices.Concat(value[:1], value))
			instead("dropping the last of", value[:len(value)-1])
			for i := range value {
				visit(append(slices.Clip(path), fmt.Sprint(i)), value[i], func(other any) { value[i] = other })
			}
		case string:
			instead("changing", value+"x")
			if value == "" {
				instead("nulling", nil)
			}
		case float64:
			instead("changing", value-1)
		case bool:
			instead("changing", !value)
		default:
			instead("changing", 0)
		}
	}
	visit(nil, tree, nil)
	assert.Greater(t, tried, 1000)
	assert.Empty(t, judge(encode(t, tree), key))
}

func TestAForgeryIsBlamedOnJustWhatWasForged(t *testing.T) {
	t.Parallel()
	file, key := golden(t)
	signed := func(tree members, i int) members { return tree["receipts"].([]any)[i].(members) }
	part := func(tree members, i int, name string) members {
		return signed(tree, i)["receipt"].(members)[name].(members)
	}
	entries := func(tree members, change func([]any) []any) {
		strand := tree["audit"].([]any)[1].(members)
		strand["entries"] = change(strand["entries"].([]any))
	}
	stranger := parse(t, encode(t, sample(t, signer(t, 1), 1)))["receipts"].([]any)[0]
	for wanted, forge := range map[string]func(members){
		"order B: consent was altered":                                              func(f members) { part(f, 1, "consent")["answer"] = "No" },
		"order B: order was altered":                                                func(f members) { signed(f, 1)["receipt"].(members)["order"] = "Z" },
		"order B: the list of digests was altered":                                  func(f members) { signed(f, 1)["digests"].(members)["plan"] = "00" },
		"order B: signature does not fit":                                           func(f members) { signed(f, 1)["signature"] = signed(f, 1)["signature"].(string) + "\n" },
		"order B: receipt is missing":                                               func(f members) { f["receipts"] = f["receipts"].([]any)[:1] },
		"order A: receipt is out of order":                                          func(f members) { slices.Reverse(f["receipts"].([]any)) },
		"order A: receipt is there twice":                                           func(f members) { f["receipts"] = append(f["receipts"].([]any), signed(f, 0)) },
		"order 0: a receipt of another case was added; order B: receipt is missing": func(f members) { f["receipts"].([]any)[1] = stranger },
		"the file: contents was altered; order B: the receipt for audit entry 7 (amended) is missing": func(f members) {
			contents := f["contents"].(members)
			f["receipts"], contents["receipts"] = f["receipts"].([]any)[:1], contents["receipts"].([]any)[:1]
		},
		"the file: case was altered": func(f members) { f["case"] = "another" },

		"order A: audit entry 2 (checked) was altered":     func(f members) { entries(f, func(e []any) []any { e[1].(members)["by"] = "Mallory"; return e }) },
		"order A: audit entry 1 (reserved) was altered":    func(f members) { entries(f, func(e []any) []any { e[0].(members)["digest"] = "00"; return e }) },
		"order A: audit entry 2 is missing":                func(f members) { entries(f, func(e []any) []any { return slices.Delete(e, 1, 2) }) },
		"order A: audit entry 2 (checked) is out of order": func(f members) { entries(f, func(e []any) []any { e[1], e[2] = e[2], e[1]; return e }) },

		// An erasure is only what the audit says was erased, and only ever of personal words.
		"order A: personal customer is missing": func(f members) { signed(f, 0)["personal"] = members{} },
		"order B: personal customer was added":  func(f members) { signed(f, 1)["personal"] = signed(f, 0)["personal"] },
		"order B: approval was altered":         func(f members) { part(f, 1, "approval")["by"] = "[erased]" },
		"order B: consent is missing":           func(f members) { delete(signed(f, 1)["receipt"].(members), "consent") },
		"order A: audit entry 5 (receipt_erased) was added; order A: personal customer is missing": func(f members) {
			signed(f, 0)["personal"] = members{}
			entries(f, func(e []any) []any {
				return append(e, receipt.Entry{Number: 5, Event: receipt.Erased, Detail: signed(f, 0)["receipt"].(members)["id"].(string)})
			})
		},
	} {
		tree := parse(t, file)
		forge(tree)
		assert.Equal(t, wanted, judge(encode(t, tree), key))
	}
}

func TestWhatCannotBeJudgedIsRefusedByName(t *testing.T) {
	t.Parallel()
	file, key := golden(t)
	for text, wanted := range map[string]string{
		" \n":                       "it is empty",
		"<!doctype html>":           "not a file of receipts, or it is damaged: invalid character '<'",
		string(file[:len(file)/2]):  "damaged: unexpected end",
		string(file) + string(file): "after top-level value",
		"[]":                        `it has no "receipts"`,
		`{"id": "a case"}`:          `it has no "receipts"`,
		`{"detail": "Sign in."}`:    `a refusal to give them: "Sign in."`,
		`{"format": 2}`:             "it has format 2, and this PromisePatch reads up to format 1",
	} {
		_, err := receipt.Verify([]byte(text), key)
		require.ErrorContains(t, err, wanted)
	}
	_, err := receipt.Verify(file, signer(t, 1).Key())
	require.ErrorContains(t, err, "not signed with this key")
}

func FuzzNoOtherFileVerifies(f *testing.F) {
	file, key := golden(f)
	f.Add(file)
	f.Fuzz(func(t *testing.T, text []byte) {
		if judge(text, key) == "" && json.Valid(text) {
			assert.JSONEq(t, string(file), string(text))
		}
	})
}
