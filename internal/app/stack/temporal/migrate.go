package temporal

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5"
	"go.temporal.io/server/common/config"
	"go.temporal.io/server/common/log"
	"go.temporal.io/server/tools/common/schema"
	"go.temporal.io/server/tools/sql"

	ours "github.com/promisepatch/promisepatch/internal/store/schema"
)

// migrate applies Temporal's own migrations, but in one transaction. Its tool
// runs them statement by statement, and not all can be repeated after a crash.
// With no format to stop at, it applies them all.
func migrate(ctx context.Context, url string, store *config.SQL, to ours.Format, log log.Logger) error {
	tool, err := sql.NewConnection(store, log)
	if err != nil {
		return err
	}
	defer tool.Close()
	if _, err := tool.ReadSchemaVersion(); err != nil {
		if err := schema.NewSetupSchemaTask(tool, &schema.SetupConfig{InitialVersion: "0.0"}, log).Run(); err != nil {
			return err
		}
	}

	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	return pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		db := transaction{DB: tool, exec: func(statement string, args ...any) error {
			_, err := tx.Exec(ctx, statement, args...)
			return err
		}}
		update := &schema.UpdateConfig{SchemaName: "postgresql/v12/" + store.DatabaseName, TargetVersion: string(to)}
		return schema.NewUpdateSchemaTask(db, update, log).Run()
	})
}

// transaction diverts the writes of Temporal's schema tool.
type transaction struct {
	schema.DB
	exec func(statement string, args ...any) error
}

func (t transaction) Exec(statement string, args ...any) error {
	// A transaction forbids it, and with the server not yet running nobody needs it.
	return t.exec(strings.ReplaceAll(statement, " CONCURRENTLY", ""), args...)
}

func (t transaction) UpdateSchemaVersion(version, minCompatible string) error {
	return t.exec("update schema_version set curr_version = $1, min_compatible_version = $2", version, minCompatible)
}
