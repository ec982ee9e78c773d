package schema

import (
	"cmp"
	"errors"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
)

const connectWithin = 15 * time.Second

// ParseURL reads a database URL. Unless that says otherwise, no attempt to connect waits for ever.
func ParseURL(url string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil { // it could quote a password
		return nil, errors.New("the database URL cannot be read; it looks like postgres://user:password@host/database")
	}
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, connectWithin)
	config.PingTimeout = cmp.Or(config.PingTimeout, connectWithin)
	return config, nil
}
