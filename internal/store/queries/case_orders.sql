-- name: CaseOrder :one
SELECT * FROM case_orders WHERE case_id = $1 AND order_id = $2;

-- name: CaseOrders :many
SELECT * FROM case_orders WHERE case_id = $1 ORDER BY position LIMIT $2 OFFSET $3;

-- name: CountCaseOrders :many
SELECT state, count(*) FROM case_orders WHERE case_id = $1 GROUP BY state;

-- name: OrdersToPlan :many
SELECT order_id FROM case_orders WHERE case_id = $1 AND state IN ('planned', 'stale');

-- name: DropProposals :exec
DELETE FROM case_orders WHERE case_id = $1 AND state = 'planned' AND NOT in_charge;

-- name: AddProposals :copyfrom
INSERT INTO case_orders (case_id, order_id, position, state, proposal) VALUES ($1, $2, $3, $4, $5);

-- name: ProposeAgain :batchexec
UPDATE case_orders SET state = 'planned', proposal = $3 WHERE case_id = $1 AND order_id = $2;

-- name: Supersede :many
-- The CTE is there to return the flags as they were.
WITH was AS (
    SELECT o.case_id, o.order_id, o.held, o.disputed FROM case_orders o
    WHERE o.order_id = ANY (@orders::text[]) AND o.in_charge AND o.case_id <> @case_id
)
UPDATE case_orders SET state = 'superseded', in_charge = false, held = false, disputed = false
FROM was WHERE case_orders.case_id = was.case_id AND case_orders.order_id = was.order_id
RETURNING case_orders.case_id, case_orders.order_id, was.held, was.disputed;

-- name: TakeCharge :exec
UPDATE case_orders SET in_charge = true, held = held OR order_id = ANY (@held::text[]), disputed = disputed OR order_id = ANY (@disputed::text[])
WHERE case_id = @case_id AND order_id = ANY (@orders::text[]);

-- name: Escalate :exec
UPDATE case_orders SET state = 'escalated', escalation = @escalation, held = true, disputed = disputed OR @disputed::boolean
WHERE case_id = @case_id AND order_id = ANY (@orders::text[]);

-- name: Advance :exec
UPDATE case_orders SET state = @state WHERE case_id = @case_id AND order_id = ANY (@orders::text[]);

-- name: Release :exec
UPDATE case_orders SET state = @state, in_charge = false, held = false, disputed = false
WHERE case_id = @case_id AND order_id = ANY (@orders::text[]);

-- name: OrdersToWithdraw :many
SELECT o.order_id, o.in_charge FROM case_orders o
WHERE o.case_id = $1 AND o.state IN ('planned', 'waiting', 'applying', 'stale', 'escalated') AND NOT EXISTS (
    SELECT FROM attempts a WHERE a.case_id = o.case_id AND a.order_id = o.order_id AND a.state = 'writing'
);

-- name: UnholdWrites :exec
UPDATE case_orders SET state = 'applying', escalation = '', held = false WHERE case_id = $1 AND in_charge;

-- name: EscalationsOf :many
SELECT case_id, order_id FROM case_orders WHERE order_id = ANY (@orders::text[]) AND in_charge AND state = 'escalated';
