package api

import (
	"github.com/promisepatch/promisepatch/gateway/internal/backend"
	"github.com/promisepatch/promisepatch/internal/cases/receipt"
	"github.com/promisepatch/promisepatch/internal/cases/view"
)

const pemType = "application/x-pem-file"

// A pemFile is an answer that is a key.
type pemFile []byte

func (c *call) receiptKey(nothing) (pemFile, error) { return c.Views.ReceiptKey().PEM(), nil }

func (c *call) receipts(nothing) (receipt.File, error) {
	w, err := backend.Window(c, view.FirstPage.Size)
	if err != nil {
		return receipt.File{}, err
	}
	return c.Receipts(c.Context, c.by.Actor, w)
}
