-- name: Ring :copyfrom
INSERT INTO doorbells (case_id, attempt_id, batch) VALUES ($1, $2, $3);

-- name: RingPlanningCases :exec
INSERT INTO doorbells (case_id) SELECT case_id FROM cases WHERE phase = 'recorded' AND (confirm_by IS NOT NULL OR NOT planned);

-- name: Doorbells :many
SELECT * FROM doorbells ORDER BY doorbell_no LIMIT $1;

-- name: DropDoorbells :exec
DELETE FROM doorbells WHERE doorbell_no = ANY (@numbers::bigint[]);

-- name: RingOpenAttempts :exec
INSERT INTO doorbells (case_id, attempt_id, batch)
SELECT case_id, attempt_id, batch FROM attempts WHERE order_id = ANY (@orders::text[]) AND state = 'open';

-- name: RingLiveCases :exec
INSERT INTO doorbells (case_id)
SELECT case_id FROM cases WHERE phase = 'reading' OR phase = 'recorded' AND (confirm_by IS NOT NULL OR NOT planned)
UNION
SELECT case_id FROM case_orders WHERE in_charge AND state <> 'escalated';
