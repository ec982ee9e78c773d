-- name: AddTillOrders :exec
INSERT INTO till_orders (order_key) SELECT unnest(@keys::text[]) ON CONFLICT DO NOTHING;

-- name: TillOrders :many
SELECT order_key FROM till_orders WHERE order_key = ANY (@keys::text[]);

-- name: TillLines :many
SELECT t.* FROM till_lines t JOIN orders o USING (order_id) WHERE o.state = 'open';

-- name: SaveTillLine :exec
INSERT INTO till_lines (order_id, line_id, recipe) VALUES ($1, $2, $3) ON CONFLICT (order_id, line_id) DO UPDATE SET recipe = $3;
