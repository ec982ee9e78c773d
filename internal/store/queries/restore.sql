-- name: TouchInstallation :exec
-- A write that changes nothing, to find out whether one is possible.
UPDATE installation SET installation_id = installation_id;

-- name: LiveAttempts :many
SELECT attempt_id FROM attempts WHERE state IN ('open', 'writing') AND NOT abandoned ORDER BY opened_at, attempt_id;

-- name: RestoredQuestions :many
-- Those that were open in a backup that has been restored, and still are.
SELECT a.attempt_id FROM attempts a WHERE a.order_id = ANY (@orders::text[]) AND a.state = 'open'
    AND EXISTS (SELECT FROM audit e WHERE e.order_id = a.order_id AND e.event = 'restored' AND e.detail = a.attempt_id);

-- name: DropUnspentApprovals :execrows
DELETE FROM approvals p WHERE spent_at IS NULL AND NOT EXISTS (SELECT FROM attempts a WHERE a.plan_id = p.plan_id);

-- name: DropSessions :exec
DELETE FROM sessions;

-- name: RingAllSince :exec
-- Whatever is unfinished, or may have finished without its workflow hearing of it. Live cases are rung at every start.
WITH lately AS (SELECT DISTINCT e.case_id FROM audit e WHERE e.at > @since AND e.case_id <> ''),
rung AS (
    SELECT a.case_id, a.attempt_id, a.batch FROM attempts a
    WHERE a.state IN ('open', 'writing') OR a.notice_by IS NOT NULL OR a.case_id IN (SELECT case_id FROM lately)
)
INSERT INTO doorbells (case_id, attempt_id, batch)
SELECT case_id, '', 0 FROM lately UNION SELECT case_id, '', 0 FROM rung UNION SELECT case_id, attempt_id, batch FROM rung
ORDER BY 2;
