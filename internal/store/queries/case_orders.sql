-- name: CaseOrder :one
SELECT * FROM case_orders WHERE case_id = $1 AND order_id = $2;

-- name: CaseOrders :many
SELECT * FROM case_orders WHERE case_id = @case_id AND NOT EXISTS (
    SELECT FROM unnest(@wanted::text[]) AS word WHERE strpos(lower(
        order_id || ' ' || (proposal ->> 'customer') || ' ' || jsonb_path_query_array(proposal, '$.evidence[*].item')::text), lower(word)) = 0)
ORDER BY state <> 'planned', position LIMIT @most OFFSET @skip;

-- name: CountPlannedVerdicts :many
SELECT (proposal ->> 'verdict')::text AS verdict, count(*) FROM case_orders WHERE case_id = $1 AND state = 'planned' GROUP BY 1;

-- name: CountDisputed :one
SELECT count(*)::integer FROM case_orders WHERE case_id = $1 AND in_charge AND disputed;

-- name: CountCaseOrders :many
SELECT state, count(*) FROM case_orders WHERE case_id = $1 GROUP BY state;

-- name: OrdersToPlan :many
SELECT order_id, in_charge FROM case_orders WHERE case_id = $1 AND state IN ('planned', 'stale');

-- name: DropProposals :exec
DELETE FROM case_orders WHERE case_id = $1 AND state = 'planned' AND NOT in_charge;

-- name: AddProposals :copyfrom
INSERT INTO case_orders (case_id, order_id, position, state, proposal) VALUES ($1, $2, $3, $4, $5);

-- name: ProposeAgain :batchexec
UPDATE case_orders SET state = 'planned', escalation = '', resolution = NULL, proposal = $3 WHERE case_id = $1 AND order_id = $2;

-- name: Supersede :many
-- The CTE is there to return the hold as it was. The row stays disputed, in case the order is handed back.
WITH was AS (
    SELECT o.case_id, o.order_id, o.held, o.disputed FROM case_orders o
    WHERE o.order_id = ANY (@orders::text[]) AND o.in_charge AND o.case_id <> @case_id
)
UPDATE case_orders SET state = 'superseded', in_charge = false, held = false
FROM was WHERE case_orders.case_id = was.case_id AND case_orders.order_id = was.order_id
RETURNING case_orders.case_id, case_orders.order_id, was.held, was.disputed;

-- name: TakeCharge :exec
UPDATE case_orders SET in_charge = true, closed_out = false, held = held OR order_id = ANY (@held::text[]), disputed = disputed OR order_id = ANY (@disputed::text[])
WHERE case_id = @case_id AND order_id = ANY (@orders::text[]);

-- name: Escalate :exec
UPDATE case_orders SET state = 'escalated', escalation = @escalation, what_changed = '', resolution = NULL, held = true, disputed = disputed OR @disputed::boolean
WHERE case_id = @case_id AND order_id = ANY (@orders::text[]);

-- name: SayWhatChanged :exec
UPDATE case_orders SET what_changed = $3 WHERE case_id = $1 AND order_id = $2;

-- name: Dispute :exec
UPDATE case_orders SET escalation = $3, held = true, disputed = true WHERE case_id = $1 AND order_id = $2 AND in_charge;

-- name: Advance :exec
UPDATE case_orders SET state = @state WHERE case_id = @case_id AND order_id = ANY (@orders::text[]);

-- name: Release :exec
UPDATE case_orders SET state = @state, in_charge = false, held = false, disputed = false
WHERE case_id = @case_id AND order_id = ANY (@orders::text[]);

-- name: OrdersToWithdraw :many
SELECT o.order_id, o.in_charge, o.disputed FROM case_orders o
WHERE o.case_id = $1 AND o.state IN ('planned', 'waiting', 'applying', 'stale', 'escalated') AND NOT EXISTS (
    SELECT FROM attempts a WHERE a.case_id = o.case_id AND a.order_id = o.order_id AND a.state = 'writing'
);

-- name: KeepWithOwner :exec
-- A cancellation that she has decided on stands. A swap of hers that was not yet written does not.
UPDATE case_orders SET state = 'escalated', resolution = NULL WHERE case_id = @case_id AND order_id = ANY (@orders::text[]) AND state <> 'escalated';

-- name: UnholdWrites :exec
UPDATE case_orders SET state = 'applying', held = false WHERE case_id = $1 AND in_charge AND NOT disputed;

-- name: EscalationsOf :many
SELECT case_id, order_id FROM case_orders WHERE order_id = ANY (@orders::text[]) AND in_charge AND state = 'escalated';

-- name: InheritedDisputes :many
-- Of the orders that this case holds for a dispute that began in another, that case and its reason.
SELECT DISTINCT ON (o.order_id) origin.case_id, origin.order_id, origin.escalation
FROM case_orders o
JOIN case_orders origin ON origin.order_id = o.order_id AND origin.state = 'superseded' AND origin.escalation = ANY (@disputes::text[])
JOIN cases ON cases.case_id = origin.case_id
WHERE o.case_id = @case_id AND o.in_charge AND o.disputed AND o.escalation <> ALL (@disputes::text[])
ORDER BY o.order_id, cases.opened_at DESC;

-- name: ProposalsInCharge :many
SELECT order_id, proposal FROM case_orders WHERE order_id = ANY (@orders::text[]) AND in_charge AND case_id <> @case_id;

