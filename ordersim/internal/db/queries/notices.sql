-- name: QueueNotices :exec
INSERT INTO notices (order_id) SELECT unnest(@order_ids::text[])
ON CONFLICT (order_id) DO UPDATE SET id = excluded.id, attempts = 0, due_at = excluded.due_at;

-- name: ClaimNotices :many
-- Claiming books the next attempt, after 1, 2, 4 … seconds, so a failure or a crash has nothing to record.
UPDATE notices
SET attempts = attempts + 1, due_at = now() + interval '1 second' * 2 ^ least(attempts, 8)
WHERE order_id = ANY(ARRAY(
    SELECT order_id FROM notices WHERE due_at <= now() ORDER BY due_at LIMIT @most FOR UPDATE SKIP LOCKED
))
RETURNING order_id, id, attempts;

-- name: DropNotice :exec
-- The id spares a newer notice that has taken this one's place.
DELETE FROM notices WHERE order_id = $1 AND id = $2;

-- name: SecondsToNextNotice :one
SELECT least(extract(epoch FROM min(due_at) - now()), @at_most::float8)::float8 FROM notices;
