-- name: CreateCase :exec
INSERT INTO cases (case_id, phase, opened_at, said_at, reported_by, report_text, report_facts) VALUES ($1, 'reading', $2, $2, $3, $4, $5);

-- name: CaseByID :one
SELECT * FROM cases WHERE case_id = $1;

-- name: TakeTurnOnCase :one
UPDATE cases SET turn = turn + 1 WHERE case_id = $1 RETURNING *;

-- name: SaveCase :exec
UPDATE cases SET phase = $2, answers = $3, said_at = $4, question = $5, impact = $6, round = $7, planned = $8, plan_id = $9,
    confirm_by = $10, untouched = $11, doubts = $12
WHERE case_id = $1;

-- name: LatestCases :many
SELECT * FROM cases ORDER BY opened_at DESC LIMIT $1 OFFSET $2;

-- name: AddFact :exec
INSERT INTO facts (case_id, fact, attested_by) VALUES ($1, $2, $3);

-- name: Facts :many
SELECT fact FROM facts WHERE case_id = $1 ORDER BY fact_no;

-- name: Plan :one
SELECT * FROM plans WHERE plan_id = $1;

-- name: OfferPlan :exec
INSERT INTO plans (plan_id, case_id, state, confirm_by) VALUES ($1, $2, 'offered', $3)
ON CONFLICT (plan_id) DO UPDATE SET state = 'offered', confirm_by = $3 WHERE plans.state = 'superseded';

-- name: EndOffer :exec
UPDATE plans SET state = $2 WHERE case_id = $1 AND state = 'offered';

-- name: Approve :execrows
INSERT INTO approvals (plan_id, approved_by, approved_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING;

-- name: Approval :one
SELECT approvals.*, plans.confirm_by FROM approvals JOIN plans USING (plan_id) WHERE approvals.plan_id = $1;

-- name: SpendApproval :exec
UPDATE approvals SET spent_at = now() WHERE plan_id = $1 AND spent_at IS NULL;
