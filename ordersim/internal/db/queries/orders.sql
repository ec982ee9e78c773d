-- name: TakeTurn :exec
SELECT pg_advisory_xact_lock(hashtext('order book'));

-- name: AwaitWriters :exec
SELECT pg_advisory_xact_lock_shared(hashtext('order book'));

-- name: Order :one
SELECT document FROM orders WHERE id = $1;

-- name: Orders :many
SELECT document FROM orders WHERE id = ANY(@ids::text[]);

-- name: OpenOrders :many
SELECT id, changed_at, document FROM orders
WHERE is_open AND id > @after_id
ORDER BY id
LIMIT @most;

-- name: ChangedOrders :many
SELECT id, changed_at, document FROM orders
WHERE (changed_at, id) > (@after_time::timestamptz, @after_id::text)
ORDER BY changed_at, id
LIMIT @most;

-- name: SaveOrders :exec
-- The time is the statement's, not the transaction's, which began before it had its turn.
INSERT INTO orders (id, is_open, document, changed_at)
SELECT unnest(@ids::text[]), unnest(@are_open::boolean[]), unnest(@documents::json[]), statement_timestamp()
ON CONFLICT (id) DO UPDATE
SET is_open = excluded.is_open, document = excluded.document, changed_at = excluded.changed_at;
