package receipt_test

import (
	"bytes"
	"crypto/ecdh"
	"crypto/x509"
	"encoding/pem"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/promisepatch/promisepatch/engine"
	"github.com/promisepatch/promisepatch/internal/cases/receipt"
)

func signer(t testing.TB, seed byte) receipt.Signer {
	t.Helper()
	s, err := receipt.NewSigner(bytes.Repeat([]byte{seed}, 32))
	require.NoError(t, err)
	return s
}

// sample returns a file with a receipt for each of some orders, all like the golden file's first.
func sample(t testing.TB, s receipt.Signer, orders int) receipt.File {
	t.Helper()
	text, _ := golden(t)
	r, err := receipt.Document(encode(t, parse(t, text)["receipts"].([]any)[0].(members)["receipt"])).Read()
	require.NoError(t, err)
	f := receipt.File{Cover: receipt.Cover{Case: "sample", Total: orders, Page: 1, Pages: 1}}
	for i := range orders {
		r.Case, r.Order, r.ID = f.Case, engine.OrderID(strconv.Itoa(i)), receipt.ID("r"+strconv.Itoa(i))
		e := receipt.Entry{Number: 1, Event: string(r.Kind), Detail: string(r.ID)}
		e.Digest = e.Chained("", f.Case, r.Order)
		r.Audit = receipt.Heads{Order: receipt.Head{Entries: 1, Digest: e.Digest}}
		personal := receipt.Personal{}
		personal.Keep("customer", "Zoë <&> \u2028 🎂")
		signed, err := s.Sign(r, personal)
		require.NoError(t, err)
		f.AddReceipt(r.ID, r.Order, signed)
		f.AddStrand(receipt.Strand{Order: r.Order, Entries: []receipt.Entry{e}}, r.Audit.Order)
	}
	f, err = s.Issue(f)
	require.NoError(t, err)
	return f
}

func TestWhatIsIssuedVerifiesEvenWithNoReceipts(t *testing.T) {
	t.Parallel()
	s := signer(t, 1)
	key, err := receipt.ParseKey(s.Key().PEM())
	require.NoError(t, err)
	for _, orders := range []int{0, 3} {
		report, err := receipt.Verify(encode(t, sample(t, s, orders)), key)
		require.NoError(t, err)
		assert.Equal(t, []int{orders, orders, 0, 0}, []int{report.Receipts, report.Entries, len(report.Altered), len(report.Erased)})
	}
}

func TestAReceiptFromBeforeTheKeyWasLostIsNamed(t *testing.T) {
	t.Parallel()
	f, err := signer(t, 2).Issue(sample(t, signer(t, 1), 1))
	require.NoError(t, err)
	assert.Contains(t, judge(encode(t, f), signer(t, 2).Key()), "order 0: receipt was signed with another key")
}

func TestPersonalWordsAreKeptOnceAndSaltedAfresh(t *testing.T) {
	t.Parallel()
	one, other := receipt.Personal{}, receipt.Personal{}
	labels := []receipt.Label{one.Keep("notes", "a"), one.Keep("notes", "b"), one.Keep("notes", "a"), one.Keep("notes", "")}
	assert.Equal(t, []receipt.Label{"notes", "notes_2", "notes", ""}, labels)
	assert.NotEqual(t, one["notes"], other[other.Keep("notes", "a")])
}

func TestOnlyAnEd25519KeyIsAKey(t *testing.T) {
	t.Parallel()
	other, err := ecdh.X25519().NewPublicKey(bytes.Repeat([]byte{9}, 32))
	require.NoError(t, err)
	der, err := x509.MarshalPKIXPublicKey(other)
	require.NoError(t, err)
	_, err = receipt.ParseKey(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der}))
	require.ErrorContains(t, err, "not an Ed25519 key")
	_, err = receipt.ParseKey([]byte("{}"))
	require.ErrorContains(t, err, "not a public key")
	_, err = receipt.NewSigner([]byte("short"))
	require.ErrorContains(t, err, "must have 32")
}

func BenchmarkVerifyTenThousand(b *testing.B) {
	s := signer(b, 1)
	file := encode(b, sample(b, s, 10_000))
	b.SetBytes(int64(len(file)))
	for b.Loop() {
		require.Empty(b, judge(file, s.Key()))
	}
}
