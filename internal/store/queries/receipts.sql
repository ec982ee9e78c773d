-- name: AddReceipt :exec
WITH added AS (
    INSERT INTO receipts (attempt_id, case_id, order_id, document, seal) VALUES (@attempt_id, @case_id, @order_id, @document, @seal) RETURNING attempt_id
)
INSERT INTO receipt_words (attempt_id, personal) VALUES ((SELECT attempt_id FROM added), @personal);

-- name: Receipts :many
SELECT r.attempt_id, r.order_id, r.document, r.seal, w.personal FROM receipts r LEFT JOIN receipt_words w USING (attempt_id)
WHERE r.case_id = @case_id AND r.order_id IN (SELECT unnest(@orders::text[])) ORDER BY r.receipt_no;

-- name: CountReceipts :one
SELECT count(*)::integer FROM receipts WHERE case_id = $1;

-- name: OrdersWithReceipts :many
SELECT DISTINCT order_id FROM receipts WHERE case_id = @case_id AND order_id = ANY (@orders::text[]);

-- name: OrdersOnRecord :many
-- Those with receipts come first, in the order in which they got them. Each table is asked, so that what is
-- deleted from one is missed.
SELECT order_id FROM (
    SELECT r.order_id, r.receipt_no FROM receipts r WHERE r.case_id = $1
    UNION ALL SELECT s.order_id, NULL FROM strands s WHERE s.case_id = $1
    UNION ALL SELECT a.order_id, NULL FROM audit a WHERE a.case_id = $1
) known WHERE order_id <> '' GROUP BY order_id ORDER BY min(receipt_no), order_id;

-- name: Strands :many
SELECT * FROM strands WHERE case_id = @case_id AND order_id = ANY (@orders::text[]);

-- name: StrandEntries :many
SELECT * FROM audit WHERE case_id = @case_id AND order_id IN (SELECT unnest(@orders::text[])) ORDER BY entry_no;

-- name: WordsInReceipts :many
SELECT r.order_id, w.personal FROM receipts r JOIN receipt_words w USING (attempt_id) WHERE r.order_id = ANY (@orders::text[]) ORDER BY r.receipt_no;

-- name: EraseFromReceipts :exec
WITH erased AS (
    DELETE FROM receipt_words WHERE attempt_id IN (SELECT r.attempt_id FROM receipts r WHERE r.order_id = ANY (@orders::text[])) RETURNING attempt_id
)
INSERT INTO audit (case_id, order_id, event, actor, detail)
SELECT r.case_id, r.order_id, @event, @actor, r.attempt_id FROM receipts r WHERE r.attempt_id IN (SELECT attempt_id FROM erased);

-- name: UncertainOrders :many
SELECT order_id FROM uncertain_orders WHERE case_id = $1;
