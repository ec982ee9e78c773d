-- name: OpenAttempts :copyfrom
INSERT INTO attempts (attempt_id, case_id, order_id, plan_id, batch, proposal) VALUES ($1, $2, $3, $4, $5, $6);

-- name: LastBatch :one
SELECT coalesce(max(batch), 0)::integer FROM attempts WHERE case_id = $1;

-- name: Attempt :one
SELECT * FROM attempts WHERE attempt_id = $1;

-- name: TakeTurnOnAttempt :one
UPDATE attempts SET turn = turn + 1 WHERE attempt_id = $1 RETURNING *;

-- name: SaveAttempt :exec
UPDATE attempts SET state = $2, ending = $3, asked = $4, prompt_due = $5, notice_by = $6, second_word = $7, etag = $8,
    checked_at = $9, writes = $10, abandoned = $11, terms = $12, recipient = $13, mailing = $14, remind_at = $15, wish = $16,
    stalled_at = $17, sent_at = $18, passing = $19
WHERE attempt_id = $1;

-- name: UnfinishedAttempts :many
SELECT * FROM attempts WHERE case_id = $1 AND batch = $2 AND (state IN ('open', 'writing') OR notice_by IS NOT NULL)
ORDER BY order_id, attempt_id;

-- name: UnfinishedBatches :many
SELECT DISTINCT batch FROM attempts WHERE case_id = $1 AND batch > 0 AND (state IN ('open', 'writing') OR notice_by IS NOT NULL)
ORDER BY batch;

-- name: CloseAttempts :many
UPDATE attempts SET state = 'closed', ending = @ending WHERE order_id = ANY (@orders::text[]) AND state = 'open'
RETURNING attempt_id, case_id, order_id, batch;

-- name: OrdersBeingTried :many
SELECT order_id FROM attempts WHERE case_id = $1 AND state = 'open';

-- name: CancelNotices :exec
UPDATE attempts SET notice_by = NULL WHERE case_id = $1 AND notice_by IS NOT NULL;

-- name: Agreements :many
SELECT * FROM attempts WHERE order_id = ANY (@orders::text[]) AND terms <> '' AND state = 'recovered' ORDER BY opened_at;

-- name: EndAgreement :exec
UPDATE attempts SET terms = '' WHERE attempt_id = $1;

-- name: AddReply :exec
INSERT INTO replies (attempt_id, plan_id, at, words, link, heard_by, decides) VALUES ($1, $2, $3, $4, $5, $6, $7);

-- name: Replies :many
SELECT * FROM replies WHERE attempt_id = $1 ORDER BY reply_no;

-- name: OrderReplies :many
SELECT a.order_id, r.at, r.words, r.heard_by, a.case_id, a.ending FROM replies r JOIN attempts a USING (attempt_id)
WHERE a.order_id = ANY (@orders::text[]) ORDER BY r.reply_no;

-- name: AddChecklist :exec
INSERT INTO checklists (attempt_id, checklist) VALUES ($1, $2);

-- name: LatestChecklists :many
SELECT DISTINCT ON (a.order_id) a.order_id, c.checklist FROM checklists c JOIN attempts a USING (attempt_id)
WHERE a.case_id = @case_id AND a.order_id = ANY (@orders::text[]) ORDER BY a.order_id, c.checklist_no DESC;

-- name: OpenRequests :many
SELECT order_id, attempt_id, proposal FROM attempts WHERE case_id = @case_id AND order_id = ANY (@orders::text[]) AND state = 'open';

-- name: AttemptsOn :many
SELECT * FROM attempts WHERE order_id = $1 ORDER BY opened_at, attempt_id;

-- name: OweNotices :exec
UPDATE attempts SET notice_by = @notice_by WHERE order_id = ANY (@orders::text[]) AND state = 'open' AND asked;

-- name: EndAgreementsOn :exec
UPDATE attempts SET terms = '' WHERE order_id = $1 AND state = 'recovered';

-- name: Checklists :many
SELECT at, checklist FROM checklists WHERE attempt_id = $1 ORDER BY checklist_no;

-- name: IsYesSince :one
SELECT EXISTS (
    SELECT FROM replies r JOIN attempts a USING (attempt_id)
    WHERE a.order_id = $1 AND a.attempt_id <> $2 AND r.reply_no > $3 AND r.decides AND r.words ILIKE '%yes%'
);

-- name: UnansweredAmong :many
SELECT a.order_id, a.proposal, o.held FROM attempts a JOIN case_orders o USING (case_id, order_id)
WHERE a.case_id = @case_id AND a.order_id = ANY (@orders::text[]) AND a.state = 'open' AND o.state = 'waiting'
    AND NOT EXISTS (SELECT FROM replies r WHERE r.attempt_id = a.attempt_id AND r.decides);

-- name: IsAnyBatchGoingOut :one
SELECT EXISTS (SELECT FROM attempts WHERE batch > 0 AND state IN ('open', 'writing') AND NOT asked);

-- name: IsAnyAttemptBusy :one
-- With anything but waiting for its customer.
SELECT EXISTS (
    SELECT FROM attempts a WHERE a.case_id = $1 AND (a.state = 'writing' OR a.notice_by IS NOT NULL OR a.state = 'open' AND (
        NOT a.asked OR a.prompt_due OR a.remind_at <= now() OR EXISTS (SELECT FROM replies r WHERE r.attempt_id = a.attempt_id AND r.decides)))
);

-- name: WishesToKeep :many
-- Not while the customer has another fix under way, which a new preference would make stale.
SELECT attempt_id FROM attempts w WHERE wish = 'pending' AND state = 'recovered' AND NOT EXISTS (
    SELECT FROM attempts a WHERE a.state IN ('open', 'writing') AND a.proposal -> 'basis' -> 'customer' = w.proposal -> 'basis' -> 'customer');

-- name: OtherWishes :many
SELECT attempt_id, proposal FROM attempts WHERE wish <> '' AND attempt_id <> @attempt_id AND proposal -> 'basis' ->> 'customer' = @customer::text;

-- name: StalledAttempts :many
SELECT * FROM attempts WHERE state IN ('open', 'writing') AND stalled_at IS NOT NULL AND NOT abandoned;
