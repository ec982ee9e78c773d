-- name: Installation :one
SELECT installation_id FROM installation;

-- name: Kitchen :one
SELECT catalog, loaded_at, order_system, orders_address, orders_read_at FROM kitchen;

-- name: Settings :one
SELECT (catalog -> 'settings')::jsonb FROM kitchen;

-- name: OrdersReadAt :one
SELECT orders_read_at FROM kitchen;

-- name: AnnounceChange :exec
SELECT pg_notify('promisepatch', 'change');

-- name: SetOrdersAddress :exec
UPDATE kitchen SET orders_address = $1;

-- name: MarkOrdersRead :exec
UPDATE kitchen SET orders_read_at = $1;

-- name: AllStock :many
SELECT good, level, on_hand, counted_at FROM stock;

-- name: CreateStock :copyfrom
INSERT INTO stock (good, level, on_hand) VALUES ($1, $2, $3);

-- name: SetStock :exec
UPDATE stock SET level = $2, on_hand = $3, counted_at = coalesce(sqlc.narg(counted_at), counted_at) WHERE good = $1;

-- name: LockStock :exec
UPDATE stock SET turn = turn + 1 WHERE good = ANY (@goods::text[]);

-- name: AddMovement :exec
INSERT INTO movements (good, change, unbooked, covered, cause, actor) VALUES ($1, $2, $3, $4, $5, $6);

-- name: ReverseUnbooked :many
INSERT INTO movements (good, change, unbooked, covered, cause, actor)
SELECT m.good, sum(m.unbooked), -sum(m.unbooked), m.covered, 'correction', 'promisepatch' FROM movements m
WHERE m.good = @good AND m.at > @since AND m.unbooked <> 0 AND (@covered_too::boolean OR NOT m.covered)
GROUP BY m.good, m.covered HAVING sum(m.unbooked) > 0
RETURNING change;

-- name: AllDeliveries :many
SELECT * FROM deliveries ORDER BY due, delivery_id, good;

-- name: SetDelivery :exec
UPDATE deliveries SET due = $3, received = $4 WHERE delivery_id = $1 AND good = $2;

-- name: Outages :many
SELECT machine, out_from, out_until FROM machines WHERE out_from IS NOT NULL;

-- name: CreateMachines :exec
INSERT INTO machines (machine) SELECT unnest(@machines::text[]) ON CONFLICT DO NOTHING;

-- name: SetOutage :exec
UPDATE machines SET out_from = $2, out_until = $3 WHERE machine = $1;

-- name: LockMachines :exec
UPDATE machines SET turn = turn + 1 WHERE machine = ANY (@machines::text[]);

-- name: AllCustomers :many
SELECT * FROM customers ORDER BY customer_no;

-- name: CustomersByKeys :many
-- Key by key, because && takes time with the square of their number.
SELECT * FROM customers WHERE customer_no = ANY (ARRAY(
    SELECT c.customer_no FROM unnest(@keys::text[]) key JOIN customers c ON c.keys @> ARRAY[key]));

-- name: CreateCustomers :copyfrom
INSERT INTO customers (contact, addresses, preferences, keys) VALUES ($1, $2, $3, $4);

-- name: SaveCatalog :exec
UPDATE kitchen SET catalog = $1;

-- name: SetCountedAt :exec
UPDATE stock SET counted_at = $2 WHERE good = $1;

-- name: KeepKeyCheck :one
UPDATE installation SET key_check = CASE WHEN @is_new::boolean THEN @key_check::bytea ELSE coalesce(key_check, @key_check) END RETURNING key_check;

-- name: KeyCheck :one
SELECT key_check FROM installation;

-- name: MarkIndexed :execrows
UPDATE kitchen SET is_indexed = true WHERE NOT is_indexed;
