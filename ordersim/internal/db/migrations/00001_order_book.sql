-- +goose Up

-- An order is only ever read and written whole, so it is kept as the protocol shows it.
CREATE TABLE orders (
    id         text COLLATE "C" PRIMARY KEY,
    is_open    boolean NOT NULL,
    document   json NOT NULL,
    changed_at timestamptz NOT NULL
);
CREATE INDEX orders_open ON orders (id) WHERE is_open;
CREATE INDEX orders_changed ON orders (changed_at, id);

-- Each amendment that was applied, and the answer that a repeat of it gets.
CREATE TABLE amendments (
    key         text PRIMARY KEY,
    fingerprint bytea NOT NULL,
    answer      json NOT NULL,
    made_at     timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX amendments_made ON amendments (made_at);

-- The outbox. A notice says no more than "read it again", so an order needs only its newest.
CREATE TABLE notices (
    order_id text COLLATE "C" PRIMARY KEY REFERENCES orders,
    id       text NOT NULL DEFAULT 'msg_' || gen_random_uuid(),
    attempts integer NOT NULL DEFAULT 0,
    due_at   timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX notices_due ON notices (due_at);

-- +goose Down
DROP TABLE notices, amendments, orders;
