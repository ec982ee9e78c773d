package app

import (
	"context"

	"go.uber.org/zap"

	"github.com/promisepatch/promisepatch/internal/cases"
	"github.com/promisepatch/promisepatch/internal/cases/receipt"
	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/backup"
	"github.com/promisepatch/promisepatch/internal/store/schema"
	"github.com/promisepatch/promisepatch/ordersim"
)

// Schemas are the product's own databases, in the order of a backup's snapshots. A book that is ahead of
// the product is only an order system that has moved on. One that is behind would lack what we know it has.
var Schemas = []schema.Schema{store.Schema, ordersim.Schema}

// Restored is what a restore has to tell.
type Restored struct {
	cases.Restoration
	Strangers []string // tables that are in the backup and are not ours
}

// Restore loads a backup into empty databases, and makes the cases that were under way in it safe to go on.
func Restore(ctx context.Context, file *backup.File, databaseURL string) (r Restored, err error) {
	r.Strangers, err = file.Load(ctx, databaseURL, func() error {
		s, err := store.Open(ctx, databaseURL, nil, zap.NewNop())
		if err != nil {
			return err
		}
		defer s.Close()
		r.Restoration, err = cases.NewService(s, receipt.Signer{}).Kitchen.SecureRestored(ctx, file.MadeAt) // it recovers no order, so it signs nothing
		return err
	})
	return r, err
}
