-- name: OrderContacts :many
SELECT order_id, contact FROM orders;

-- name: OpenOrderContacts :many
SELECT order_id, contact FROM orders WHERE state = 'open' ORDER BY due, order_id;

-- name: CaseOrdersOf :many
SELECT * FROM case_orders WHERE order_id = ANY (@orders::text[]) ORDER BY order_id, case_id;

-- name: EditsAboutPeople :many
SELECT * FROM edits WHERE change ->> 'topic' IN ('customers', 'preferences', 'orders') ORDER BY edit_no;

-- name: DropEdits :exec
DELETE FROM edits WHERE edit_no = ANY (@numbers::bigint[]);

-- name: IsAnyImportUnfinished :one
SELECT EXISTS (SELECT FROM imports WHERE state IN ('reading', 'previewed', 'switching', 'writing'));

-- name: ForgetPreviews :exec
UPDATE imports SET preview = '{"topics": []}' WHERE preview IS NOT NULL;

-- name: EraseOrders :exec
UPDATE orders SET contact = @contact, notes = '', erased = true WHERE order_id = ANY (@orders::text[]);

-- name: EraseProposal :exec
UPDATE case_orders SET proposal = $3, what_changed = '' WHERE case_id = $1 AND order_id = $2;

-- name: EraseAttempts :exec
-- A literal decision stays, as the proof of consent.
WITH erased AS (
    UPDATE attempts SET recipient = '{}', notice_by = NULL, wish = '', proposal = jsonb_set(proposal, '{customer}', to_jsonb(@name::text)),
        passing = passing - 'customer' - 'notes', terms = terms - 'customer' - 'customer_id' - 'notes' - 'restrictions'
    WHERE order_id = ANY (@orders::text[]) RETURNING attempt_id
),
said AS (UPDATE replies SET words = @words, is_unread = false WHERE order_id = ANY (@orders::text[]) AND NOT decides)
UPDATE messages SET words = @words WHERE attempt_id IN (SELECT attempt_id FROM erased);

-- name: EraseFromPlans :exec
UPDATE plans SET
    outline = (SELECT jsonb_agg(o) FROM jsonb_path_query(outline, '$[*] ? (@ != null)') o WHERE o ->> 'order' <> ALL (@orders::text[])),
    changes = (SELECT jsonb_agg(c) FROM jsonb_path_query(changes, '$[*] ? (@ != null)') c WHERE coalesce(c -> 'was' ->> 'order', c -> 'now' ->> 'order') <> ALL (@orders::text[]))
WHERE jsonb_path_query_array(outline, '$[*].order') ?| @orders::text[] OR jsonb_path_query_array(changes, '$[*].*.order') ?| @orders::text[];

-- name: EraseFromAdvice :exec
-- A case that is still watching works it out again.
UPDATE cases SET advice = '{}', doubts = NULL, turn = turn + 1
WHERE jsonb_path_query_array(jsonb_build_array(advice, doubts), '$.**.order') ?| @orders::text[];