-- name: CloseOut :exec
UPDATE case_orders SET closed_out = true WHERE case_id = $1 AND order_id = $2;

-- name: ClosedOut :many
SELECT o.case_id, o.order_id FROM case_orders o JOIN cases USING (case_id)
WHERE o.order_id = ANY (@orders::text[]) AND o.closed_out AND (cases.phase <> 'withdrawn' OR o.escalation = ANY (@disputes::text[]));

-- name: SaveResolution :exec
UPDATE case_orders SET resolution = @resolution WHERE case_id = @case_id AND order_id = ANY (@orders::text[]);

-- name: Escalations :many
-- Calls to make come first, and then the soonest to be needed: by when their work was to start, or else by when it is due.
SELECT * FROM case_orders WHERE in_charge AND state = 'escalated'
ORDER BY escalation <> 'unreachable', coalesce(proposal ->> 'starts', proposal ->> 'due')::timestamptz NULLS FIRST, order_id LIMIT $1 OFFSET $2;

-- name: CountEscalations :one
SELECT count(*) FROM case_orders WHERE in_charge AND state = 'escalated';

-- name: OrdersInCases :many
SELECT order_id, case_id, state, held, escalation, what_changed, coalesce(proposal ->> 'why', '')::text AS why,
    ((case_id, order_id) IN (SELECT u.case_id, u.order_id FROM uncertain_orders u))::boolean AS is_uncertain
FROM case_orders WHERE in_charge OR state IN ('planned', 'stale') ORDER BY in_charge;

-- name: DropWaivers :exec
-- Of the lines that a case finds short, or on a machine that is out.
DELETE FROM waivers w USING case_orders o
WHERE o.case_id = @case_id AND o.order_id = ANY (@orders::text[]) AND w.order_id = o.order_id AND jsonb_path_exists(
    o.proposal, '$.evidence[*] ? (@.line == $line && (exists(@.short) || exists(@.equipment_out)))', jsonb_build_object('line', w.line_id));

-- name: InheritedUnknowns :many
-- Of these orders, those that this case took from another, which could not tell whether they are threatened.
SELECT DISTINCT ON (o.order_id) o.case_id, o.order_id FROM case_orders o JOIN cases USING (case_id)
WHERE o.order_id = ANY (@orders::text[]) AND o.case_id <> @case_id AND o.state = 'superseded' AND cases.phase <> 'withdrawn'
    AND jsonb_path_exists(o.proposal, '$.evidence[*] ? (@.reason == "unknown")')
ORDER BY o.order_id, cases.opened_at DESC;

-- name: LiveOrders :many
SELECT order_id, state FROM case_orders WHERE case_id = $1 AND (in_charge OR state IN ('planned', 'stale'));

-- name: CountUntouched :one
SELECT count(*)::integer FROM orders o WHERE o.state = 'open' AND NOT EXISTS (SELECT FROM case_orders c WHERE c.case_id = $1 AND c.order_id = o.order_id);

-- name: CountJoining :one
SELECT count(*)::integer FROM case_orders WHERE case_id = $1 AND state = 'planned' AND joined;

-- name: FreeToJoin :many
-- Not those that a case has or is planning for, that this one has dealt with, or that were withdrawn as they are now.
SELECT o.order_id FROM orders o WHERE o.order_id = ANY (@orders::text[]) AND NOT EXISTS (
    SELECT FROM case_orders c WHERE c.order_id = o.order_id AND (
        c.in_charge OR c.state IN ('planned', 'stale') OR c.case_id = @case_id AND c.state <> 'cleared'
        OR c.state = 'withdrawn' AND (c.proposal -> 'basis' ->> 'version')::bigint = o.version));

-- name: Join :exec
-- They are to be planned in the same transaction.
INSERT INTO case_orders (case_id, order_id, position, state, proposal, joined)
SELECT @case_id, id, n + (SELECT coalesce(max(c.position), 0) FROM case_orders c WHERE c.case_id = @case_id), 'stale', '{}', true
FROM unnest(@orders::text[]) WITH ORDINALITY AS joining (id, n)
ON CONFLICT (case_id, order_id) DO UPDATE SET state = 'stale', joined = true;

-- name: ForgetUntouched :exec
DELETE FROM case_orders c WHERE c.case_id = @case_id AND c.order_id = ANY (@orders::text[]) AND NOT c.in_charge
    AND NOT EXISTS (SELECT FROM audit a WHERE a.case_id = c.case_id AND a.order_id = c.order_id);

-- name: UndecidedAmong :many
SELECT case_id, order_id, coalesce(proposal ->> 'customer', '')::text AS customer FROM case_orders
WHERE case_orders.order_id = ANY (@orders::text[]) AND in_charge AND state = 'escalated' AND resolution IS NULL
    AND NOT EXISTS (SELECT FROM replies r WHERE r.order_id = case_orders.order_id AND r.is_unread)
ORDER BY coalesce(proposal ->> 'starts', proposal ->> 'due')::timestamptz NULLS FIRST, order_id;

-- name: MarkMakeable :exec
UPDATE case_orders SET makeable = NOT makeable
WHERE case_id = @case_id AND makeable <> (state = 'escalated' AND order_id IN (SELECT unnest(@orders::text[])));
