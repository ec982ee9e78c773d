-- name: User :one
SELECT * FROM users WHERE name = $1;

-- name: CreateUser :exec
INSERT INTO users (name, role, password_hash) VALUES ($1, $2, $3);

-- name: CreateSession :exec
WITH expired AS (DELETE FROM sessions WHERE expires_at < now())
INSERT INTO sessions (token_digest, user_name, csrf, expires_at) VALUES ($1, $2, $3, $4);

-- name: Session :one
SELECT user_name, csrf FROM sessions WHERE token_digest = $1 AND expires_at > now();

-- name: DeleteSession :exec
DELETE FROM sessions WHERE token_digest = $1;

-- name: CreateSetupLink :exec
INSERT INTO setup_links (token_digest, expires_at) VALUES ($1, $2);

-- name: SetupLinkIsOpen :one
SELECT EXISTS (SELECT FROM setup_links WHERE token_digest = $1 AND expires_at > now());

-- name: DeleteSetupLinks :exec
DELETE FROM setup_links;
