-- name: Amendment :one
SELECT fingerprint, answer FROM amendments WHERE key = $1;

-- name: SaveAmendment :exec
INSERT INTO amendments (key, fingerprint, answer) VALUES ($1, $2, $3);

-- name: ForgetOldAmendments :exec
DELETE FROM amendments WHERE made_at < now() - interval '30 days';

-- name: ForgetAmendmentsOf :exec
DELETE FROM amendments WHERE answer ->> 'order' = ANY (@ids::text[]);
