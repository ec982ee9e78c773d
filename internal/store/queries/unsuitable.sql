-- name: UnsuitableAmong :many
SELECT * FROM unsuitable_orders WHERE order_id = ANY (@orders::text[]);

-- name: AllUnsuitable :many
SELECT sqlc.embed(u), (o.contact ->> 'name')::text AS customer,
    coalesce((SELECT c.case_id FROM case_orders c WHERE c.order_id = u.order_id AND c.in_charge AND c.disputed), '')::text AS held_in
FROM unsuitable_orders u JOIN orders o USING (order_id) ORDER BY o.due, u.order_id;

-- name: SaveUnsuitable :batchexec
INSERT INTO unsuitable_orders (order_id, findings, accepted_by) VALUES ($1, $2, $3)
ON CONFLICT (order_id) DO UPDATE SET findings = $2, accepted_by = $3;

-- name: DropUnsuitable :exec
DELETE FROM unsuitable_orders WHERE order_id = ANY (@orders::text[]);

-- name: OpenOrderRows :many
SELECT * FROM orders WHERE state = 'open';

-- name: CustomersWhoExclude :many
-- For each word that any customer excludes, one who does.
SELECT * FROM customers WHERE customer_no IN (
    SELECT min(c.customer_no) FROM customers c, jsonb_path_query(c.preferences, '$[*] ? (@.rule == "exclude").ingredient') word GROUP BY word);
