-- name: User :one
SELECT * FROM users WHERE folded = $1;

-- name: Users :many
SELECT name, role, disabled, (SELECT count(*) FROM sessions WHERE user_name = name AND expires_at > product_now()) AS sessions
FROM users ORDER BY disabled, folded;

-- name: CreateUser :exec
INSERT INTO users (name, folded, role, password_hash, password_set_at) VALUES ($1, $2, $3, $4, $5);

-- name: SaveUser :exec
UPDATE users SET role = $2, disabled = $3, password_hash = $4, password_set_at = $5 WHERE name = $1;

-- name: TakeTurnOnOwners :execrows
UPDATE users SET role = role WHERE role = 'owner' AND NOT disabled;

-- name: CreateSession :execrows
-- Nothing is made if the password has been changed since it was checked.
WITH expired AS (DELETE FROM sessions WHERE expires_at < product_now())
INSERT INTO sessions (token_digest, user_name, csrf, expires_at)
SELECT @token_digest, name, @csrf, @expires_at FROM users WHERE name = @name AND password_hash = @password_hash AND NOT disabled FOR SHARE;

-- name: Session :one
SELECT name, role, csrf FROM sessions JOIN users ON name = user_name WHERE token_digest = $1 AND expires_at > product_now() AND NOT disabled;

-- name: DeleteSession :exec
DELETE FROM sessions WHERE token_digest = $1;

-- name: DeleteSessionsOf :exec
DELETE FROM sessions WHERE user_name = $1;

-- name: Tokens :many
SELECT name, worker, made_by, made_at FROM tokens ORDER BY name;

-- name: Bearer :one
SELECT name, worker FROM tokens WHERE token_digest = $1;

-- name: CreateToken :execrows
INSERT INTO tokens (name, token_digest, worker, made_by) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING;

-- name: DeleteToken :execrows
DELETE FROM tokens WHERE name = $1;

-- name: AddTry :one
WITH old AS (DELETE FROM password_tries p WHERE p.at < @since)
INSERT INTO password_tries (name, address) VALUES (@name, @address) RETURNING try_no;

-- name: CountTries :one
SELECT count(*) FILTER (WHERE name = @name AND address = @address) AS of_both,
    count(*) FILTER (WHERE address = @address) AS of_address, count(*) FILTER (WHERE name = @name) AS of_name
FROM password_tries;

-- name: DropTry :exec
DELETE FROM password_tries WHERE try_no = $1;

-- name: ForgiveTries :exec
DELETE FROM password_tries WHERE name = @name AND address = coalesce(sqlc.narg(address), address);
