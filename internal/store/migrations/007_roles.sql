-- +goose Up

-- It tells a process that has been given another secret key, whose links and receipts the rest would refuse.
ALTER TABLE installation ADD COLUMN key_check bytea;

ALTER TABLE doorbells ADD COLUMN at timestamptz NOT NULL DEFAULT now();
