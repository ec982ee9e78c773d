package receipt

import (
	"time"

	"github.com/promisepatch/promisepatch/engine"
)

// A File is a case's receipts and its audit, or those of some of its orders.
type File struct {
	Cover
	Receipts []Signed `json:"receipts"`
	Audit    []Strand `json:"audit"`
	Contents Contents `json:"contents"`
	Seal              // of the cover and the contents
}

// A Cover says what a file is, and how much of its case.
type Cover struct {
	Format    int            `json:"format"`
	Case      engine.CaseID  `json:"case"`
	IssuedAt  time.Time      `json:"issued_at"`
	Key       Digest         `json:"key"`
	Total     int            `json:"total"` // receipts in the whole case
	OnlyOrder engine.OrderID `json:"only_order,omitempty"`
	Page      int            `json:"page"`
	Pages     int            `json:"pages"`
	Next      *int           `json:"next"`
}

// Contents say what a file must hold, so that nothing can be taken out of it or put in.
type Contents struct {
	Receipts []Listed  `json:"receipts"`
	Audit    []Tallied `json:"audit"`
}

// Listed is a receipt in the [Contents].
type Listed struct {
	ID        ID             `json:"id"`
	Order     engine.OrderID `json:"order"`
	Signature Signature      `json:"signature"`
}

// Tallied is a strand in the [Contents]. Its head is the one on record, not one worked out from its entries.
type Tallied struct {
	Order engine.OrderID `json:"order"`
	Head
}

// AddReceipt puts a receipt in the file and in its contents.
func (f *File) AddReceipt(id ID, order engine.OrderID, r Signed) {
	if r.Personal == nil {
		r.Personal = Personal{}
	}
	f.Receipts, f.Contents.Receipts = append(f.Receipts, r), append(f.Contents.Receipts, Listed{id, order, r.Signature})
}

// AddStrand puts a strand in the file and in its contents.
func (f *File) AddStrand(s Strand, head Head) {
	s.Entries = orEmpty(s.Entries)
	f.Audit, f.Contents.Audit = append(f.Audit, s), append(f.Contents.Audit, Tallied{s.Order, head})
}

// Issue fills in a file's format, key and next page, and signs it. It judges nothing: whatever was
// altered in the database is handed over as it is, for [Verify] to find.
func (s Signer) Issue(f File) (_ File, err error) {
	f.Format, f.Key = Format, s.public.Fingerprint()
	if f.Page < f.Pages {
		f.Next = new(f.Page + 1)
	}
	f.Receipts, f.Audit, f.Contents = orEmpty(f.Receipts), orEmpty(f.Audit), Contents{orEmpty(f.Contents.Receipts), orEmpty(f.Contents.Audit)}
	_, f.Seal, err = seal(s, ofFile, struct {
		Cover
		Contents Contents `json:"contents"`
	}{f.Cover, f.Contents})
	return f, err
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
